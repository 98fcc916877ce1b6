// The definitions of `mend_angle` and its vector forms, under the names of x86-64's vector ABI. The core
// includes this once, and so does a text that needs it.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/math/trigonometric.hpp"

#ifdef HEDDLE_DETAIL_MENDS_ANGLES

namespace heddle::detail::portable {

template <class T, int Lanes>
using vector_of [[gnu::vector_size(Lanes * sizeof(T))]] = T;

template <class T>
[[gnu::noinline]] void mend_each(T* y, const T* x, int count, T which) {
  for (int k = 0; k < count; ++k) {
    if (!(fabs(x[k]) < huge_angle<T>)) y[k] = of_huge_angle(static_cast<circular>(to_bits(which)), x[k]);
  }
}

#define HEDDLE_DETAIL_MANGLED(code) "_ZN6heddle6detail8portable10mend_angleE" #code #code #code

// Under its own name, g++ would write the vector forms itself, and they would take each lane in turn.
#define HEDDLE_DETAIL_MEND_ONE(T, code)                                      \
  HEDDLE_API T mend_one(T y, T x, T which) asm(HEDDLE_DETAIL_MANGLED(code)); \
  T mend_one(T y, T x, T which) {                                            \
    if (fabs(x) < huge_angle<T>) return y;                                   \
    return of_huge_angle(static_cast<circular>(to_bits(which)), x);          \
  }

// A masked form has one more argument, which the same code can ignore.
#define HEDDLE_DETAIL_MEND_VECTOR(T, V, code, isa, lanes, feature, any)                                \
  HEDDLE_API __attribute__((target(feature))) V mend_##isa(                                            \
      V y, V x, V which) asm("_ZGV" #isa "N" #lanes "vvv_" HEDDLE_DETAIL_MANGLED(code));               \
  HEDDLE_API __attribute__((alias("_ZGV" #isa "N" #lanes "vvv_" HEDDLE_DETAIL_MANGLED(code)))) V       \
  mend_masked_##isa(V y, V x, V which) asm("_ZGV" #isa "M" #lanes "vvv_" HEDDLE_DETAIL_MANGLED(code)); \
  [[gnu::noinline, gnu::target(feature)]] static V mend_lanes_##isa(V y, V x, V which) {               \
    mend_each(reinterpret_cast<T*>(&y), reinterpret_cast<const T*>(&x), lanes, which[0]);              \
    return y;                                                                                          \
  }                                                                                                    \
  __attribute__((target(feature))) V mend_##isa(V y, V x, V which) {                                   \
    const auto is_huge = ~((x < huge_angle<T>)&(x > -huge_angle<T>));                                  \
    return (any) != 0 ? mend_lanes_##isa(y, x, which) : y;                                             \
  }

#define HEDDLE_DETAIL_MEND_VECTORS(isa, floats, doubles, feature, ...)                   \
  using floats_##isa = vector_of<float, floats>;                                         \
  using doubles_##isa = vector_of<double, doubles>;                                      \
  HEDDLE_DETAIL_MEND_VECTOR(float, floats_##isa, f, isa, floats, feature, (__VA_ARGS__)) \
  HEDDLE_DETAIL_MEND_VECTOR(double, doubles_##isa, d, isa, doubles, feature, (__VA_ARGS__))

HEDDLE_DETAIL_MEND_ONE(float, f)
HEDDLE_DETAIL_MEND_ONE(double, d)
HEDDLE_DETAIL_MEND_VECTORS(b, 4, 2, "sse2", __builtin_ia32_movmskps(floats_b(is_huge)))
#ifndef HEDDLE_DETAIL_RUN_TIME
HEDDLE_DETAIL_MEND_VECTORS(c, 8, 4, "avx", __builtin_ia32_movmskps256(floats_c(is_huge)))
#endif
#if !defined(HEDDLE_DETAIL_RUN_TIME) || defined(__AVX2__)
HEDDLE_DETAIL_MEND_VECTORS(d, 8, 4, "avx2", __builtin_ia32_movmskps256(floats_d(is_huge)))
#endif
#if !defined(HEDDLE_DETAIL_RUN_TIME) || defined(__AVX512F__)
using words_e = vector_of<int, 16>;
HEDDLE_DETAIL_MEND_VECTORS(e, 16, 8, "avx512f",
                           __builtin_ia32_ptestmd512(words_e(is_huge), words_e(is_huge), 0xffff))
#endif

}  // namespace heddle::detail::portable

#endif
