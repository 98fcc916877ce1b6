// Storing a scatter's values on the host.
#pragma once

#include <cstddef>

#include "tensor/host/tiles.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// How threads that work on one scatter keep out of each other's way.
enum class sharing : std::uint8_t {
  none,     ///< They needn't.
  owners,   ///< Each goes through all the positions, and stores only in its own part of the cells.
  copies,   ///< Each accumulates in a copy of the cells, and those are combined at the end.
  atomics,  ///< They accumulate in the same cells.
};

/// Where one thread's values go.
struct scatter_target {
  sharing shares;
  /// The cells that it may store in.
  stretch own;
  /// Null unless it has a copy.
  std::byte* copy;
};

/// The bytes of one copy of all the outputs' cells.
std::size_t copy_bytes(const program& work);
void clear_copy(const program& work, std::byte* copy);
void combine_copies(const program& work, const std::byte* copies, index_t count);

/// Stores `count` values of each output. `blocks` has their offsets first, and then each output's values.
void scatter_block(const program& work, const std::byte* const* blocks, index_t count,
                   const scatter_target& to);

}  // namespace heddle::detail::fusion
