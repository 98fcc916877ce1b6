// Maths functions that have the same bits on every device.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/math/complex.hpp"
#include "heddle/kernel/math/error_function.hpp"
#include "heddle/kernel/math/exponential.hpp"
#include "heddle/kernel/math/extremes.hpp"
#include "heddle/kernel/math/hyperbolic.hpp"
#include "heddle/kernel/math/inverse_trigonometric.hpp"
#include "heddle/kernel/math/logarithm.hpp"
#include "heddle/kernel/math/names.hpp"
#include "heddle/kernel/math/power.hpp"
#include "heddle/kernel/math/trigonometric.hpp"

namespace heddle::math {
inline namespace HEDDLE_DETAIL_ROUNDING {

// The plain overloads make `using namespace heddle::math` ambiguous with the C library's `exp`, which would
// otherwise win silently. A text has no such rival, and would only pay for compiling them all.
#ifdef HEDDLE_DETAIL_RUN_TIME
#define HEDDLE_DETAIL_PLAIN(from, name, count)
#else
#define HEDDLE_DETAIL_PLAIN_1(from, name, T) \
  HEDDLE_DETAIL_MATH T name(T a) { return detail::from::name(a); }
#define HEDDLE_DETAIL_PLAIN_2(from, name, T) \
  HEDDLE_DETAIL_MATH T name(T a, T b) { return detail::from::name(a, b); }
#define HEDDLE_DETAIL_PLAIN_3(from, name, T) \
  HEDDLE_DETAIL_MATH T name(T a, T b, T c) { return detail::from::name(a, b, c); }
#define HEDDLE_DETAIL_PLAIN(from, name, count) \
  HEDDLE_DETAIL_PLAIN_##count(from, name, float) HEDDLE_DETAIL_PLAIN_##count(from, name, double)
#endif

#define HEDDLE_DETAIL_DEFINE(from, name, count)                           \
  template <detail::number_argument... A>                                 \
    requires(sizeof...(A) == (count))                                     \
  HEDDLE_DETAIL_MATH detail::real_for<A...> name(A... a) {                \
    static_assert((detail::is_same_on_every_device<A>() && ...));         \
    return detail::from::name(static_cast<detail::real_for<A...>>(a)...); \
  }                                                                       \
  HEDDLE_DETAIL_PLAIN(from, name, count)

#define HEDDLE_DETAIL_DEFINE_PORTABLE(name, count, header) HEDDLE_DETAIL_DEFINE(transcendental, name, count)
#define HEDDLE_DETAIL_DEFINE_EXACT(name, count) HEDDLE_DETAIL_DEFINE(libm, name, count)
HEDDLE_DETAIL_PORTABLE_FUNCTIONS(HEDDLE_DETAIL_DEFINE_PORTABLE)
HEDDLE_DETAIL_EXACT_FUNCTIONS(HEDDLE_DETAIL_DEFINE_EXACT)

/// Of an integer, it is an integer.
template <detail::number_argument A>
HEDDLE_DETAIL_MATH auto abs(A a) {
  if constexpr (detail::meta::is_integral<A>) {
    return a > 0 ? +a : -a;
  } else {
    return fabs(a);
  }
}

}  // namespace HEDDLE_DETAIL_ROUNDING
}  // namespace heddle::math
