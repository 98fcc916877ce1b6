// The names that every text has. It lies in `heddle::text` with them, so that its functions overload these
// and don't hide them.
#pragma once

#include "heddle/kernel/check.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/float16.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/math/names.hpp"
#include "heddle/kernel/traits.hpp"

#undef INFINITY
#undef NAN
#undef M_PI
#define INFINITY ::heddle::detail::float_from(0x7f800000U)
#define NAN ::heddle::detail::float_from(0x7fc00000U)
#define M_PI 3.14159265358979323846

#ifndef HEDDLE_DETAIL_GPU_PASS
extern "C" int printf(const char* format, ...);
#endif

namespace heddle {

using uintptr_t = uint64_t;
using ptrdiff_t = int64_t;
using half = float16;

// These aren't macros, and lie outside `text`, so that a text may define its own.
// NOLINTBEGIN(readability-identifier-naming)
#ifndef INT_MAX
inline constexpr int INT_MAX = 0x7fffffff;
inline constexpr int INT_MIN = -INT_MAX - 1;
#endif
#ifndef FLT_MAX
inline constexpr float FLT_MAX = 0x1.fffffep127F;
inline constexpr float FLT_EPSILON = 0x1p-23F;
inline constexpr double DBL_MAX = 0x1.fffffffffffffp1023;
inline constexpr double DBL_EPSILON = 0x1p-52;
#endif
// NOLINTEND(readability-identifier-naming)

template <class T>
void swap(T& a, T& b) noexcept {
  const T first = a;
  a = b;
  b = first;
}

namespace text {

template <class To, class From>
To bit_cast(From from) {
  return __builtin_bit_cast(To, from);
}

// A source defines only the functions that its text mentions.
#define HEDDLE_DETAIL_TEXT_FUNCTION(from, name)                           \
  template <detail::number_argument... A>                                 \
  HEDDLE_INLINE auto name(A... a) {                                       \
    return detail::from::name(static_cast<detail::real_for<A...>>(a)...); \
  }                                                                       \
  template <detail::number_argument... A>                                 \
  HEDDLE_INLINE float name##f(A... a) {                                   \
    return detail::from::name(static_cast<float>(a)...);                  \
  }

template <detail::number_argument A>
auto ldexp(A a, int power) {
  return detail::libm::ldexp(static_cast<detail::real_for<A>>(a), power);
}
template <class = void>
float ldexpf(float a, int power) {
  return text::ldexp(a, power);
}

template <detail::number_argument A, class R = detail::real_for<A>>
bool isnan(A a) {
  return R(a) != R(a);
}
template <detail::number_argument A, class R = detail::real_for<A>>
bool isinf(A a) {
  return detail::libm::fabs(R(a)) == INFINITY;
}
template <detail::number_argument A, class R = detail::real_for<A>>
bool isfinite(A a) {
  return detail::libm::fabs(R(a)) < INFINITY;
}
template <detail::number_argument A, class R = detail::real_for<A>>
bool signbit(A a) {
  return detail::libm::copysign(R(1), R(a)) < 0;
}

template <detail::number_argument A>
auto abs(A a) {
  if constexpr (detail::meta::is_floating_point<decltype(+a)>) {
    return detail::libm::fabs(+a);
  } else {
    return a < 0 ? -a : +a;
  }
}
template <detail::number_argument A, detail::number_argument B>
constexpr auto min(A a, B b) {
  return b < a ? +b : +a;
}
template <detail::number_argument A, detail::number_argument B>
constexpr auto max(A a, B b) {
  return a < b ? +b : +a;
}
template <detail::number_argument A, detail::number_argument B, detail::number_argument C>
constexpr auto clamp(A a, B low, C high) {
  return a < low ? +low : high < a ? +high : +a;
}

}  // namespace text

namespace std {
using namespace text;  // NOLINT(google-build-using-namespace)
using detail::memory_order;
using heddle::float16;
using heddle::half;
using heddle::index_t;
using heddle::int16_t;
using heddle::int32_t;
using heddle::int64_t;
using heddle::int8_t;
using heddle::ptrdiff_t;
using heddle::size_t;
using heddle::swap;
using heddle::uint16_t;
using heddle::uint32_t;
using heddle::uint64_t;
using heddle::uint8_t;
using heddle::uintptr_t;
inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;
}  // namespace std
}  // namespace heddle

namespace hd = heddle;
