// What each operation does to one element. Generated kernels include this text too, so it has no standard
// header.
#pragma once

#include "heddle/detail/tensor_ops.hpp"
#include "heddle/kernel/arithmetic.hpp"
#include "heddle/kernel/float16.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/math/names.hpp"
#include "heddle/kernel/traits.hpp"

#ifndef HEDDLE_DETAIL_RUN_TIME
#include <cstring>

#include "heddle/kernel/math.hpp"
#endif

#if defined(HEDDLE_DETAIL_RUN_TIME) && defined(HEDDLE_DETAIL_GPU_COMPILER)
#define HEDDLE_ELEMENT __device__ HEDDLE_INLINE
#else
#define HEDDLE_ELEMENT HEDDLE_INLINE
#endif

namespace heddle::detail::element {

using i64 = int64_t;
using u8 = uint8_t;
using u32 = uint32_t;
using u64 = uint64_t;
using f32 = float;
using f64 = double;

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
HEDDLE_ELEMENT T log_of_sum(T a, T b) {
  const T gap = a == b ? T(0) : magnitude(a - b);  // Equal infinities have no difference.
  return (a < b ? b : a) + math::log1p(math::exp(-gap));
}

template <class From>
HEDDLE_ELEMENT u8 truth(From a) {
  if constexpr (is_short_real<From>) {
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
inline constexpr bool computes_in =
    !is_short_real<T> && Rule != rule::composed && (is_real<T> ? Rule != rule::bits : takes_integers(Rule));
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
