// Prints each function's largest error: over every float if it has one argument, and otherwise, and for
// doubles, over a seeded sample.
#include <algorithm>
#include <cstdio>
#include <string>

#include "math_cases.hpp"
#include "oracle.hpp"

namespace {

template <class T>
double over_sample(std::string_view name) {
  double worst = 0;
#pragma omp parallel for reduction(max : worst) schedule(dynamic)
  for (int seed = 0; seed < 40; ++seed) {
    const math_arguments<T> given = arguments_for<T>(name, 100000, static_cast<std::uint64_t>(seed));
    for (std::size_t k = 0; k < given.x.size(); ++k) {
      const T x = given.x[k];
      const T y = given.y[k];
      worst = std::max(worst, error_in_ulp(name, x, y, scalar_result(name, x, y)));
    }
  }
  return worst;
}

/// The function of doubles shows which floats might be the worst so far, and MPFR is asked about those.
template <class Case>
double over_every_float(double worst) {
  constexpr int piece = 1024;
#pragma omp parallel for reduction(max : worst) schedule(dynamic, 256)
  for (std::int64_t first = 0; first < std::int64_t{1} << 32; first += piece) {
    const auto argument = [first](int k) {
      return std::bit_cast<float>(static_cast<std::uint32_t>(first + k));
    };
    float results[piece];
    double close[piece];
    for (int k = 0; k < piece; ++k) results[k] = Case::of(argument(k), 0.0F);
    for (int k = 0; k < piece; ++k) close[k] = Case::of(double{argument(k)}, 0.0);
    for (int k = 0; k < piece; ++k) {
      if (heddle::detail::same_bits(results[k], static_cast<float>(close[k]))) continue;
      const double ulp = std::ldexp(1.0, std::max(std::ilogb(close[k]), -126) - 23);
      if (!(std::fabs(results[k] - close[k]) <= worst * ulp))
        worst = std::max(worst, error_in_ulp(Case::name, argument(k), 0.0F, results[k]));
    }
  }
  return worst;
}

}  // namespace

int main() {
  bool holds = true;
  for_each_function([&]<class Case>(Case /*each*/) {
    double of_floats = over_sample<float>(Case::name);
    if constexpr (Case::arguments == 1) of_floats = over_every_float<Case>(of_floats);
    const double of_doubles = over_sample<double>(Case::name);
    holds &= std::max(of_floats, of_doubles) <= allowed_error(Case::name);
    std::printf("| `%s` | %.2f | %.2f |\n", std::string{Case::name}.c_str(), std::ceil(100 * of_floats) / 100,
                std::ceil(100 * of_doubles) / 100);
    std::fflush(stdout);
  });
  return holds ? 0 : 1;
}
