// The one table of element-wise operations. The order is that of heddle.h, and so never changes.
//
// X(name, operands, rule for types, the result for elements a, b and c of type T)
//
//   real       Computes in a float type. Integers become the least that holds them.
//   libm       The same, through the maths library.
//   quotient   The same, but integers become float64.
//   rounding   Leaves integers as they are.
//   numeric    Computes in the promoted type. Two bools become int8, unless the operation says otherwise.
//   ordered    Computes in the promoted type, which may be bool.
//   bits       The same, and refuses floats.
//   test       A float's class, as a bool.
//   comparison Compares in the promoted type.
//   choice     The first operand is a bool, and the others are promoted.
//   composed   Is built from other operations.
#pragma once

// clang-format off
#define HEDDLE_DETAIL_TENSOR_OPS(X) \
  X(abs, 1, ordered, magnitude(a)) \
  X(acos, 1, libm, math::acos(a)) \
  X(acosh, 1, libm, math::acosh(a)) \
  X(asin, 1, libm, math::asin(a)) \
  X(asinh, 1, libm, math::asinh(a)) \
  X(atan, 1, libm, math::atan(a)) \
  X(atanh, 1, libm, math::atanh(a)) \
  X(bitwise_invert, 1, bits, ~a) \
  X(cbrt, 1, libm, math::cbrt(a)) \
  X(ceil, 1, rounding, math::ceil(a)) \
  X(cos, 1, libm, math::cos(a)) \
  X(cosh, 1, libm, math::cosh(a)) \
  X(erf, 1, libm, math::erf(a)) \
  X(exp, 1, libm, math::exp(a)) \
  X(exp2, 1, libm, math::exp2(a)) \
  X(expm1, 1, libm, math::expm1(a)) \
  X(floor, 1, rounding, math::floor(a)) \
  X(isfinite, 1, test, magnitude(a) < infinity<T>()) \
  X(isinf, 1, test, magnitude(a) == infinity<T>()) \
  X(isnan, 1, test, is_nan(a)) \
  X(log, 1, libm, math::log(a)) \
  X(log10, 1, libm, math::log10(a)) \
  X(log1p, 1, libm, math::log1p(a)) \
  X(log2, 1, libm, math::log2(a)) \
  X(logical_not, 1, composed, a) \
  X(negative, 1, numeric, -wrapping(a)) \
  X(positive, 1, composed, a) \
  X(reciprocal, 1, quotient, 1 / a) \
  X(round, 1, rounding, math::rint(a)) \
  X(sign, 1, numeric, sign_of(a)) \
  X(signbit, 1, test, math::copysign(T(1), a) < 0) \
  X(sin, 1, libm, math::sin(a)) \
  X(sinh, 1, libm, math::sinh(a)) \
  X(sqrt, 1, real, math::sqrt(a)) \
  X(square, 1, composed, a) \
  X(tan, 1, libm, math::tan(a)) \
  X(tanh, 1, libm, math::tanh(a)) \
  X(trunc, 1, rounding, math::trunc(a)) \
  X(add, 2, numeric, wrapping(a) + wrapping(b)) \
  X(atan2, 2, libm, math::atan2(a, b)) \
  X(bitwise_and, 2, bits, a & b) \
  X(bitwise_left_shift, 2, bits, shift_left(a, b)) \
  X(bitwise_or, 2, bits, a | b) \
  X(bitwise_right_shift, 2, bits, shift_right(a, b)) \
  X(bitwise_xor, 2, bits, a ^ b) \
  X(copysign, 2, real, math::copysign(a, b)) \
  X(divide, 2, quotient, a / b) \
  X(equal, 2, comparison, a == b) \
  X(floor_divide, 2, numeric, floored(a, b).quotient) \
  X(greater, 2, composed, a) \
  X(greater_equal, 2, composed, a) \
  X(hypot, 2, libm, math::hypot(a, b)) \
  X(less, 2, comparison, a < b) \
  X(less_equal, 2, comparison, a <= b) \
  X(logaddexp, 2, libm, log_of_sum(a, b)) \
  X(logical_and, 2, composed, a) \
  X(logical_or, 2, composed, a) \
  X(logical_xor, 2, composed, a) \
  X(maximum, 2, ordered, a < b || is_nan(b) ? b : a) \
  X(minimum, 2, ordered, b < a || is_nan(b) ? b : a) \
  X(multiply, 2, numeric, wrapping(a) * wrapping(b)) \
  X(not_equal, 2, comparison, a != b) \
  X(pow, 2, numeric, power(a, b)) \
  X(remainder, 2, numeric, floored(a, b).remainder) \
  X(subtract, 2, numeric, wrapping(a) - wrapping(b)) \
  X(clip, 3, composed, a) \
  X(where, 3, choice, a != 0 ? b : c)
// clang-format on
