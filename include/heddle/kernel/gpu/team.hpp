// The frame of a team on a GPU. A team is a block or a warp, whose threads all run the kernel and share out
// each phase.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/gpu/intrinsics.hpp"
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
    const unsigned threads = is_warp(place) ? shuffle_group : blockDim.x;
    for (index_t position = own_thread(place); position < size; position += threads) {
      call_phase(f, index_at(range, position));
    }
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
      if (is_warp(place)) {
        own = gpu::from_first_lane(own);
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
    const auto column = [&](int lane) {
      value_type value = op.identity();
      for (index_t position = lane; position < size; position += reduction_lanes) {
        const indices<Rank> index = index_at(range, position);
        value = op(value, detail::lift(op, detail::call_phase(f, index), reported_index(index, position)));
      }
      return value;
    };
    barrier(place);
    if (width == 0) return op.identity();
    if (is_warp(place)) {
      const value_type total = gpu::from_first_lane(fold_group<1>(op, own, width, column));
      barrier(place);
      return total;
    }
    value_type* lanes = team_room<value_type, reduction_lanes>();
    for (int lane = own; lane < width; lane += static_cast<int>(blockDim.x)) lanes[lane] = column(lane);
    __syncthreads();
    if (own < shuffle_group) {
      const value_type total = fold_group<2>(op, own, width, [&](int lane) { return lanes[lane]; });
      if (own == 0) *lanes = total;
    }
    __syncthreads();
    return *lanes;
  }

 private:
  __device__ HEDDLE_INLINE static bool is_warp(const team_place& place) {
    return gpu::has_warp_teams && place.is_warp;
  }
  __device__ HEDDLE_INLINE static unsigned own_thread(const team_place& place) {
    return is_warp(place) ? threadIdx.x % shuffle_group : threadIdx.x;
  }
  __device__ HEDDLE_INLINE static void barrier(const team_place& place) {
    if (is_warp(place)) return gpu::warp_barrier();
    __syncthreads();
  }

  template <int Rank>
  __device__ HEDDLE_INLINE static indices<Rank> index_at(const box<Rank>& range, index_t position) {
    if (Rank > 1 && range.size() <= limits<int32_t>::max())
      return locate(range, static_cast<uint32_t>(position));
    return locate(range, position);
  }

  /// What `lane` holds once it has taken the lane `Half` further on, and all that came before that step.
  template <int Copies, int Half, class Op, class Lane>
  __device__ HEDDLE_INLINE static typename Op::value_type fold_from(const Op& op, int lane, int width,
                                                                    const Lane& value_of) {
    if constexpr (Half == reduction_lanes) {
      return value_of(lane);
    } else {
      typename Op::value_type total = op.identity();
#pragma unroll Copies
      for (int round = 0; round < 2; ++round) {
        if (lane + round * Half >= width) break;
        const auto next = fold_from<Copies, 2 * Half>(op, lane + round * Half, width, value_of);
        total = round == 0 ? next : static_cast<typename Op::value_type>(op(total, next));
      }
      return total;
    }
  }

  /// Run by one group, whose first thread gets the total. Each takes the lanes that equal it modulo 32.
  /// `Copies` is 2 to unroll the steps, or 1 where `value_of` is a user's phase.
  template <int Copies, class Op, class Lane>
  __device__ HEDDLE_INLINE static typename Op::value_type fold_group(const Op& op, int own, int width,
                                                                     const Lane& value_of) {
    auto value = fold_from<Copies, shuffle_group>(op, own, width, value_of);
    HEDDLE_UNROLL
    for (int half = shuffle_group / 2; half > 0; half /= 2) {
      const auto other = gpu::shuffle_down(value, half);
      if (own < half && own + half < width) value = op(value, other);
    }
    return value;
  }
};

__device__ HEDDLE_INLINE unsigned char* team_scratch() {
  extern __shared__ __align__(scratch_alignment) unsigned char heddle_team_scratch[];
  return heddle_team_scratch;
}

template <class Team, class Kernel, int Rank>
__device__ HEDDLE_INLINE void run_team(const numbered_box<Rank>& teams, const team_layout& layout,
                                       const Kernel& kernel, index_t block) {
  const bool in_warps = gpu::has_warp_teams && layout.in_warps;
  const unsigned warp = in_warps ? threadIdx.x / shuffle_group : 0;
  const index_t number = in_warps ? block * team_layout::warps_in_block + warp : block;
  if (number >= layout.teams) return;
  team_place place{teams[number], team_scratch() + warp * layout.scratch_stride(), layout.scratch_bytes};
  place.is_warp = in_warps;
  Team team{place};
  kernel(team);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
