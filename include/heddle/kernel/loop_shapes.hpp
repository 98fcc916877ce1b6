// How a loop's indices are dealt to a GPU's threads. The host works a shape out, and gpu/loop.hpp follows it.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {

/// Every card has the registers for this many threads of any kernel.
inline constexpr int default_block_size = 256;
/// Indices for each thread of a large loop. Their loads are all in flight together.
inline constexpr int loop_batch = 4;
/// Below this many indices a card has threads to spare, so each takes one.
inline constexpr index_t large_loop = index_t{1} << 19;

/// The most that `run_short` can number.
inline constexpr index_t longest_short_loop = index_t{1} << 30;
/// With more registers than this for each, a multiprocessor runs fewer threads.
inline constexpr int registers_at_full_occupancy = 32;

/// Whether a thread of a large loop should take several indices. It shouldn't if an array has so many
/// elements for each index that the kernel must loop over them. Nor should it if the kernel has no input:
/// that one computes, perhaps unevenly, and needs very many blocks to hide the slow ones.
HEDDLE_FUNCTION constexpr bool gains_from_batches(index_t size, index_t most_elements, bool has_input) {
  return most_elements / size < 8 && (has_input || size >= 16 * large_loop);
}

/// One index for each thread.
template <int Rank>
struct simple_shape {
  index_t size;
  int threads;
  numbered_box<Rank> range;

  index_t blocks() const { return divide_up(size, threads); }
};

/// A batch for each thread. Threads take positions in index order, so neighbours stay side by side whatever
/// the box's shape.
template <int Rank>
struct batched_shape {
  /// Between one thread's positions, whatever the block's size. As a constant, it costs no instruction in the
  /// addresses of a one-dimensional loop.
  static constexpr int stride = default_block_size;

  simple_shape<Rank> all;
  indices<Rank> step;

  static batched_shape over(const simple_shape<Rank>& all) { return {all, all.range.offset_of(stride)}; }
  index_t blocks() const {
    return divide_up(divide_up(all.size, index_t{stride} * loop_batch) * stride, all.threads);
  }
};

/// How a thread of a tiled loop takes its steps.
enum class pace : uint8_t {
  together,  ///< All their loads are in flight at once, which a kernel with few loads needs.
  in_turn,   ///< Unrolled, so that a step can use what the one before has loaded.
  rolled,    ///< In a plain loop, which takes the fewest registers.
};

/// Each thread walks a few steps along the first dimension, and a block covers a tile of the others. The
/// neighbours that a stencil reads are then mostly in registers or the block's cache.
template <int Rank, pace Pace>
struct tiled_shape {
  static constexpr int steps = Pace == pace::together ? 4 : 8;
  static constexpr int tile_width = 64;
  static constexpr int tile_height = default_block_size / tile_width;
  /// Tiles start at a multiple of this. The inside of an array then shares no memory sector between warps.
  static constexpr index_t column_alignment = 16;

  box<Rank> bounds;
  /// All dimensions but the last, with the first counted in groups of `steps` from zero.
  numbered_box<Rank - 1> rows;
  index_t row_count;
  index_t first_column;
  /// Rows that would leave much of a tile empty are laid end to end instead.
  bool end_to_end;
  /// A row's length: in tiles, or in indices if they lie end to end.
  index_t across;
  divider by_across;

#ifndef HEDDLE_DETAIL_RUN_TIME
  static bool suits(const box<Rank>& range) {
    const bool wide_planes = range.size() / default_block_size >= range.extent(0);
    return range.size() >= 2 * large_loop && range.extent(0) >= 32 && wide_planes;
  }

  static tiled_shape over(const box<Rank>& range) {
    indices<Rank - 1> lower;
    indices<Rank - 1> upper;
    upper[0] = divide_up(range.extent(0), steps);
    for (int d = 1; d < Rank - 1; ++d) {
      lower[d] = range.lower(d);
      upper[d] = range.upper(d);
    }
    const auto outer = box<Rank - 1>::between(lower, upper);
    const index_t width = range.extent(Rank - 1);
    const index_t aligned = range.lower(Rank - 1) & -column_alignment;
    const index_t tiles = divide_up(range.upper(Rank - 1) - aligned, tile_width);
    const bool sparse = 5 * width < 4 * tiles * tile_width;
    const index_t length = sparse ? width : tiles;
    return {range,          numbered_box<Rank - 1>{outer},
            outer.size(),   sparse ? range.lower(Rank - 1) : aligned,
            sparse,         length,
            divider{length}};
  }

#endif

  index_t blocks() const {
    return end_to_end ? divide_up(row_count * across, default_block_size)
                      : divide_up(row_count, tile_height) * across;
  }
};

/// The first pace whose kernel takes few enough registers. In three dimensions or more, a kernel with many
/// loads has enough of them in flight in one step, and is better off with more threads. In two, a tile's rows
/// would then be too far apart.
template <class RegistersAt>
pace choose_pace(int rank, const RegistersAt& registers_at) {
  constexpr int most = 2 * registers_at_full_occupancy;
  const int together = registers_at(pace::together);
  if (rank == 2) return together <= most ? pace::together : pace::rolled;
  if (together < registers_at_full_occupancy) return pace::together;
  const int in_turn = registers_at(pace::in_turn);
  if (together == registers_at_full_occupancy && in_turn > together) return pace::together;
  return in_turn <= most ? pace::in_turn : pace::rolled;
}

}  // namespace heddle::detail
