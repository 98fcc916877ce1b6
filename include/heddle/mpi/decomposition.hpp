// Dealing a box out to the ranks in blocks.
#pragma once

#include <array>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/mpi/communicator.hpp"

namespace heddle::mpi {

template <int Rank>
struct decomposition_options {
  /// Whether each dimension wraps round, for halos.
  std::array<bool, Rank> periodic{};
  /// The blocks along each dimension. Where it is zero, Heddle chooses the number that cuts the least area.
  std::array<int, Rank> grid{};
};

/// A grid of blocks, one for each rank in index order, whose extents differ by at most one. Blocks keep the
/// coordinates of the whole. They are empty for the ranks that the box is too small for.
template <int Rank>
class HEDDLE_API decomposition {
  static_assert(Rank <= 3, "heddle: a decomposition has one to three dimensions");

 public:
  /// Collective. Every rank gives the same arguments.
  decomposition(const communicator& comm, const box<Rank>& whole,
                const decomposition_options<Rank>& options = {},
                source_location where = source_location::current());

  const communicator& comm() const noexcept { return comm_; }
  const box<Rank>& whole() const noexcept { return whole_; }
  const std::array<int, Rank>& grid() const noexcept { return options_.grid; }
  const std::array<bool, Rank>& periodic() const noexcept { return options_.periodic; }

  /// This rank's block.
  box<Rank> local() const { return block_of(comm_.rank()); }
  box<Rank> block_of(int rank, source_location where = source_location::current()) const;
  /// The rank whose block holds `index`.
  int owner_of(const indices<Rank>& index, source_location where = source_location::current()) const;

 private:
  communicator comm_;
  box<Rank> whole_;
  decomposition_options<Rank> options_;
};

}  // namespace heddle::mpi
