#include "solver/solve.hpp"

#include <algorithm>
#include <cmath>

#include "solver/conjugate_gradients.hpp"

namespace command {

solution solve(const heddle::queue& q, const linear_system& system, const solve_options& options) {
  solution result = conjugate_gradients(q, system, options);
  if (result.status == outcome::not_definite) return result;

  double largest = 0;
  for (double& value : result.x) {
    value = std::ldexp(value, system.x_exponent);
    largest = std::max(largest, std::abs(value));
  }
  result.relative_residual = relative_residual(system, result.x);

  const bool drifted =
      result.status == outcome::converged && result.relative_residual > drift_allowance * options.tolerance;
  if (drifted) result.status = std::isnormal(largest) ? outcome::stalled : outcome::out_of_range;
  if (!std::isfinite(result.relative_residual)) result.status = outcome::out_of_range;
  return result;
}

}  // namespace command
