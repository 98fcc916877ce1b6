// Atomic steps on the host. gpu/atomic.hpp has the same functions for a GPU.
#pragma once

#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/op.hpp"

namespace heddle::detail::host_atomic {

template <class T>
HEDDLE_INLINE T load(const T* at, memory_order order) {
  T value;
  __atomic_load(at, &value, static_cast<int>(order));
  return value;
}

template <class T>
HEDDLE_INLINE void store(T* at, T value, memory_order order) {
  __atomic_store(at, &value, static_cast<int>(order));
}

template <class T>
HEDDLE_INLINE T exchange(T* at, T value, memory_order order) {
  T old;
  __atomic_exchange(at, &value, &old, static_cast<int>(order));
  return old;
}

template <class T>
HEDDLE_INLINE bool compare_exchange(T* at, T& expected, T desired, memory_order order) {
  // A comparison that fails writes nothing, so it has nothing to release.
  const memory_order failure = order == memory_order::acq_rel   ? memory_order::acquire
                               : order == memory_order::release ? memory_order::relaxed
                                                                : order;
  return __atomic_compare_exchange(at, &expected, &desired, false, static_cast<int>(order),
                                   static_cast<int>(failure));
}

/// Replaces the value with `op(value, operand)`, and returns the old one.
template <class T, class Op>
HEDDLE_INLINE T combine(T* at, T operand, Op op, memory_order order) {
  T old = load(at, memory_order::relaxed);
  while (true) {
    const T next = op(old, operand);
    // Most candidates for a minimum lose, and needn't take the cache line from other threads.
    if (order == memory_order::relaxed && same_bits(next, old)) return old;
    if (compare_exchange(at, old, next, order)) return old;
  }
}

template <class T>
HEDDLE_INLINE T add(T* at, T operand, memory_order order) {
  if constexpr (detail::meta::is_integral<T>) {
    return __atomic_fetch_add(at, operand, static_cast<int>(order));
  } else {
    return combine(at, operand, op::sum<T>{}, order);
  }
}

template <class T>
HEDDLE_INLINE T bit_and(T* at, T operand, memory_order order) {
  return __atomic_fetch_and(at, operand, static_cast<int>(order));
}

template <class T>
HEDDLE_INLINE T bit_or(T* at, T operand, memory_order order) {
  return __atomic_fetch_or(at, operand, static_cast<int>(order));
}

template <class T>
HEDDLE_INLINE T bit_xor(T* at, T operand, memory_order order) {
  return __atomic_fetch_xor(at, operand, static_cast<int>(order));
}

template <bool Greatest, class T>
HEDDLE_INLINE T keep_extreme(T* at, T operand, memory_order order) {
  return combine(at, operand, extreme<T, Greatest>{}, order);
}

}  // namespace heddle::detail::host_atomic
