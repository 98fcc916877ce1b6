#pragma once

#include <heddle/heddle.hpp>
#include <span>
#include <string>

#include "solver/linear_system.hpp"
#include "solver/solve.hpp"

namespace command {

/// The device's part of `solve`, for any `b`. x is in the system's scaled units, and only the recurrence has
/// judged it. Without `max_iterations` it takes no step.
solution conjugate_gradients(const heddle::queue& q, const linear_system& system, std::span<const double> b,
                             const solve_options& options);

/// `heddle::device::select`, asked from the file that holds the kernels. Its default depends on the caller's
/// compiler, so it would never be a GPU for the rest of the command.
heddle::device select_device(const std::string& name);

}  // namespace command
