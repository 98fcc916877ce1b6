// The frames of a loop on a GPU: what one block does, for each shape.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/gpu/batch.hpp"
#include "heddle/kernel/gpu/intrinsics.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/loop_shapes.hpp"
#include "heddle/kernel/view.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

HEDDLE_DETAIL_DEFINE_CALL(__device__)

/// A kernel with room for more than four views has enough loads in flight for one index. It gets no unrolled
/// copies, which would only take registers and be slow to compile.
template <class Kernel, int Rank>
inline constexpr bool is_light = sizeof(Kernel) < 5 * sizeof(view<float, Rank>);

/// One index for each thread, in one grid. A small launch is over in a microsecond, most of it spent fetching
/// the kernel's code and parameters, so this has as little of both as it can.
template <class Kernel, int Rank>
__device__ HEDDLE_INLINE void run_short(const simple_shape<Rank>& shape, const Kernel& kernel) {
  const unsigned position = blockIdx.x * static_cast<unsigned>(shape.threads) + threadIdx.x;
  if (position < shape.size) native::call(kernel, shape.range[position]);
}

template <class Kernel, int Rank>
__device__ HEDDLE_INLINE void run_block(const simple_shape<Rank>& shape, const Kernel& kernel,
                                        index_t block) {
  const index_t position = block * shape.threads + threadIdx.x;
  if (position < shape.size) native::call(kernel, shape.range[position]);
}

template <class Kernel, int Rank>
__device__ HEDDLE_INLINE void run_block(const batched_shape<Rank>& shape, const Kernel& kernel,
                                        index_t block) {
  constexpr int stride = batched_shape<Rank>::stride;
  const index_t thread = block * shape.all.threads + threadIdx.x;
  const index_t first = thread + (thread & -stride) * (loop_batch - 1);
  indices<Rank> index = shape.all.range[first];
  const auto step = [&](index_t /*position*/, int /*loaded*/) {
    native::call(kernel, index);
    if constexpr (Rank == 1) {
      index[0] += stride;
    } else {
      shape.all.range.advance(index, shape.step);
    }
  };
  gpu::for_each_in_batch<loop_batch, stride>(
      first, shape.all.size, [](index_t /*position*/) { return 0; }, step);
}

template <class Kernel, int Rank, pace Pace>
__device__ HEDDLE_INLINE void run_block(const tiled_shape<Rank, Pace>& shape, const Kernel& kernel,
                                        index_t block) {
  const index_t place = shape.end_to_end ? block * default_block_size + threadIdx.x : block;
  index_t row = shape.by_across.divide(place);
  index_t column = place - row * shape.across;
  if (!shape.end_to_end) {
    row = row * shape.tile_height + threadIdx.x / shape.tile_width;
    column = column * shape.tile_width + threadIdx.x % shape.tile_width;
  }
  column += shape.first_column;
  if (row >= shape.row_count || column < shape.bounds.lower(Rank - 1) ||
      column >= shape.bounds.upper(Rank - 1))
    return;

  const indices<Rank - 1> outer = shape.rows[row];
  indices<Rank> index;
  index[0] = shape.bounds.lower(0) + outer[0] * shape.steps;
  HEDDLE_UNROLL
  for (int d = 1; d < Rank - 1; ++d) index[d] = outer[d];
  index[Rank - 1] = column;
  const auto left = static_cast<int>(lesser(shape.steps, shape.bounds.upper(0) - index[0]));
  if constexpr (Pace == pace::in_turn) {
    // Otherwise the compiler spells one address in several ways, and misses that two steps share a load.
    HEDDLE_UNROLL
    for (int d = 0; d < Rank; ++d) index[d] = gpu::opaque(index[d]);
    HEDDLE_UNROLL
    for (int k = 1; k <= shape.steps; ++k, ++index[0]) {
      native::call(kernel, index);
      if (k >= left) return;
    }
  } else if (Pace == pace::together && left == shape.steps) {
    HEDDLE_UNROLL
    for (int k = 0; k < shape.steps; ++k, ++index[0]) native::call(kernel, index);
  } else {
#pragma unroll 1
    for (int k = 0; k < left; ++k, ++index[0]) native::call(kernel, index);
  }
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
