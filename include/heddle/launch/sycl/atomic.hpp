// Atomic steps on a SYCL device, in global or scratch memory: the twin of host/atomic.hpp.
#pragma once

#include <sycl/sycl.hpp>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/kernel/bits.hpp"
#include "heddle/op.hpp"

namespace heddle::detail::gpu_atomic {

/// Runs a relaxed `step` on the element, between the fences that give it `order`. Through `sycl::atomic_ref`
/// the compiler notes which kernels need 64-bit atomics, and the runtime refuses them on a device without.
template <class T, class Step>
HEDDLE_INLINE auto ordered(T* at, memory_order order, const Step& step) {
  const auto fence = [order](memory_order needless) {
    if (order == memory_order::relaxed || order == needless) return;
    sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::device);
  };
  fence(memory_order::acquire);
  const auto result = step(sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>{*at});
  fence(memory_order::release);
  return result;
}

template <class T>
HEDDLE_INLINE T load(const T* at, memory_order order) {
  return ordered(const_cast<T*>(at), order, [](auto element) { return element.load(); });
}

template <class T>
HEDDLE_INLINE void store(T* at, T value, memory_order order) {
  ordered(at, order, [=](auto element) {
    element.store(value);
    return true;
  });
}

template <class T>
HEDDLE_INLINE T exchange(T* at, T value, memory_order order) {
  return ordered(at, order, [=](auto element) { return element.exchange(value); });
}

template <class T>
HEDDLE_INLINE bool compare_exchange(T* at, T& expected, T desired, memory_order order) {
  bits_of<T> found = to_bits(expected);
  const bool stored = ordered(reinterpret_cast<bits_of<T>*>(at), order, [&](auto word) {
    return word.compare_exchange_strong(found, to_bits(desired));
  });
  if (!stored) expected = __builtin_bit_cast(T, found);
  return stored;
}

template <class T>
HEDDLE_INLINE T add(T* at, T operand, memory_order order) {
  return ordered(at, order, [=](auto element) { return element.fetch_add(operand); });
}

template <class T>
HEDDLE_INLINE T bit_and(T* at, T operand, memory_order order) {
  return ordered(at, order, [=](auto element) { return element.fetch_and(operand); });
}

template <class T>
HEDDLE_INLINE T bit_or(T* at, T operand, memory_order order) {
  return ordered(at, order, [=](auto element) { return element.fetch_or(operand); });
}

template <class T>
HEDDLE_INLINE T bit_xor(T* at, T operand, memory_order order) {
  return ordered(at, order, [=](auto element) { return element.fetch_xor(operand); });
}

template <bool Greatest, class T>
HEDDLE_INLINE T keep_extreme(T* at, T operand, memory_order order) {
  if constexpr (std::is_integral_v<T>) {
    return ordered(at, order, [=](auto element) {
      return Greatest ? element.fetch_max(operand) : element.fetch_min(operand);
    });
  } else {
    // SYCL's own would let a number win over NaN.
    T old = load(at, memory_order::relaxed);
    while (!compare_exchange(at, old, extreme<T, Greatest>{}(old, operand), order)) {
    }
    return old;
  }
}

}  // namespace heddle::detail::gpu_atomic
