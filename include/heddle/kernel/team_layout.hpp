// How a launch's teams lie in a GPU's blocks. The host works it out, and gpu/team.hpp follows it.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/loop_shapes.hpp"

namespace heddle::detail {

/// A team's scratch memory starts at a multiple of this.
inline constexpr size_t scratch_alignment = 16;

/// The threads that a GPU's `shuffle_down` spans.
inline constexpr int shuffle_group = 32;
/// The smallest team. Its threads read a whole sector of floats together.
inline constexpr int smallest_team = 8;

struct team_layout {
  /// A block of several teams has no more than this, so that a full set of blocks fits a multiprocessor.
  static constexpr size_t block_scratch_bytes = 16384;

  index_t teams;
  size_t scratch_bytes;  ///< For each team.
  int threads;           ///< In a team.
  int in_block;          ///< Teams. Only those that are a warp or less share a block.

#ifndef HEDDLE_DETAIL_RUN_TIME
  /// `asked` is the user's `block_size`, or zero. `has_warps` says that a part of a warp can have a barrier
  /// of its own. `most_elements()` gives the size of the largest array that the kernel uses.
  ///
  /// A team is as small as its share of that array makes worthwhile, if there are enough teams to fill a
  /// card.
  template <class MostElements>
  static team_layout choose(index_t teams, size_t scratch_bytes, int asked, bool has_warps,
                            const MostElements& most_elements) {
    constexpr index_t fills_card = index_t{1} << 17;
    team_layout made{teams, scratch_bytes, default_block_size, 1};
    const auto suits = [&](int size, index_t most_for_each) {
      return teams >= fills_card / size &&
             made.scratch_stride() <= block_scratch_bytes / (default_block_size / size) &&
             most_elements() / teams <= most_for_each;
    };
    if (asked > 0) {
      made.threads = has_warps && asked <= smallest_team
                         ? smallest_team
                         : static_cast<int>(divide_up(lesser(asked, 1 << 20), shuffle_group) * shuffle_group);
    } else if (has_warps && suits(shuffle_group, 1024)) {
      made.threads = suits(smallest_team, 128) ? smallest_team : shuffle_group;
    }
    if (has_warps && made.threads <= shuffle_group) {
      made.in_block = default_block_size / made.threads;
      while (made.in_block > 1 && made.shared_bytes() > block_scratch_bytes) made.in_block /= 2;
    }
    return made;
  }
#endif

  HEDDLE_FUNCTION size_t scratch_stride() const {
    return (scratch_bytes + scratch_alignment - 1) & ~(scratch_alignment - 1);
  }
  HEDDLE_FUNCTION int block_size() const { return threads * in_block; }
  HEDDLE_FUNCTION index_t blocks() const { return divide_up(teams, in_block); }
  HEDDLE_FUNCTION size_t shared_bytes() const {
    return in_block > 1 ? in_block * scratch_stride() : scratch_bytes;
  }
};

template <int Rank>
struct team_shape {
  numbered_box<Rank> teams;
  team_layout layout;

  HEDDLE_FUNCTION index_t blocks() const { return layout.blocks(); }
};

/// A kernel of Heddle's own with `using team_size = fixed_team<n>` is compiled for teams of that size alone.
/// Zero is whatever `block_size` its launch gives.
template <int Threads>
struct fixed_team {
  static constexpr int fixed_threads = Threads;
};

}  // namespace heddle::detail
