// Loops on a GPU.
#pragma once

#include <cstdint>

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

/// Indices for each thread of a large loop. Their loads are all in flight together.
inline constexpr int batch = 4;
/// Below this many indices a card has threads to spare, so each takes one.
inline constexpr index_t large_loop = index_t{1} << 19;

/// One index for each thread. A launch this small is over in a microsecond, most of it spent fetching the
/// kernel's code and parameters, so this has as little of both as it can.
template <class Kernel, int Rank>
struct short_loop {
  index_t size;
  int threads;
  numbered_box<Rank> range;
  Kernel kernel;

  __device__ void operator()(index_t /*block*/, const native_context& /*context*/) const {
    const unsigned position = blockIdx.x * static_cast<unsigned>(threads) + threadIdx.x;
    if (position < size) native::call(kernel, range[position]);
  }

  int start(const native_context& context) const {
    if (const int fit = threads_that_fit<short_loop>(threads, context); fit < threads)
      return short_loop{size, fit, range, kernel}.start(context);
    return native::launch(*this, divide_up(size, threads), static_cast<unsigned>(threads), context);
  }
};

/// For a kernel that may write what it reads, whose loads can't be in flight together.
template <class Kernel, int Rank>
struct plain_loop {
  index_t size;
  int threads;
  numbered_box<Rank> range;
  Kernel kernel;

  __device__ void operator()(index_t block, const native_context& /*context*/) const {
    const index_t position = block * blockDim.x + threadIdx.x;
    if (position < size) native::call(kernel, range[position]);
  }

  int start(const native_context& context) const {
    const int fit = threads_that_fit<plain_loop, true>(threads, context);
    return native::launch<true>(*this, divide_up(size, fit), static_cast<unsigned>(fit), context);
  }
};

/// Threads take positions in index order, so neighbours stay side by side whatever the box's shape.
template <class Kernel, int Rank>
struct flat_loop {
  /// Between one thread's positions, whatever the block's size. As a constant, it costs no instruction in the
  /// addresses of a one-dimensional loop.
  static constexpr int stride = default_block_size;

  index_t size;
  int threads;
  numbered_box<Rank> range;
  /// `range.offset_of(stride)`
  indices<Rank> step;
  Kernel kernel;

  __device__ void advance(indices<Rank>& index) const {
    if constexpr (Rank == 1) {
      index[0] += stride;
    } else {
      range.advance(index, step);
    }
  }

  __device__ void operator()(index_t block, const native_context& /*context*/) const {
    const index_t thread = block * threads + threadIdx.x;
    const index_t first = thread + (thread & -stride) * (batch - 1);
    indices<Rank> index = range[first];
    if (first + (batch - 1) * stride < size) {
      HEDDLE_UNROLL
      for (int k = 0; k < batch; ++k, advance(index)) native::call(kernel, index);
    } else {
#pragma unroll 1
      for (index_t position = first; position < size; position += stride, advance(index))
        native::call(kernel, index);
    }
  }

  int start(const native_context& context) const {
    if (const int fit = threads_that_fit<flat_loop>(threads, context); fit < threads)
      return flat_loop{size, fit, range, step, kernel}.start(context);
    const index_t all_threads = divide_up(size, index_t{stride} * batch) * stride;
    return native::launch(*this, divide_up(all_threads, threads), static_cast<unsigned>(threads), context);
  }
};

/// How a thread of a tiled loop takes its steps.
enum class pace : std::uint8_t {
  together,  ///< All their loads are in flight at once, which a kernel with few loads needs.
  in_turn,   ///< Unrolled, so that a step can use what the one before has loaded.
  rolled,    ///< In a plain loop, which takes the fewest registers.
};

/// Each thread walks a few steps along the first dimension, and a block covers a tile of the others. The
/// neighbours that a stencil reads are then mostly in registers or the block's cache.
template <class Kernel, int Rank, pace Pace>
struct tiled_loop {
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
  Kernel kernel;

  static bool suits(const box<Rank>& range) {
    const bool wide_planes = range.size() / default_block_size >= range.extent(0);
    return range.size() >= steps * large_loop / batch && range.extent(0) >= 4 * steps && wide_planes;
  }

  static tiled_loop over(const box<Rank>& range, const Kernel& kernel) {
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
    return {range,           numbered_box<Rank - 1>{outer},
            outer.size(),    sparse ? range.lower(Rank - 1) : aligned,
            sparse,          length,
            divider{length}, kernel};
  }

