// Loops on a GPU.
#pragma once

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/indexing.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel.hpp"
#include "heddle/launch/gpu_launch.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

inline constexpr int default_block_size = 256;
/// Indices for each thread of a large loop. Their loads are all in flight together.
inline constexpr int batch = 4;
/// Below this many indices a card has threads to spare, so each takes one.
inline constexpr index_t large_loop = index_t{1} << 19;

/// Threads take positions in index order, so neighbours stay side by side whatever the box's shape.
template <class Kernel, int Rank>
struct flat_loop {
  Kernel kernel;
  numbered_box<Rank> range;
  index_t size;
  int threads;
  int per_thread;

  __device__ void operator()(index_t block, const native_context& /*context*/) const {
    const int width = threads * per_thread;
    const index_t first = block * width + threadIdx.x;
    if (per_thread == batch && (block + 1) * width <= size) {
      HEDDLE_UNROLL
      for (int k = 0; k < batch; ++k) call(kernel, range[first + k * threads]);
    } else {
      const index_t end = lesser(size, (block + 1) * width);
#pragma unroll 1
      for (index_t position = first; position < end; position += threads) call(kernel, range[position]);
    }
  }

  int start(const native_context& context) const {
    return launch(*this, divide_up(size, index_t{threads} * per_thread), static_cast<unsigned>(threads),
                  context);
  }
};

/// A block covers a tile of the inner dimensions, and each thread walks a few steps along the first. The
/// neighbours that a stencil reads are then mostly in registers or the block's cache.
template <class Kernel, int Rank>
struct tiled_loop {
  static constexpr int steps = Rank == 2 ? 4 : 8;
  static constexpr int tile_width = 64;

  Kernel kernel;
  box<Rank> bounds;
  /// All dimensions but the last, with the first counted in groups of `steps` from zero.
  numbered_box<Rank - 1> rows;
  index_t row_count;
  index_t tiles_across;
  divider by_tiles_across;

  static tiled_loop over(const box<Rank>& range, const Kernel& kernel) {
    indices<Rank - 1> lower;
    indices<Rank - 1> upper;
    upper[0] = divide_up(range.extent(0), steps);
    for (int d = 1; d < Rank - 1; ++d) {
      lower[d] = range.lower(d);
      upper[d] = range.upper(d);
    }
    const auto outer = box<Rank - 1>::between(lower, upper);
    const index_t across = divide_up(range.extent(Rank - 1), tile_width);
    return {kernel, range, numbered_box<Rank - 1>{outer}, outer.size(), across, divider{across}};
  }

  static bool suits(const box<Rank>& range) {
    const index_t width = range.extent(Rank - 1);
    const bool fills_tiles = 5 * width >= 4 * divide_up(width, tile_width) * tile_width;
    return range.size() >= steps * large_loop / batch && range.extent(0) >= 4 * steps && fills_tiles;
  }

  __device__ void operator()(index_t block, const native_context& /*context*/) const {
    const index_t down = by_tiles_across.divide(block);
    const index_t row = down * (default_block_size / tile_width) + threadIdx.y;
    indices<Rank> index;
    index[Rank - 1] = bounds.lower(Rank - 1) + (block - down * tiles_across) * tile_width + threadIdx.x;
    if (row >= row_count || index[Rank - 1] >= bounds.upper(Rank - 1)) return;
    const indices<Rank - 1> outer = rows[row];
    HEDDLE_UNROLL
    for (int d = 1; d < Rank - 1; ++d) index[d] = outer[d];
    index[0] = bounds.lower(0) + outer[0] * steps;
    if (index[0] + steps <= bounds.upper(0)) {
      HEDDLE_UNROLL
      for (int k = 0; k < steps; ++k, ++index[0]) call(kernel, index);
    } else {
#pragma unroll 1
      for (; index[0] < bounds.upper(0); ++index[0]) call(kernel, index);
    }
  }

  int start(const native_context& context) const {
    constexpr int tile_height = default_block_size / tile_width;
    return launch(*this, tiles_across * divide_up(row_count, tile_height), dim3{tile_width, tile_height},
                  context);
  }
};

template <class Kernel, int Rank>
void for_each(const queue& q, const box<Rank>& range, const Kernel& kernel, const launch_options& options,
              source_location where) {
  if constexpr (Rank > 1) {
    if (options.block_size == 0 && tiled_loop<Kernel, Rank>::suits(range)) {
      return submit_closure(q, tiled_loop<Kernel, Rank>::over(range, kernel), 0, options, where);
    }
  }
  const flat_loop<Kernel, Rank> loop{kernel, numbered_box<Rank>{range}, range.size(),
                                     options.block_size != 0 ? options.block_size : default_block_size,
                                     range.size() >= large_loop ? batch : 1};
  submit_closure(q, loop, 0, options, where);
}

template <class Kernel>
struct single_call {
  Kernel kernel;

  __device__ void operator()(index_t /*block*/, const native_context& /*context*/) const { kernel(); }
  int start(const native_context& context) const { return launch(*this, 1, 1, context); }
};

template <class Kernel>
void single(const queue& q, const Kernel& kernel, const launch_options& options, source_location where) {
  submit_closure(q, single_call<Kernel>{kernel}, 0, options, where);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
