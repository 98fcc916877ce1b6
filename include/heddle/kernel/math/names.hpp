// The lists of the maths functions, and which version of them a build gets.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/traits.hpp"

// clang-format off
/// X(name, arguments, the header in this folder that has it)
#define HEDDLE_DETAIL_PORTABLE_FUNCTIONS(X) \
  X(exp, 1, exponential) X(exp2, 1, exponential) X(expm1, 1, exponential) \
  X(log, 1, logarithm) X(log2, 1, logarithm) X(log10, 1, logarithm) X(log1p, 1, logarithm) \
  X(pow, 2, power) X(cbrt, 1, power) X(hypot, 2, power) X(rsqrt, 1, power) \
  X(sin, 1, trigonometric) X(cos, 1, trigonometric) X(tan, 1, trigonometric) \
  X(asin, 1, inverse_trigonometric) X(acos, 1, inverse_trigonometric) X(atan, 1, inverse_trigonometric) \
  X(atan2, 2, inverse_trigonometric) \
  X(sinh, 1, hyperbolic) X(cosh, 1, hyperbolic) X(tanh, 1, hyperbolic) \
  X(asinh, 1, hyperbolic) X(acosh, 1, hyperbolic) X(atanh, 1, hyperbolic) \
  X(erf, 1, error_function) X(erfc, 1, error_function) \
  X(fmin, 2, extremes) X(fmax, 2, extremes)

/// X(name, arguments), for those whose results IEEE 754 fixes, so that every device's own are the same.
#define HEDDLE_DETAIL_EXACT_FUNCTIONS(X) \
  X(sqrt, 1) X(fabs, 1) X(ceil, 1) X(floor, 1) X(trunc, 1) X(round, 1) X(rint, 1) X(nearbyint, 1) \
  X(copysign, 2) X(fdim, 2) X(fmod, 2) X(remainder, 2) X(nextafter, 2) X(fma, 3)
// clang-format on

#define HEDDLE_DETAIL_MATH HEDDLE_FUNCTION HEDDLE_INLINE

namespace heddle {
struct float16;
struct bfloat16;
}  // namespace heddle

namespace heddle::detail {

// Declared here, so that a source which is compiled at run time need include only those that it calls.
namespace portable {
#define HEDDLE_DETAIL_OF_1 T x
#define HEDDLE_DETAIL_OF_2 T, T
#define HEDDLE_DETAIL_DECLARE(name, arguments, header) \
  template <class T>                                   \
  HEDDLE_DETAIL_MATH T name(HEDDLE_DETAIL_OF_##arguments);
HEDDLE_DETAIL_PORTABLE_FUNCTIONS(HEDDLE_DETAIL_DECLARE)
#undef HEDDLE_DETAIL_DECLARE
#undef HEDDLE_DETAIL_OF_1
#undef HEDDLE_DETAIL_OF_2
}  // namespace portable

// Where a compiler may rearrange arithmetic, Heddle's own functions would be neither portable nor accurate.
#ifdef HEDDLE_DETAIL_FAST_MATH
namespace transcendental = libm;
#else
namespace transcendental = portable;
#endif

template <class T>
concept number_argument = meta::convertible_to<T, double>;

/// As in <cmath>, integers are computed as doubles.
template <class... T>
using real_for = meta::conditional<(meta::is_one_of<T, float, float16, bfloat16> && ...), float, double>;

}  // namespace heddle::detail
