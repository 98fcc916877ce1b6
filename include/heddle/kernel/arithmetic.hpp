// Arithmetic that has a result for any operands, where C++'s has none. Tensors and translated kernels share
// it.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/float16.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/math/names.hpp"
#include "heddle/kernel/traits.hpp"

#ifdef HEDDLE_DETAIL_SYCL
#include "heddle/launch/sycl/intrinsics.hpp"
#endif

namespace heddle::detail::element {

namespace math = portable;
#ifdef HEDDLE_DETAIL_SYCL
namespace ieee = sycl;
#else
namespace ieee = libm;
#endif

template <class T>
inline constexpr bool is_real = meta::is_same<T, float> || meta::is_same<T, double>;
/// These are only stored and converted. Arithmetic on them is done in `float`.
template <class T>
inline constexpr bool is_short_real = meta::is_one_of<T, float16, bfloat16>;
template <class T>
inline constexpr bool has_sign = static_cast<T>(-1) < T{0};

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE bool is_nan(T a) {
  return a != a;  // NOLINT(misc-redundant-expression)
}

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE bool is_negative([[maybe_unused]] T a) {
  if constexpr (has_sign<T>) {
    return a < 0;
  } else {
    return false;
  }
}

/// In a type whose arithmetic wraps round, and isn't promoted to one that doesn't.
template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE auto wrapping(T a) {
  if constexpr (is_real<T>) {
    return a;
  } else if constexpr (sizeof(T) == 8) {
    return static_cast<uint64_t>(a);
  } else {
    return static_cast<uint32_t>(a);  // NOLINT(bugprone-signed-char-misuse)
  }
}

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE T magnitude(T a) {
  if constexpr (is_real<T>) {
    return ieee::fabs(a);
  } else {
    return is_negative(a) ? static_cast<T>(-wrapping(a)) : a;
  }
}

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE T sign_of(T a) {
  return is_nan(a) ? a : static_cast<T>(static_cast<int>(a > 0) - static_cast<int>(is_negative(a)));
}

// A count that is negative, or not below the width, shifts every bit out.
template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE T shift_left(T a, T count) {
  return wrapping(count) < 8 * sizeof(T) ? static_cast<T>(wrapping(a) << wrapping(count)) : T(0);
}

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE T shift_right(T a, T count) {
  return static_cast<T>(wrapping(count) < 8 * sizeof(T) ? a >> count : is_negative(a) ? T(-1) : T(0));
}

template <class T>
struct division {
  T quotient;
  T remainder;
};

/// Python's division: the remainder has the divisor's sign. An integer over zero gives zeros.
template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE division<T> floored(T a, T b) {
  if constexpr (is_real<T>) {
    const T left = ieee::fmod(a, b);
    if (b == 0) return {a / b, left};
    const bool wraps = left != 0 && (left < 0) != (b < 0);
    const T nearly_whole = (a - left) / b - static_cast<T>(wraps);
    const T below = ieee::floor(nearly_whole);
    const T whole = nearly_whole - below > T(0.5) ? below + 1 : below;
    return {whole == 0 ? ieee::copysign(T(0), a / b) : whole,
            left == 0 ? ieee::copysign(T(0), b) : left + (wraps ? b : T(0))};
  } else {
    if (b == 0) return {0, 0};
    if (has_sign<T> && b == T(-1)) return {static_cast<T>(-wrapping(a)), 0};
    const auto left = static_cast<T>(a % b);
    const bool wraps = left != 0 && is_negative(left) != is_negative(b);
    return {static_cast<T>(a / b - static_cast<T>(wraps)), static_cast<T>(wraps ? left + b : left)};
  }
}

/// An integer's negative power has been refused already.
template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE T power(T a, T b) {
  if constexpr (is_real<T>) {
    return math::pow(a, b);
  } else {
    auto result = wrapping(T(1));
    auto factor = wrapping(a);
    for (auto left = wrapping(b); left != 0; left /= 2, factor *= factor) {
      if (left % 2 != 0) result *= factor;
    }
    return static_cast<T>(result);
  }
}

/// A float that an integer type can't hold becomes its nearest value, and NaN becomes zero.
template <class To, class From>
HEDDLE_FUNCTION HEDDLE_INLINE To convert(From a) {
  if constexpr (is_short_real<From> && !meta::is_same<To, From>) {
    return convert<To>(static_cast<float>(a));
  } else if constexpr (meta::is_same<To, From> || is_short_real<To>) {
    return a;
  } else if constexpr (is_real<From> && !is_real<To>) {
    constexpr auto most = static_cast<To>(~0ULL >> (64 - 8 * sizeof(To) + (has_sign<To> ? 1 : 0)));
    constexpr auto least = static_cast<To>(has_sign<To> ? ~most : 0);
    if (a >= static_cast<From>(most)) return most;
    if (a <= static_cast<From>(least)) return least;
    return is_nan(a) ? To(0) : static_cast<To>(a);
  } else {
    return static_cast<To>(a);  // NOLINT(bugprone-signed-char-misuse)
  }
}

}  // namespace heddle::detail::element
