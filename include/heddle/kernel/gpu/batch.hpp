// Giving each GPU thread several positions, so that their loads are in flight together.
#pragma once

#include "heddle/kernel/config.hpp"

namespace heddle::detail::gpu {

/// Calls `load(position)` for `Count` positions, `Stride` apart, and only then `use(position, loaded)` for
/// each.
template <int Count, int Stride, class Offset, class Load, class Use, class... Loaded>
__device__ HEDDLE_INLINE void in_batch(Offset first, const Load& load, const Use& use,
                                       const Loaded&... loaded) {
  constexpr int done = sizeof...(Loaded);
  if constexpr (done < Count) {
    gpu::in_batch<Count, Stride>(first, load, use, loaded..., load(first + done * Stride));
  } else {
    int k = 0;
    (use(first + k++ * Stride, loaded), ...);
  }
}

/// The same for those of the positions that are below `size`.
template <int Count, int Stride, class Offset, class Load, class Use>
__device__ HEDDLE_INLINE void for_each_in_batch(Offset first, Offset size, const Load& load, const Use& use) {
  if (first + (Count - 1) * Stride < size) return gpu::in_batch<Count, Stride>(first, load, use);
#pragma unroll 1
  for (Offset position = first; position < size; position += Stride) use(position, load(position));
}

}  // namespace heddle::detail::gpu
