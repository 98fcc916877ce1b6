// What each operation does to one element. This text is also compiled at run time, as C++17 with no headers.
#pragma once

#include "heddle/detail/tensor_ops.hpp"

#ifdef HEDDLE_GENERATED
#define math  // NOLINT(readability-identifier-naming): the compiler's own functions are global
#else
#include <cmath>
#include <cstring>
#define HEDDLE_ELEMENT inline __attribute__((always_inline))
#ifdef SYCL_LANGUAGE_VERSION
#include <sycl/sycl.hpp>
namespace heddle::detail::element {
namespace math = sycl;
}
#else
namespace heddle::detail::element {
namespace math = std;
}
#endif
#endif

namespace heddle::detail::element {

using i8 = signed char;
using i16 = short;
using i32 = int;
using i64 = long long;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;
/// Only stored and converted. Arithmetic on it is done in f32.
struct f16 {
  u16 bits;
};

template <class A, class B>
inline constexpr bool same = false;
template <class A>
inline constexpr bool same<A, A> = true;
template <class T>
inline constexpr bool is_real = same<T, f32> || same<T, f64>;
template <class T>
inline constexpr bool has_sign = static_cast<T>(-1) < T{0};

/// The low bytes of one value as another, with zeros above them.
template <class To, class From>
HEDDLE_ELEMENT To reinterpret(From value) {
  To result{};
  memcpy(&result, &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return result;
}

template <class T>
HEDDLE_ELEMENT T infinity() {
  return static_cast<T>(reinterpret<f32>(0x7f800000U));
}

template <class T>
HEDDLE_ELEMENT bool is_nan(T a) {
  return a != a;  // NOLINT(misc-redundant-expression)
}

template <class T>
HEDDLE_ELEMENT bool is_negative([[maybe_unused]] T a) {
  if constexpr (has_sign<T>) {
    return a < 0;
  } else {
    return false;
  }
}

/// In a type whose arithmetic wraps round, and isn't promoted to one that doesn't.
template <class T>
HEDDLE_ELEMENT auto wrapping(T a) {
  if constexpr (is_real<T>) {
    return a;
  } else if constexpr (sizeof(T) == 8) {
    return static_cast<u64>(a);
  } else {
    return static_cast<u32>(a);  // NOLINT(bugprone-signed-char-misuse)
  }
}

template <class T>
HEDDLE_ELEMENT T magnitude(T a) {
  if constexpr (is_real<T>) {
    return math::fabs(a);
  } else {
    return is_negative(a) ? static_cast<T>(-wrapping(a)) : a;
  }
}

template <class T>
HEDDLE_ELEMENT T sign_of(T a) {
  return is_nan(a) ? a : static_cast<T>(static_cast<int>(a > 0) - static_cast<int>(is_negative(a)));
}

// A count that is negative, or not below the width, shifts every bit out.
template <class T>
HEDDLE_ELEMENT T shift_left(T a, T count) {
  return wrapping(count) < 8 * sizeof(T) ? static_cast<T>(wrapping(a) << wrapping(count)) : T(0);
}

template <class T>
HEDDLE_ELEMENT T shift_right(T a, T count) {
  return static_cast<T>(wrapping(count) < 8 * sizeof(T) ? a >> count : is_negative(a) ? T(-1) : T(0));
}

template <class T>
struct division {
  T quotient;
  T remainder;
};

/// Python's division: the remainder has the divisor's sign. An integer over zero gives zeros.
template <class T>
HEDDLE_ELEMENT division<T> floored(T a, T b) {
  if constexpr (is_real<T>) {
    const T left = math::fmod(a, b);
    if (b == 0) return {a / b, left};
    const bool wraps = left != 0 && (left < 0) != (b < 0);
    const T nearly_whole = (a - left) / b - static_cast<T>(wraps);
    const T below = math::floor(nearly_whole);
    const T whole = nearly_whole - below > T(0.5) ? below + 1 : below;
    return {whole == 0 ? math::copysign(T(0), a / b) : whole,
            left == 0 ? math::copysign(T(0), b) : left + (wraps ? b : T(0))};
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
HEDDLE_ELEMENT T power(T a, T b) {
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

template <class T>
HEDDLE_ELEMENT T log_of_sum(T a, T b) {
  const T gap = a == b ? T(0) : magnitude(a - b);  // Equal infinities have no difference.
  return (a < b ? b : a) + math::log1p(math::exp(-gap));
}

#if defined(HEDDLE_GENERATED) && defined(__CUDA_ARCH__)
// The instructions drop a NaN's sign.
HEDDLE_ELEMENT f32 widen(f16 half) {
  f32 value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half.bits));
  return reinterpret<f32>(reinterpret<u32>(value) | (half.bits & 0x8000U) << 16U);
}

HEDDLE_ELEMENT f16 narrow(f32 value) {
  f16 half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
  return {static_cast<u16>(half.bits | (reinterpret<u32>(value) >> 16U & 0x8000U))};
}
#else
HEDDLE_ELEMENT f32 widen(f16 half) {
  const u32 shifted = (half.bits & 0x7fffU) << 13U;
  // Scaling moves the exponent's bias, and normalises a subnormal.
  const u32 finite = reinterpret<u32>(reinterpret<f32>(shifted) * 0x1p112F);
  return reinterpret<f32>((shifted >= 0x0f800000U ? shifted | 0x7f800000U : finite) | (half.bits & 0x8000U)
                                                                                          << 16U);
}

HEDDLE_ELEMENT f16 narrow(f32 value) {
  const f32 size = magnitude(value);
  const u32 rebased = reinterpret<u32>(size) - (112U << 23U);
  const u32 normal = (rebased + 0xfffU + (rebased >> 13U & 1U)) >> 13U;
  // Beside one half, a float's last bit is worth a subnormal's.
  const u32 subnormal = reinterpret<u32>(size + 0.5F) - reinterpret<u32>(0.5F);
  const u32 finite = size < 0x1p-14F ? subnormal : normal;
  const u32 bits = size < 65520.0F ? finite : is_nan(size) ? 0x7e00U : 0x7c00U;
  return {static_cast<u16>(bits | (reinterpret<u32>(value) >> 16U & 0x8000U))};
}
#endif

/// Truncates, and sets the last bit if anything was lost. Rounding that to f16 is then as rounding once.
HEDDLE_ELEMENT f32 round_to_odd(f64 value) {
  const auto near = static_cast<f32>(value);
  if (near == value || is_nan(value)) return near;
  return reinterpret<f32>((reinterpret<u32>(near) - (magnitude(near) > magnitude(value) ? 1U : 0U)) | 1U);
}

/// A float that an integer type can't hold becomes its nearest value, and NaN becomes zero.
template <class To, class From>
HEDDLE_ELEMENT To convert(From a) {
  if constexpr (same<To, From>) {
    return a;
  } else if constexpr (same<From, f16>) {
    return convert<To>(widen(a));
  } else if constexpr (same<To, f16> && same<From, f64>) {
    return narrow(round_to_odd(a));
  } else if constexpr (same<To, f16>) {
    return narrow(static_cast<f32>(a));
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

template <class From>
HEDDLE_ELEMENT u8 truth(From a) {
  if constexpr (same<From, f16>) {
    return static_cast<u8>((a.bits & 0x7fffU) != 0);
  } else {
    return static_cast<u8>(a != 0);
  }
}

/// As the table of operations describes them.
enum class rule {
  real,
  libm,
  quotient,
  rounding,
  numeric,
  ordered,
  bits,
  test,
  comparison,
  choice,
  composed
};

// NOLINTBEGIN(modernize-avoid-c-style-cast): it takes a template's argument for a cast
/// Whether a program can have a step of this rule on elements of type `T`.
template <rule Rule, class T>
inline constexpr bool computes_in =
    !same<T, f16> && Rule != rule::composed &&
    (is_real<T> ? Rule != rule::bits : Rule >= rule::numeric && Rule != rule::test);
// NOLINTEND(modernize-avoid-c-style-cast)

/// `name##_step::on<T>(a, b, c)` for each operation. Operands that it doesn't have are ignored.
#define HEDDLE_ELEMENT_STEP(name, operands, its_rule, ...)                               \
  struct name##_step {                                                                   \
    static constexpr int arity = operands;                                               \
    static constexpr rule kind = rule::its_rule;                                         \
    template <class T, class First>                                                      \
    static HEDDLE_ELEMENT auto on(First a, [[maybe_unused]] T b, [[maybe_unused]] T c) { \
      if constexpr (kind == rule::test || kind == rule::comparison) {                    \
        return static_cast<u8>(__VA_ARGS__);                                             \
      } else {                                                                           \
        return static_cast<T>(__VA_ARGS__);                                              \
      }                                                                                  \
    }                                                                                    \
  };
HEDDLE_DETAIL_TENSOR_OPS(HEDDLE_ELEMENT_STEP)  // NOLINT(bugprone-branch-clone)
#undef HEDDLE_ELEMENT_STEP

}  // namespace heddle::detail::element
