// What each operation does to one element. Generated kernels include this text too, so it has no standard
// header.
#pragma once

#include "heddle/detail/tensor_ops.hpp"
#include "heddle/kernel/float16.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/math/names.hpp"
#include "heddle/kernel/traits.hpp"

#ifdef HEDDLE_DETAIL_RUN_TIME
#define HEDDLE_ELEMENT __device__ HEDDLE_INLINE
#else
#include <cstring>

#include "heddle/kernel/math.hpp"
#define HEDDLE_ELEMENT HEDDLE_INLINE
#endif
#ifdef SYCL_LANGUAGE_VERSION
#include <sycl/sycl.hpp>
#endif

namespace heddle::detail::element {

namespace math = portable;
#ifdef SYCL_LANGUAGE_VERSION
namespace ieee = sycl;
#else
namespace ieee = libm;
#endif

using i64 = int64_t;
using u8 = uint8_t;
using u32 = uint32_t;
using u64 = uint64_t;
using f32 = float;
using f64 = double;
/// Only stored and converted. Arithmetic on it is done in f32.
using f16 = float16;

template <class T>
inline constexpr bool is_real = meta::is_same<T, f32> || meta::is_same<T, f64>;
template <class T>
inline constexpr bool has_sign = static_cast<T>(-1) < T{0};

/// The low bytes of one value as another, with zeros above them.
template <class To, class From>
HEDDLE_ELEMENT To reinterpret(From value) {
  To result{};
  memcpy(static_cast<void*>(&result), &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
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
    return ieee::fabs(a);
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

/// A float that an integer type can't hold becomes its nearest value, and NaN becomes zero.
template <class To, class From>
HEDDLE_ELEMENT To convert(From a) {
  if constexpr (meta::is_same<To, From> || meta::is_same<To, f16>) {
    return a;
  } else if constexpr (meta::is_same<From, f16>) {
    return convert<To>(static_cast<f32>(a));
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
  if constexpr (meta::is_same<From, f16>) {
    return static_cast<u8>((a.bits & 0x7fffU) != 0);
  } else {
    return static_cast<u8>(a != 0);
  }
}

/// As the table of operations describes them.
enum class rule {
  real,
  costly,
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

HEDDLE_ELEMENT constexpr bool takes_integers(rule of) {
  return of == rule::numeric || of == rule::ordered || of == rule::bits || of == rule::comparison ||
         of == rule::choice;
}

// NOLINTBEGIN(modernize-avoid-c-style-cast): it takes a template's argument for a cast
/// Whether a program can have a step of this rule on elements of type `T`.
template <rule Rule, class T>
inline constexpr bool computes_in = !meta::is_same<T, f16> && Rule != rule::composed &&
                                    (is_real<T> ? Rule != rule::bits : takes_integers(Rule));
// NOLINTEND(modernize-avoid-c-style-cast)

/// `name##_step::on<T>(a, b, c)` for each operation. Operands that it doesn't have are ignored.
#define HEDDLE_ELEMENT_STEP(name, number, operands, its_rule, summary, ...)              \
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
