// The sine, cosine and tangent.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/math/angle.hpp"
#include "heddle/kernel/math/arithmetic.hpp"

// A huge angle takes far more work than the rest, and a loop with a branch to that work doesn't vectorise.
// But g++ does vectorise a call to a function that has vector forms, and those can branch: see
// host/huge_angles.hpp.
#if defined(__x86_64__) && !defined(__clang__) && !defined(HEDDLE_DETAIL_GPU_PASS)
#define HEDDLE_DETAIL_MENDS_ANGLES
#endif

namespace heddle::detail::portable {

#ifdef HEDDLE_DETAIL_MENDS_ANGLES
/// `y`, or if `x` is huge, its function whose `circular` is in the bits of `which`.
HEDDLE_API __attribute__((simd, const)) float mend_angle(float y, float x, float which) noexcept;
HEDDLE_API __attribute__((simd, const)) double mend_angle(double y, double x, double which) noexcept;
#endif

template <circular Which, class T>
HEDDLE_DETAIL_MATH T of_any_angle(T x) {
#ifdef HEDDLE_DETAIL_MENDS_ANGLES
  return mend_angle(of_moderate_angle<Which>(x), x, from_bits<T>(static_cast<bits_of<T>>(Which)));
#else
  if (fabs(x) < huge_angle<T>) [[likely]] {
    return of_moderate_angle<Which>(x);
  }
  return of_huge_angle(Which, x);
#endif
}

template <class T>
HEDDLE_DETAIL_MATH T sin(T x) {
  return of_any_angle<circular::sin>(x);
}

template <class T>
HEDDLE_DETAIL_MATH T cos(T x) {
  return of_any_angle<circular::cos>(x);
}

template <class T>
HEDDLE_DETAIL_MATH T tan(T x) {
  return of_any_angle<circular::tan>(x);
}

}  // namespace heddle::detail::portable
