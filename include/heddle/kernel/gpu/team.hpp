// The frame of a team on a GPU. A team is a block, a warp or a part of one. Its threads all run the kernel,
// and share out each phase.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/gpu/intrinsics.hpp"
#include "heddle/kernel/gpu/team_fold.hpp"
#include "heddle/kernel/gpu/tree.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/team_plan.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// Stands for a `T`, which may have no default constructor, on the threads that don't make it.
template <class T>
struct bytes_of {
  alignas(T) unsigned char bytes[sizeof(T)];
};

/// Shared memory outside the user's scratch, one piece for each type and count in a kernel.
template <class T, int Count>
__device__ HEDDLE_INLINE T* team_room() {
  __shared__ uninitialised<T, Count> room;
  return room.data();
}

/// A barrier opens each phase as well as closing it, since the code before it may still be reading what the
/// phase will write.
struct phases {
  [[noreturn]] __device__ static void abandon(const char* why, source_location where) {
    gpu::report_failure(gpu::current_context(), why, nullptr, where);
    gpu::end_thread();
  }

  template <int Rank, class F>
  __device__ HEDDLE_INLINE static void for_each(const team_place& place, const box<Rank>& range, const F& f) {
    barrier(place);
    const index_t size = range.size();
    const index_t own = own_thread(place);
    // The whole rounds need no test, so their loads can be in flight together.
    index_t first = 0;
    for (; first + place.threads <= size; first += place.threads) call_phase(f, index_at(range, first + own));
    if (first + own < size) call_phase(f, index_at(range, first + own));
    barrier(place);
  }

  /// A thread's room for `count` private values.
  __device__ static constexpr int slots_for(int count) {
    return static_cast<int>(divide_up(count, gpu::has_warp_teams ? smallest_team : shuffle_group));
  }

  /// Calls `f(slot, position)` for the thread's share of `Count` private values. Where this unrolls, the
  /// slots are registers.
  template <int Count, class F>
  __device__ HEDDLE_INLINE static void own_slots(const team_place& place, const F& f) {
    constexpr int most_unrolled = slots_for(Count) < 16 ? slots_for(Count) : 16;
    const auto visit = [&](int slot) __attribute__((always_inline)) {
      const unsigned position = slot * place.threads + own_thread(place);
      if (position < Count) f(slot, position);
    };
    if (place.is_fixed && Count <= most_unrolled * place.threads) {
      HEDDLE_UNROLL
      for (int slot = 0; slot < most_unrolled; ++slot) visit(slot);
    } else {
      HEDDLE_DETAIL_ROLLED
      for (int slot = 0; slot * place.threads < Count; ++slot) visit(slot);
    }
  }

  template <int Count, int Rank, class Slots, class F>
  __device__ HEDDLE_INLINE static void for_each_with(const team_place& place, const box<Rank>& range,
                                                     Slots& slots, const F& f) {
    barrier(place);
    own_slots<Count>(place, [&](int slot, unsigned position) __attribute__((always_inline)) {
      detail::call_phase(f, locate(range, position), slots, slot);
    });
    barrier(place);
  }

  template <class F>
  __device__ HEDDLE_INLINE static auto single(const team_place& place, const F& f) {
    using result = decltype(call_phase(f));
    barrier(place);
    if constexpr (detail::meta::is_void<result>) {
      if (own_thread(place) == 0) call_phase(f);
      barrier(place);
    } else {
      bytes_of<result> own{};
      if (own_thread(place) == 0) ::new (in_place{&own}) result(call_phase(f));
      if (is_in_warp(place)) {
        own = gpu::from_lane(own, 0, place.threads);
        barrier(place);
      } else {
        auto* shared = team_room<bytes_of<result>, 1>();
        if (threadIdx.x == 0) *shared = own;
        __syncthreads();
        own = *shared;
      }
      return __builtin_bit_cast(result, own);
    }
  }

  template <int Rank, class Op, class F>
  __device__ HEDDLE_INLINE static typename Op::value_type reduce(const team_place& place,
                                                                 const box<Rank>& range, const Op& op,
                                                                 const F& f) {
    using value_type = typename Op::value_type;
    const index_t size = range.size();
    const int width = lanes_in_use(size);
    const int own = static_cast<int>(own_thread(place));
    const auto term = [&](index_t position) __attribute__((always_inline)) {
      const indices<Rank> index = index_at(range, position);
      return detail::lift(op, detail::call_phase(f, index), reported_index(index, position));
    };
    barrier(place);
    if (is_in_warp(place)) {
      const value_type total = native::fold_group(op, native::total_of_thread(op, own, place, size, term),
                                                  place.threads, width - own);
      barrier(place);
      return gpu::from_lane(total, 0, place.threads);
    }
    if (width == 0) return op.identity();
    value_type* lanes = team_room<value_type, reduction_lanes>();
    for (int lane = own; lane < width; lane += place.threads)
      lanes[lane] = native::column_total(op, lane, size, term);
    __syncthreads();
    if (own < shuffle_group) {
      held_lanes<value_type> held{op};
      held.each([&](int k) {
        if (own + k * shuffle_group < width) held.set(k, lanes[own + k * shuffle_group]);
      });
      const value_type total =
          native::fold_group(op, held.total(op, shuffle_group, width - own), shuffle_group, width - own);
      if (own == 0) *lanes = total;
    }
    __syncthreads();
    return *lanes;
  }

 private:
  __device__ HEDDLE_INLINE static bool is_in_warp(const team_place& place) {
    return gpu::has_warp_teams && place.threads <= shuffle_group;
  }
  __device__ HEDDLE_INLINE static unsigned own_thread(const team_place& place) {
    if (place.is_fixed) return threadIdx.x % place.threads;
    return is_in_warp(place) ? threadIdx.x & (place.threads - 1) : threadIdx.x;
  }
  __device__ HEDDLE_INLINE static void barrier(const team_place& place) {
    if (is_in_warp(place)) return gpu::warp_barrier();
    __syncthreads();
  }

  template <int Rank>
  __device__ HEDDLE_INLINE static indices<Rank> index_at(const box<Rank>& range, index_t position) {
    if (Rank > 1 && range.size() <= limits<int32_t>::max())
      return locate(range, static_cast<uint32_t>(position));
    return locate(range, position);
  }
};

__device__ HEDDLE_INLINE unsigned char* team_scratch() {
  extern __shared__ __align__(scratch_alignment) unsigned char heddle_team_scratch[];
  return heddle_team_scratch;
}

/// `Threads` is the layout's, or zero if that isn't known until the launch.
template <class Team, int Threads, class Kernel, int Rank>
__device__ HEDDLE_INLINE void run_team(const numbered_box<Rank>& teams, const team_layout& layout,
                                       const Kernel& kernel, index_t block) {
  const int asked = Threads != 0 ? Threads : layout.threads;
  const bool is_in_warp = gpu::has_warp_teams && asked <= shuffle_group;
  const unsigned among =
      is_in_warp ? threadIdx.x / (asked == smallest_team ? smallest_team : shuffle_group) : 0;
  const index_t number = is_in_warp ? block * layout.in_block + among : block;
  if (number >= layout.teams) return;
  team_place place{teams[number], team_scratch() + among * layout.scratch_stride(), layout.scratch_bytes};
  // A block has fewer threads than were asked for if the kernel needs many registers.
  place.threads = Threads != 0 || is_in_warp ? asked : static_cast<int>(blockDim.x);
  place.is_fixed = Threads != 0;
  Team team{place};
  kernel(team);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
