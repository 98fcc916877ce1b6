// Loops over glibc's vector functions, built with -O3 -march=native -ffast-math.
#pragma once

#include <cstdint>

// clang-format off
/// X(function, its arguments)
#define BENCH_MATH_FUNCTIONS(X) X(exp, x) X(log, x) X(pow, x, y) X(tanh, x) X(erf, x) X(sin, x) X(cos, x)
// clang-format on

namespace bench::libmvec {

/// `Bits` is the width of vector that the compiler is told to prefer: 256 or 512.
#define BENCH_DECLARE(function, ...) \
  template <class T, int Bits>       \
  void function##_loop(std::int64_t n, const T* xs, const T* ys, T* results);
BENCH_MATH_FUNCTIONS(BENCH_DECLARE)
#undef BENCH_DECLARE

}  // namespace bench::libmvec
