// How a GPU block combines its threads' values.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/gpu/batch.hpp"
#include "heddle/kernel/gpu/intrinsics.hpp"

namespace heddle::detail::gpu {

/// The threads of a block that folds its lanes.
inline constexpr unsigned tree_threads = 256;

template <class T, class Move>
__device__ HEDDLE_INLINE T move_words(T value, const Move& move) {
  unsigned words[(sizeof(T) + sizeof(unsigned) - 1) / sizeof(unsigned)]{};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = move(word);
  memcpy(&value, words, sizeof(T));
  return value;
}

/// The value held by the thread `distance` further on, within groups of `threads`. That is 32 on every
/// vendor's hardware, or less for a team that is part of a warp.
template <class T>
__device__ HEDDLE_INLINE T shuffle_down(T value, unsigned distance, int threads = 32) {
#ifdef __HIP__
  return gpu::move_words(value, [=](unsigned word) { return __shfl_down(word, distance, threads); });
#else
  return gpu::move_words(
      value, [=](unsigned word) { return __shfl_down_sync(group_mask(threads), word, distance, threads); });
#endif
}

/// The value held by one thread of the group.
template <class T>
__device__ HEDDLE_INLINE T from_lane(T value, int lane, int threads) {
#ifdef __HIP__
  return gpu::move_words(value, [=](unsigned word) { return __shfl(word, lane, threads); });
#else
  return gpu::move_words(
      value, [=](unsigned word) { return __shfl_sync(group_mask(threads), word, lane, threads); });
#endif
}

/// Combines each run of `Lanes` threads pairwise, into its first. A barrier must separate two calls.
template <unsigned Lanes = tree_threads, class Op, class T>
__device__ HEDDLE_INLINE T fold_lanes(const Op& op, T value) {
  const unsigned lane = Lanes == tree_threads ? threadIdx.x : threadIdx.x % Lanes;
  [[maybe_unused]] T* lanes = nullptr;
  if constexpr (Lanes > 32) {
    // As bytes, since `T` may have no default constructor.
    struct alignas(T) room_type {
      unsigned char bytes[sizeof(T) * tree_threads / 2];
    };
    __shared__ room_type room;
    constexpr unsigned half = Lanes / 2;
    lanes = reinterpret_cast<T*>(room.bytes) + (threadIdx.x - lane) / 2;
    if (lane >= half) lanes[lane - half] = value;
    __syncthreads();
    if (lane < half) lanes[lane] = value = op(value, lanes[lane]);
    if constexpr (Lanes > 64) __syncthreads();
  }
  if (lane >= 32) return value;
  if constexpr (Lanes == 128) value = op(value, lanes[lane + 32]);
  if constexpr (Lanes == 256) value = op(op(value, lanes[lane + 64]), op(lanes[lane + 32], lanes[lane + 96]));
#pragma unroll
  for (unsigned half = Lanes < 32 ? Lanes / 2 : 16; half > 0; half /= 2) {
    const T other = gpu::shuffle_down(value, half);
    if (lane < half) value = op(value, other);
  }
  return value;
}

/// Counts up to `limit` and then wraps to zero, and returns the old count. The thread sees all that was
/// written before earlier tickets were taken. This is cheaper than a fence on each side.
__device__ inline unsigned take_ticket(unsigned* counter, unsigned limit) {
#ifdef __HIP__
  return __builtin_amdgcn_atomic_inc32(counter, limit, __ATOMIC_ACQ_REL, "agent");
#else
  unsigned old = 0;
  asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
               : "=r"(old)
               : "l"(counter), "r"(limit)
               : "memory");
  return old;
#endif
}

/// Whether this block is the last of `blocks` to get here. That block sees all that the others wrote.
__device__ inline bool arrives_last(unsigned* ticket, long long blocks) {
  const auto limit = static_cast<unsigned>(blocks - 1);
  const bool last = threadIdx.x == 0 && take_ticket(ticket, limit) == limit;
  return __syncthreads_or(static_cast<int>(last)) != 0;
}

/// Combines into `value` the terms at `position`, `position + Stride` and so on, up to `end`.
/// `load(position)` fetches what `term(loaded)` needs, and the loads of a batch are in flight together.
template <int Batch, int Stride, class Op, class T, class Offset, class Load, class Term>
__device__ HEDDLE_INLINE T fold_column(const Op& op, T value, Offset position, Offset end, const Load& load,
                                       const Term& term) {
#pragma unroll 1
  for (; Batch > 1 && position + (Batch - 1) * Stride < end; position += Batch * Stride) {
    in_batch<Batch, Stride>(position, load,
                            [&](Offset /*at*/, const auto& loaded) { value = op(value, term(loaded)); });
  }
#pragma unroll 1
  for (; position < end; position += Stride) value = op(value, term(load(position)));
  return value;
}

/// Given its own chunk's value in thread 0, a block finds whether it is the last. That one gets the total.
template <class Op, class T>
__device__ HEDDLE_INLINE bool fold_chunks(const Op& op, T& value, const T& identity, index_t chunk,
                                          index_t chunks, T* partials, unsigned* ticket) {
  constexpr int in_flight = sizeof(T) <= 8 ? 8 : 4;
  if (threadIdx.x == 0) partials[chunk] = value;
  if (!arrives_last(ticket, chunks)) return false;
  value = identity;
#pragma unroll in_flight
  for (unsigned c = threadIdx.x; c < static_cast<unsigned>(chunks); c += tree_threads)
    value = op(value, partials[c]);
  value = gpu::fold_lanes(op, value);
  return true;
}

}  // namespace heddle::detail::gpu