  __device__ void operator()(index_t block, const native_context& /*context*/) const {
    const index_t place = end_to_end ? block * default_block_size + threadIdx.x : block;
    index_t row = by_across.divide(place);
    index_t column = place - row * across;
    if (!end_to_end) {
      row = row * tile_height + threadIdx.x / tile_width;
      column = column * tile_width + threadIdx.x % tile_width;
    }
    column += first_column;
    if (row >= row_count || column < bounds.lower(Rank - 1) || column >= bounds.upper(Rank - 1)) return;

    const indices<Rank - 1> outer = rows[row];
    indices<Rank> index;
    index[0] = bounds.lower(0) + outer[0] * steps;
    HEDDLE_UNROLL
    for (int d = 1; d < Rank - 1; ++d) index[d] = outer[d];
    index[Rank - 1] = column;
    const auto left = static_cast<int>(lesser(steps, bounds.upper(0) - index[0]));
    if constexpr (Pace == pace::in_turn) {
      // Otherwise the compiler spells one address in several ways, and misses that two steps share a load.
      HEDDLE_UNROLL
      for (int d = 0; d < Rank; ++d) index[d] = gpu::opaque(index[d]);
      HEDDLE_UNROLL
      for (int k = 1; k <= steps; ++k, ++index[0]) {
        native::call(kernel, index);
        if (k >= left) return;
      }
    } else if (Pace == pace::together && left == steps) {
      HEDDLE_UNROLL
      for (int k = 0; k < steps; ++k, ++index[0]) native::call(kernel, index);
    } else {
#pragma unroll 1
      for (int k = 0; k < left; ++k, ++index[0]) native::call(kernel, index);
    }
  }

  int start(const native_context& context) const {
    const index_t blocks = end_to_end ? divide_up(row_count * across, default_block_size)
                                      : divide_up(row_count, tile_height) * across;
    return native::launch(*this, blocks, default_block_size, context);
  }
};

/// Chooses a pace by the registers that it takes. A kernel with many loads has enough of them in flight in
/// one step, and is better off with more threads.
template <class Kernel, int Rank>
struct best_tiled_loop {
  static constexpr int registers_at_full_occupancy = 32;

  box<Rank> range;
  Kernel kernel;

  template <pace Pace>
  static int registers(const native_context& context) {
    return needs_of<tiled_loop<Kernel, Rank, Pace>>(context.device).registers;
  }

  template <pace Pace>
  int start_at(const native_context& context) const {
    return tiled_loop<Kernel, Rank, Pace>::over(range, kernel).start(context);
  }

  int start(const native_context& context) const {
    if (registers<pace::together>(context) <= registers_at_full_occupancy)
      return start_at<pace::together>(context);
    if (registers<pace::in_turn>(context) <= 2 * registers_at_full_occupancy)
      return start_at<pace::in_turn>(context);
    return start_at<pace::rolled>(context);
  }
};

template <class Kernel, int Rank>
void for_each(const queue& q, const box<Rank>& range, const Kernel& kernel, const launch_options& options,
              source_location where) {
  const int threads = options.block_size != 0 ? options.block_size : default_block_size;
  const numbered_box<Rank> numbered{range};
  if constexpr (gpu::has_read_only_path) {
    if (native::needs_plain_loads(kernel))
      return submit_closure(q, plain_loop<Kernel, Rank>{range.size(), threads, numbered, kernel}, 0, options,
                            where);
  }
  if (range.size() < large_loop) {
    return submit_closure(q, short_loop<Kernel, Rank>{range.size(), threads, numbered, kernel}, 0, options,
                          where);
  }
  if constexpr (Rank > 1) {
    if (options.block_size == 0 && tiled_loop<Kernel, Rank, pace::rolled>::suits(range))
      return submit_closure(q, best_tiled_loop<Kernel, Rank>{range, kernel}, 0, options, where);
  }
  using flat = flat_loop<Kernel, Rank>;
  submit_closure(q, flat{range.size(), threads, numbered, numbered.offset_of(flat::stride), kernel}, 0,
                 options, where);
}

template <class Kernel>
struct single_call {
  Kernel kernel;

  __device__ void operator()(index_t /*block*/, const native_context& /*context*/) const { kernel(); }
  int start(const native_context& context) const { return native::launch<true>(*this, 1, 1, context); }
};

template <class Kernel>
void single(const queue& q, const Kernel& kernel, const launch_options& options, source_location where) {
  submit_closure(q, single_call<Kernel>{kernel}, 0, options, where);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
