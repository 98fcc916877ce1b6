// Atomic steps on a GPU, in global or scratch memory: the twin of host/atomic.hpp.
#pragma once

#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/gpu/intrinsics.hpp"
#include "heddle/kernel/op.hpp"

namespace heddle::detail::gpu_atomic {

/// The vendors' atomic functions are relaxed. Fences around one give it a stronger order.
class fenced {
 public:
  __device__ HEDDLE_INLINE explicit fenced(memory_order order) : order_{order} {
    if (order != memory_order::relaxed && order != memory_order::acquire) __threadfence();
  }
  __device__ HEDDLE_INLINE ~fenced() {
    if (order_ != memory_order::relaxed && order_ != memory_order::release) __threadfence();
  }

 private:
  memory_order order_;
};

template <class T>
__device__ HEDDLE_INLINE bits_of<T>* word(T* at) {
  return reinterpret_cast<bits_of<T>*>(at);
}

template <class T>
__device__ HEDDLE_INLINE T load(const T* at, memory_order order) {
  const fenced scope{order};
  return *static_cast<const volatile T*>(at);
}

template <class T>
__device__ HEDDLE_INLINE void store(T* at, T value, memory_order order) {
  const fenced scope{order};
  *static_cast<volatile T*>(at) = value;
}

template <class T>
__device__ HEDDLE_INLINE T exchange(T* at, T value, memory_order order) {
  const fenced scope{order};
  const bits_of<T> old = atomicExch(word(at), to_bits(value));
  return __builtin_bit_cast(T, old);
}

template <class T>
__device__ HEDDLE_INLINE bool compare_exchange(T* at, T& expected, T desired, memory_order order) {
  const fenced scope{order};
  const bits_of<T> found = atomicCAS(word(at), to_bits(expected), to_bits(desired));
  if (found == to_bits(expected)) return true;
  expected = __builtin_bit_cast(T, found);
  return false;
}

template <class T>
__device__ HEDDLE_INLINE T add(T* at, T operand, memory_order order) {
  const fenced scope{order};
  if constexpr (detail::meta::is_integral<T>) {
    return static_cast<T>(atomicAdd(word(at), to_bits(operand)));
  } else {
    return atomicAdd(at, operand);
  }
}

template <class T>
__device__ HEDDLE_INLINE T bit_and(T* at, T operand, memory_order order) {
  const fenced scope{order};
  return static_cast<T>(atomicAnd(word(at), to_bits(operand)));
}

template <class T>
__device__ HEDDLE_INLINE T bit_or(T* at, T operand, memory_order order) {
  const fenced scope{order};
  return static_cast<T>(atomicOr(word(at), to_bits(operand)));
}

template <class T>
__device__ HEDDLE_INLINE T bit_xor(T* at, T operand, memory_order order) {
  const fenced scope{order};
  return static_cast<T>(atomicXor(word(at), to_bits(operand)));
}

template <bool Greatest, class T>
__device__ HEDDLE_INLINE T keep_extreme(T* at, T operand, memory_order order) {
  if constexpr (detail::meta::is_integral<T>) {
    using integer = detail::meta::conditional<detail::meta::is_signed<T>,
                                              meta::conditional<sizeof(T) == 4, int, long long>, bits_of<T>>;
    const fenced scope{order};
    auto* target = reinterpret_cast<integer*>(at);
    const auto value = static_cast<integer>(operand);
    return static_cast<T>(gpu::atomic_extreme<Greatest>(target, value));
  } else {
    // No instruction lets NaN win.
    T old = load(at, memory_order::relaxed);
    while (true) {
      const T next = extreme<T, Greatest>{}(old, operand);
      if (order == memory_order::relaxed && same_bits(next, old)) return old;
      if (compare_exchange(at, old, next, order)) return old;
    }
  }
}

}  // namespace heddle::detail::gpu_atomic
