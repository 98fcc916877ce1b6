#include "solver/solve.hpp"

#include <algorithm>
#include <cmath>

#include "solver/conjugate_gradients.hpp"

namespace command {

double to_callers_units(std::span<double> x, const linear_system& system) {
  double largest = 0;
  for (double& value : x) {
    value = std::ldexp(value, system.x_exponent);
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

outcome confirmed(const solution& result, double largest, const solve_options& options) {
  if (!std::isfinite(result.relative_residual)) return outcome::out_of_range;
  const bool drifted =
      result.status == outcome::converged && result.relative_residual > drift_allowance * options.tolerance;
  if (!drifted) return result.status;
  return std::isnormal(largest) ? outcome::stalled : outcome::out_of_range;
}

solution solve(const heddle::queue& q, const linear_system& system, const solve_options& options) {
  solution result = conjugate_gradients(q, system, options);
  if (result.status == outcome::not_definite) return result;
  const double largest = to_callers_units(result.x, system);
  result.relative_residual = relative_residual(system, result.x);
  result.status = confirmed(result, largest, options);
  return result;
}

}  // namespace command
