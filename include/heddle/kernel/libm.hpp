// The device's own maths library, for float and double.
#pragma once

#include "heddle/kernel/config.hpp"

#if defined(HEDDLE_DETAIL_GPU_COMPILER) && defined(HEDDLE_DETAIL_GPU_PASS)
#define HEDDLE_DETAIL_LIBM(name) ::name
#else
#define HEDDLE_DETAIL_LIBM(name) __builtin_##name
#endif

/// Defines `name(a...)`, for arguments that are all of one of the two types.
#define HEDDLE_DETAIL_DEFINE_LIBM(name)                     \
  template <class T, class... Rest>                         \
  HEDDLE_FUNCTION HEDDLE_INLINE T name(T a, Rest... rest) { \
    if constexpr (sizeof(T) == sizeof(float)) {             \
      return HEDDLE_DETAIL_LIBM(name##f)(a, rest...);       \
    } else {                                                \
      return HEDDLE_DETAIL_LIBM(name)(a, rest...);          \
    }                                                       \
  }

namespace heddle::detail::libm {

// clang-format off
#define HEDDLE_DETAIL_LIBM_NAMES(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atan2) X(atanh) X(cbrt) X(ceil) X(copysign) X(cos) X(cosh) \
  X(erf) X(erfc) X(exp) X(exp2) X(expm1) X(fabs) X(fdim) X(floor) X(fma) X(fmax) X(fmin) X(fmod) X(hypot) \
  X(ldexp) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(nearbyint) X(nextafter) X(pow) X(remainder) X(rint) \
  X(round) X(sin) X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
// clang-format on
HEDDLE_DETAIL_LIBM_NAMES(HEDDLE_DETAIL_DEFINE_LIBM)

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE T rsqrt(T a) {
  return 1 / libm::sqrt(a);
}

}  // namespace heddle::detail::libm
