// One rank's rows of a linear system.
#pragma once

#include <cstdint>
#include <heddle/mpi.hpp>
#include <string>
#include <vector>

#include "solve_command.hpp"
#include "solve_report.hpp"
#include "solver/linear_system.hpp"
#include "solver/solve.hpp"

namespace command {

/// Columns are renumbered: the rank's own come first, and then its ghosts. A row's entries stay in the order
/// of the whole matrix, so its product doesn't depend on the number of ranks.
struct share {
  heddle::mpi::decomposition<1> blocks;
  problem_size whole;
  /// The column of the whole matrix that each ghost stands for.
  std::vector<heddle::index_t> ghosts;
  /// The longest run of rows that use no ghost.
  heddle::box<1> interior;
  linear_system system;
};

/// Collective. Each rank generates its own rows of `poisson:N`. Rank 0 reads files, and deals them out.
share load_share(const heddle::mpi::communicator& comm, const solve_request& request);

/// Collective. As `solve`, but x has this rank's rows only, and every sum over rows is exact.
solution solve_share(const heddle::queue& q, const share& own, const solve_options& options);

/// `heddle::mpi::select_device`, asked from the file that holds the kernels.
heddle::device select_device(const heddle::mpi::communicator& comm, const std::string& name);

}  // namespace command
