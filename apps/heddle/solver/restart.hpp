// Rounding parts the recurrence's residual from b - A x. This judges a solve by the latter, and restarts from
// it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "solver/linear_system.hpp"
#include "solver/solve.hpp"

namespace command {

/// What differs between one process and the ranks of a job. Each vector has this process's rows, and each
/// number is the same on every rank.
struct solver_steps {
  /// The rows of the whole system.
  std::int64_t rows;
  /// Runs the recurrence from x = 0 for this right-hand side. `max_iterations` is set.
  std::function<solution(std::span<const double>, const solve_options&)> iterate;
  /// b - A x in the system's units, for an x in the caller's.
  std::function<std::vector<double>(std::span<const double>)> residual;
  std::function<double(std::span<const double>)> sum_of_squares;
  std::function<double(double)> greatest = std::identity{};
};

/// Returns the x with the least recomputed residual. It is `converged` only if that meets the tolerance.
solution solve_with_restarts(const linear_system& system, const solver_steps& steps, solve_options options);

}  // namespace command
