#include "solver/linear_system.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace command {
namespace {

// Bounded so that 2^-exponent is a normal double.
int exponent_of(double value) { return value == 0 ? 0 : std::clamp(std::ilogb(value), -1022, 1022); }

void divide_by_power_of_two(std::span<double> values, int exponent) {
  const double factor = std::ldexp(1.0, -exponent);
  for (double& value : values) value *= factor;
}

}  // namespace

linear_system make_system(sparse_matrix a, std::optional<std::vector<double>> b,
                          const std::function<double(double)>& greatest) {
  const auto most = [&](std::span<const double> values, auto measure) {
    double found = -HUGE_VAL;
    for (const double value : values) found = std::max(found, measure(value));
    return greatest(found);
  };
  linear_system system;
  // Centring the diagonal's range leaves as much room for its inverse as for itself.
  std::vector<double> d = diagonal(a);
  const double least = -most(d, std::negate{});
  const int a_exponent = (exponent_of(least) + exponent_of(most(d, std::identity{}))) / 2;
  divide_by_power_of_two(a.values, a_exponent);
  divide_by_power_of_two(d, a_exponent);

  system.b = b ? std::move(*b) : row_sums(a);
  const int b_exponent = exponent_of(most(system.b, [](double v) { return std::abs(v); }));
  divide_by_power_of_two(system.b, b_exponent);
  system.x_exponent = b ? b_exponent - a_exponent : b_exponent;

  system.inverse_diagonal = std::move(d);
  for (double& value : system.inverse_diagonal) value = 1 / value;
  system.sliced = to_slices(a);
  system.a = std::move(a);
  return system;
}

std::vector<double> residual(const linear_system& system, std::span<const double> x) {
  std::vector<double> scaled(x.begin(), x.end());
  for (double& value : scaled) value = std::ldexp(value, -system.x_exponent);
  std::vector<double> r = multiply(system.a, scaled);
  std::ranges::transform(system.b, r, r.begin(), std::minus{});
  return r;
}

double ratio_of_norms(double r_squared, double b_squared) {
  return r_squared == 0 ? 0 : std::sqrt(r_squared / b_squared);
}

}  // namespace command
