// CUDA's names for atomics, in a text on any device.
#pragma once

#include "heddle/kernel/atomic.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle::text {

/// `at` is a pointer, checked or not.
#define HEDDLE_DETAIL_CUDA_NAME(name, member)                                                     \
  template <class P, class T = detail::meta::remove_cvref<decltype(*detail::meta::declval<P>())>> \
  T name(P at, typename detail::meta::identity<T>::type value) {                                  \
    return atomic_ref<T>{*at}.member(value);                                                      \
  }
HEDDLE_DETAIL_CUDA_NAME(atomicAdd, fetch_add)
HEDDLE_DETAIL_CUDA_NAME(atomicSub, fetch_sub)
HEDDLE_DETAIL_CUDA_NAME(atomicMin, fetch_min)
HEDDLE_DETAIL_CUDA_NAME(atomicMax, fetch_max)
HEDDLE_DETAIL_CUDA_NAME(atomicAnd, fetch_and)
HEDDLE_DETAIL_CUDA_NAME(atomicOr, fetch_or)
HEDDLE_DETAIL_CUDA_NAME(atomicXor, fetch_xor)
HEDDLE_DETAIL_CUDA_NAME(atomicExch, exchange)
#undef HEDDLE_DETAIL_CUDA_NAME

template <class P, class T = detail::meta::remove_cvref<decltype(*detail::meta::declval<P>())>>
T atomicCAS(P at, typename detail::meta::identity<T>::type expected,
            typename detail::meta::identity<T>::type desired) {
  atomic_ref<T>{*at}.compare_exchange_strong(expected, desired);
  return expected;
}

}  // namespace heddle::text
