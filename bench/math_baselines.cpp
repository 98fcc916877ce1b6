#include "math_baselines.hpp"

#include <cmath>

namespace bench::libmvec {

#if defined(__x86_64__) && !defined(__clang__)
#define BENCH_PREFER(bits) [[gnu::target("prefer-vector-width=" #bits)]]
#else
#define BENCH_PREFER(bits)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type
#define BENCH_LOOP(function, T, bits, ...)                                              \
  template <>                                                                           \
  BENCH_PREFER(bits)                                                                    \
  void function##_loop<T, bits>(std::int64_t n, const T* xs, const T* ys, T* results) { \
    for (std::int64_t i = 0; i < n; ++i) {                                              \
      [[maybe_unused]] const T x = xs[i];                                               \
      [[maybe_unused]] const T y = ys[i];                                               \
      results[i] = std::function(__VA_ARGS__);                                          \
    }                                                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define BENCH_LOOPS(function, ...)               \
  BENCH_LOOP(function, float, 256, __VA_ARGS__)  \
  BENCH_LOOP(function, float, 512, __VA_ARGS__)  \
  BENCH_LOOP(function, double, 256, __VA_ARGS__) \
  BENCH_LOOP(function, double, 512, __VA_ARGS__)
BENCH_MATH_FUNCTIONS(BENCH_LOOPS)

}  // namespace bench::libmvec
