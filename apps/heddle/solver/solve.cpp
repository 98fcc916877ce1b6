#include "solver/solve.hpp"

#include <numeric>
#include <span>

#include "solver/conjugate_gradients.hpp"
#include "solver/restart.hpp"

namespace command {

solution solve(const heddle::queue& q, const linear_system& system, const solve_options& options) {
  const heddle::profile_region region{"solve"};
  using vector = std::span<const double>;
  const solver_steps steps{
      .rows = rows(system.a),
      .iterate = [&](vector b, const solve_options& run) { return conjugate_gradients(q, system, b, run); },
      .residual = [&](vector x) { return residual(system, x); },
      .sum_of_squares = [](vector v) { return std::inner_product(v.begin(), v.end(), v.begin(), 0.0); }};
  return solve_with_restarts(system, steps, options);
}

}  // namespace command
