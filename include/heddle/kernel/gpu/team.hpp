// The frame of a team on a GPU. A team is a block, whose threads all run the kernel and share out each phase.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/gpu/intrinsics.hpp"
#include "heddle/kernel/gpu/tree.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/team_plan.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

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
  __device__ HEDDLE_INLINE static void for_each(const team_place& /*place*/, const box<Rank>& range,
                                                const F& f) {
    __syncthreads();
    const index_t size = range.size();
    for (index_t position = threadIdx.x; position < size; position += blockDim.x) {
      call_phase(f, index_at(range, position));
    }
    __syncthreads();
  }

  template <class F>
  __device__ HEDDLE_INLINE static auto single(const team_place& /*place*/, const F& f) {
    using result = decltype(call_phase(f));
    __syncthreads();
    if constexpr (detail::meta::is_void<result>) {
      if (threadIdx.x == 0) call_phase(f);
      __syncthreads();
    } else {
      result* shared = team_room<result, 1>();
      if (threadIdx.x == 0) ::new (in_place{shared}) result(call_phase(f));
      __syncthreads();
      return *shared;
    }
  }

  template <int Rank, class Op, class F>
  __device__ HEDDLE_INLINE static typename Op::value_type reduce(const team_place& /*place*/,
                                                                 const box<Rank>& range, const Op& op,
                                                                 const F& f) {
    using value_type = typename Op::value_type;
    value_type* lanes = team_room<value_type, reduction_lanes>();
    const index_t size = range.size();
    const int width = lanes_in_use(size);
    __syncthreads();
    if (width == 0) return op.identity();
    for (int lane = static_cast<int>(threadIdx.x); lane < width; lane += static_cast<int>(blockDim.x)) {
      value_type value = op.identity();
      for (index_t position = lane; position < size; position += reduction_lanes) {
        const indices<Rank> index = index_at(range, position);
        value = op(value, detail::lift(op, detail::call_phase(f, index), reported_index(index, position)));
      }
      lanes[lane] = value;
    }
    __syncthreads();
    if (threadIdx.x < shuffle_group) fold(op, lanes, width);
    __syncthreads();
    return *lanes;
  }

 private:
  template <int Rank>
  __device__ HEDDLE_INLINE static indices<Rank> index_at(const box<Rank>& range, index_t position) {
    if (Rank > 1 && range.size() <= limits<int32_t>::max())
      return locate(range, static_cast<uint32_t>(position));
    return locate(range, position);
  }

  /// Run by one group. Until the shuffles, a thread touches only the lanes that equal it modulo 32.
  template <class Op, class T>
  __device__ HEDDLE_INLINE static void fold(const Op& op, T* lanes, int width) {
    const int own = static_cast<int>(threadIdx.x);
    HEDDLE_UNROLL
    for (int half = reduction_lanes / 2; half >= shuffle_group; half /= 2) {
      for (int l = own; l < half && l + half < width; l += shuffle_group) {
        lanes[l] = op(lanes[l], lanes[l + half]);
      }
    }
    T value = own < width ? lanes[own] : static_cast<T>(op.identity());
    HEDDLE_UNROLL
    for (int half = shuffle_group / 2; half > 0; half /= 2) {
      const T other = gpu::shuffle_down(value, half);
      if (own < half && own + half < width) value = op(value, other);
    }
    if (own == 0) *lanes = value;
  }
};

__device__ HEDDLE_INLINE void* team_scratch() {
  extern __shared__ __align__(scratch_alignment) unsigned char heddle_team_scratch[];
  return heddle_team_scratch;
}

template <class Team, class Kernel, int Rank>
__device__ HEDDLE_INLINE void run_team(const numbered_box<Rank>& teams, size_t scratch_bytes,
                                       const Kernel& kernel, index_t block) {
  Team team{team_place{teams[block], team_scratch(), scratch_bytes}};
  kernel(team);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
