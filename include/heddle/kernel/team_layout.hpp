// How a launch's teams lie in a GPU's blocks. The host works it out, and gpu/team.hpp follows it.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/loop_shapes.hpp"

namespace heddle::detail {

/// A team's scratch memory starts at a multiple of this.
inline constexpr size_t scratch_alignment = 16;

/// The threads that a GPU's `shuffle_down` spans. A team is a whole number of such groups.
inline constexpr int shuffle_group = 32;

struct team_layout {
  static constexpr int warps_in_block = default_block_size / shuffle_group;
  /// A warp's team has no more than this, so that a full set of blocks still fits a multiprocessor.
  static constexpr size_t warp_scratch_bytes = 2048;
  /// With a warp each, this many teams fill any card, and a block each would only idle in short phases.
  static constexpr index_t many_teams = 16384;

  index_t teams;
  size_t scratch_bytes;  ///< For each team.
  int threads;           ///< In a block.
  bool in_warps;         ///< Each warp of a block is a team. Otherwise the whole block is one.

#ifndef HEDDLE_DETAIL_RUN_TIME
  /// `asked` is the user's `block_size`, or zero. `has_warps` says that 32 threads can have a barrier of
  /// their own.
  static team_layout choose(index_t teams, size_t scratch_bytes, int asked, bool has_warps) {
    const bool in_warps = has_warps && scratch_bytes <= warp_scratch_bytes &&
                          (asked == 0 ? teams >= many_teams : asked <= shuffle_group);
    const index_t threads =
        in_warps || asked == 0 ? default_block_size : divide_up(asked, shuffle_group) * shuffle_group;
    return {teams, scratch_bytes, static_cast<int>(threads), in_warps};
  }
#endif

  HEDDLE_FUNCTION size_t scratch_stride() const {
    return (scratch_bytes + scratch_alignment - 1) & ~(scratch_alignment - 1);
  }
  HEDDLE_FUNCTION index_t blocks() const { return in_warps ? divide_up(teams, warps_in_block) : teams; }
  HEDDLE_FUNCTION size_t shared_bytes() const {
    return in_warps ? warps_in_block * scratch_stride() : scratch_bytes;
  }
};

}  // namespace heddle::detail
