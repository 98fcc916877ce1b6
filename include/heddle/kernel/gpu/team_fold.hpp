// How a warp, or a part of one, halves the 256 lanes of a team's reduction.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/gpu/tree.hpp"
#include "heddle/kernel/lane_array.hpp"
#include "heddle/kernel/team_plan.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// The lanes `own`, `own + threads` and so on, which one thread of a group holds at a time.
template <class T>
struct held_lanes : lane_array<T, reduction_lanes / shuffle_group> {
  static constexpr int count = reduction_lanes / shuffle_group;

  template <class Op>
  __device__ HEDDLE_INLINE explicit held_lanes(const Op& op) {
    each([&](int k) { this->set(k, op.identity()); });
  }

  /// Small values are registers, and their loads are in flight together.
  template <int Count = count, class F>
  __device__ HEDDLE_INLINE static void each(const F& f) {
    constexpr int copies = sizeof(T) <= 32 ? Count : 1;
#pragma unroll copies
    for (int k = 0; k < Count; ++k) f(k);
  }

  /// Halves them. `left` counts the lanes from the thread's first that exist.
  template <class Op>
  __device__ HEDDLE_INLINE T total(const Op& op, int threads, int left) {
    halve<4>(op, threads, left);
    halve<2>(op, threads, left);
    halve<1>(op, threads, left);
    return this->get(0);
  }

 private:
  template <int Half, class Op>
  __device__ HEDDLE_INLINE void halve(const Op& op, int threads, int left) {
    each<Half>([&](int k) {
      if ((k + Half) * threads < left) this->set(k, op(this->get(k), this->get(k + Half)));
    });
  }
};

/// Halves a value from each of a group's threads into its first. `left` counts the lanes from the thread's
/// own that exist.
template <class Op, class T>
__device__ HEDDLE_INLINE T fold_group(const Op& op, T total, int threads, int left) {
  HEDDLE_UNROLL
  for (int half = shuffle_group / 2; half > 0; half /= 2) {
    if (half >= threads) continue;
    const T other = gpu::shuffle_down(total, half, threads);
    if (half < left) total = op(total, other);
  }
  return total;
}

/// The lane's value: the terms at `lane`, `lane + 256` and so on.
template <class Op, class Term>
__device__ HEDDLE_INLINE auto column_total(const Op& op, int lane, index_t size, const Term& term) {
  typename Op::value_type value = op.identity();
  for (index_t position = lane; position < size; position += reduction_lanes)
    value = op(value, term(position));
  return value;
}

/// The total of a thread's lanes, for any size of group and of range. It keeps them in memory.
template <class Op, class Term>
__device__ HEDDLE_INLINE auto total_slowly(const Op& op, int own, int threads, index_t size,
                                           const Term& term) {
  const int width = lanes_in_use(size);
  lane_array<typename Op::value_type, reduction_lanes / smallest_team> lanes;
  int count = 0;
  lanes.set(0, op.identity());
  HEDDLE_DETAIL_ROLLED
  for (int lane = own; lane < width; lane += threads)
    lanes.set(count++, native::column_total(op, lane, size, term));
  HEDDLE_DETAIL_ROLLED
  for (int half = reduction_lanes / smallest_team / 2; half > 0; half /= 2) {
    HEDDLE_DETAIL_ROLLED
    for (; count > half; --count)
      lanes.set(count - 1 - half, op(lanes.get(count - 1 - half), lanes.get(count - 1)));
  }
  return lanes.get(0);
}

/// The total of a thread's lanes, in registers if the compiler knows the group's size. A warp holds all 256
/// lanes. The smallest team holds 64, and can join another 64 to them as they come.
template <class Op, class Term>
__device__ HEDDLE_INLINE typename Op::value_type total_of_thread(const Op& op, int own,
                                                                 const team_place& place, index_t size,
                                                                 const Term& term) {
  using lanes = held_lanes<typename Op::value_type>;
  const int threads = place.threads;
  const int span = threads * lanes::count;
  const bool holds_all = span == reduction_lanes;
  if (!place.is_fixed || (!holds_all && size > 2 * span))
    return native::total_slowly(op, own, threads, size, term);
  lanes held{op};
  HEDDLE_DETAIL_ROLLED
  for (index_t row = 0; row < size; row += span) {
    const int left = (holds_all ? lanes_in_use(size - row) : static_cast<int>(size - row)) - own;
    lanes next = holds_all ? held : lanes{op};
    lanes::each([&](int k) __attribute__((always_inline)) {
      if (k * threads < left) next.set(k, op(next.get(k), term(row + own + k * threads)));
    });
    if (holds_all || row == 0) {
      held = next;
    } else {
      lanes::each([&](int k) {
        if (k * threads < left) held.set(k, op(held.get(k), next.get(k)));
      });
    }
  }
  return held.total(op, threads, lanes_in_use(size) - own);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
