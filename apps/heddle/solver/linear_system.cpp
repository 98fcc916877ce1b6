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

linear_system make_system(sparse_matrix a, std::optional<std::vector<double>> b) {
  linear_system system;
  // Centring the diagonal's range leaves as much room for its inverse as for itself.
  const auto [least, greatest] = std::ranges::minmax(diagonal(a));
  const int a_exponent = (exponent_of(least) + exponent_of(greatest)) / 2;
  divide_by_power_of_two(a.values, a_exponent);

  system.b = b ? std::move(*b) : multiply(a, std::vector<double>(rows(a), 1.0));
  const int b_exponent = exponent_of(std::ranges::max(system.b, {}, [](double v) { return std::abs(v); }));
  divide_by_power_of_two(system.b, b_exponent);
  system.x_exponent = b ? b_exponent - a_exponent : b_exponent;

  system.inverse_diagonal = diagonal(a);
  for (double& value : system.inverse_diagonal) value = 1 / value;
  system.sliced = to_slices(a);
  system.a = std::move(a);
  return system;
}

double relative_residual(const linear_system& system, std::span<const double> x) {
  std::vector<double> scaled(x.begin(), x.end());
  for (double& value : scaled) value = std::ldexp(value, -system.x_exponent);
  const std::vector<double> product = multiply(system.a, scaled);

  double residual_squared = 0;
  double b_squared = 0;
  for (std::int64_t i = 0; i < rows(system.a); ++i) {
    const double difference = system.b[i] - product[i];
    residual_squared += difference * difference;
    b_squared += system.b[i] * system.b[i];
  }
  return residual_squared == 0 ? 0 : std::sqrt(residual_squared / b_squared);
}

}  // namespace command
