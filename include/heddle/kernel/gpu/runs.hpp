// Sparing atomics where neighbouring threads of an NVIDIA warp aim at one place, as sorted particles do.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/gpu/tree.hpp"

namespace heddle::detail::gpu {

/// May combine the amounts of a run of threads with one `key` into the first one's. Returns whether this
/// thread still has an amount to hand in, and clears `is_worthwhile` if there were too few runs.
template <class Key, class T, class Op>
__device__ HEDDLE_INLINE bool gather_runs(Key key, T& amount, const Op& op, bool& is_worthwhile) {
  constexpr unsigned whole_warp = 0xffffffffU;
  if (!is_worthwhile || __activemask() != whole_warp) return true;
  const unsigned lane = threadIdx.x % 32;
  const bool ends_run = shuffle_down(key, 1) != key || lane == 31;
  const unsigned ends = __ballot_sync(whole_warp, static_cast<int>(ends_run));
  is_worthwhile = __popc(ends) <= 16;
  if (!is_worthwhile) return true;
  const auto followers = static_cast<unsigned>(__ffs(static_cast<int>(ends >> lane)) - 1);
#pragma unroll
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const T other = shuffle_down(amount, distance);
    if (distance <= followers) amount = op(amount, other);
  }
  return ((ends << 1U | 1U) >> lane & 1U) != 0;
}

}  // namespace heddle::detail::gpu
