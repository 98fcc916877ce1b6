// The one table of element-wise operations. After a change, run scripts/generate-bindings.
//
// X(name, number, operands, rule for types, summary, the result for elements a, b and c of type T)
//
// The numbers never change. The rules are:
//
//   real       Computes in a float type. Integers become the least that holds them.
//   costly     The same, through `heddle::math`.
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
  X(abs, 0, 1, ordered, "The absolute value.", magnitude(a)) \
  X(acos, 1, 1, costly, "The inverse cosine.", math::acos(a)) \
  X(acosh, 2, 1, costly, "The inverse hyperbolic cosine.", math::acosh(a)) \
  X(asin, 3, 1, costly, "The inverse sine.", math::asin(a)) \
  X(asinh, 4, 1, costly, "The inverse hyperbolic sine.", math::asinh(a)) \
  X(atan, 5, 1, costly, "The inverse tangent.", math::atan(a)) \
  X(atanh, 6, 1, costly, "The inverse hyperbolic tangent.", math::atanh(a)) \
  X(bitwise_invert, 7, 1, bits, "Every bit flipped.", ~a) \
  X(cbrt, 8, 1, costly, "The cube root.", math::cbrt(a)) \
  X(ceil, 9, 1, rounding, "Rounds up to a whole number.", ieee::ceil(a)) \
  X(cos, 10, 1, costly, "The cosine, of radians.", math::cos(a)) \
  X(cosh, 11, 1, costly, "The hyperbolic cosine.", math::cosh(a)) \
  X(erf, 12, 1, costly, "The error function.", math::erf(a)) \
  X(exp, 13, 1, costly, "e to the power of x.", math::exp(a)) \
  X(exp2, 14, 1, costly, "2 to the power of x.", math::exp2(a)) \
  X(expm1, 15, 1, costly, "`exp(x) - 1`, accurate near zero.", math::expm1(a)) \
  X(floor, 16, 1, rounding, "Rounds down to a whole number.", ieee::floor(a)) \
  X(isfinite, 17, 1, test, "Whether x is neither infinite nor NaN.", magnitude(a) < infinity<T>()) \
  X(isinf, 18, 1, test, "Whether x is infinite.", magnitude(a) == infinity<T>()) \
  X(isnan, 19, 1, test, "Whether x is NaN.", is_nan(a)) \
  X(log, 20, 1, costly, "The natural logarithm.", math::log(a)) \
  X(log10, 21, 1, costly, "The logarithm to base 10.", math::log10(a)) \
  X(log1p, 22, 1, costly, "`log(1 + x)`, accurate near zero.", math::log1p(a)) \
  X(log2, 23, 1, costly, "The logarithm to base 2.", math::log2(a)) \
  X(logical_not, 24, 1, composed, "Whether x is zero.", a) \
  X(negative, 25, 1, numeric, "`-x`.", -wrapping(a)) \
  X(positive, 26, 1, composed, "`+x`: the same values, in a new tensor.", a) \
  X(reciprocal, 27, 1, quotient, "`1 / x`. Of an integer, it is a float64.", 1 / a) \
  X(round, 28, 1, rounding, "Rounds to the nearest whole number, and halves to the even one.", \
    ieee::rint(a)) \
  X(sign, 29, 1, numeric, "-1, 0 or 1, or NaN for NaN.", sign_of(a)) \
  X(signbit, 30, 1, test, "Whether the sign bit is set, as it is in -0.0.", ieee::copysign(T(1), a) < 0) \
  X(sin, 31, 1, costly, "The sine, of radians.", math::sin(a)) \
  X(sinh, 32, 1, costly, "The hyperbolic sine.", math::sinh(a)) \
  X(sqrt, 33, 1, real, "The square root.", ieee::sqrt(a)) \
  X(square, 34, 1, composed, "`x * x`.", a) \
  X(tan, 35, 1, costly, "The tangent, of radians.", math::tan(a)) \
  X(tanh, 36, 1, costly, "The hyperbolic tangent.", math::tanh(a)) \
  X(trunc, 37, 1, rounding, "Rounds towards zero.", ieee::trunc(a)) \
  X(add, 38, 2, numeric, "`x1 + x2`.", wrapping(a) + wrapping(b)) \
  X(atan2, 39, 2, costly, "The angle of the point (x2, x1), from -pi to pi.", math::atan2(a, b)) \
  X(bitwise_and, 40, 2, bits, "`x1 & x2`.", a & b) \
  X(bitwise_left_shift, 41, 2, bits, "`x1 << x2`.", shift_left(a, b)) \
  X(bitwise_or, 42, 2, bits, "`x1 | x2`.", a | b) \
  X(bitwise_right_shift, 43, 2, bits, "`x1 >> x2`, which keeps the sign.", shift_right(a, b)) \
  X(bitwise_xor, 44, 2, bits, "`x1 ^ x2`.", a ^ b) \
  X(copysign, 45, 2, real, "The magnitude of x1 with the sign of x2.", ieee::copysign(a, b)) \
  X(divide, 46, 2, quotient, "`x1 / x2`, which is always a float.", a / b) \
  X(equal, 47, 2, comparison, "`x1 == x2`.", a == b) \
  X(floor_divide, 48, 2, numeric, "The quotient, rounded down.", floored(a, b).quotient) \
  X(greater, 49, 2, composed, "`x1 > x2`.", a) \
  X(greater_equal, 50, 2, composed, "`x1 >= x2`.", a) \
  X(hypot, 51, 2, costly, "The root of the sum of the squares, without overflow on the way.", \
    math::hypot(a, b)) \
  X(less, 52, 2, comparison, "`x1 < x2`.", a < b) \
  X(less_equal, 53, 2, comparison, "`x1 <= x2`.", a <= b) \
  X(logaddexp, 54, 2, costly, "`log(exp(x1) + exp(x2))`, without overflow on the way.", log_of_sum(a, b)) \
  X(logical_and, 55, 2, composed, "Whether neither is zero.", a) \
  X(logical_or, 56, 2, composed, "Whether either isn't zero.", a) \
  X(logical_xor, 57, 2, composed, "Whether exactly one is zero.", a) \
  X(maximum, 58, 2, ordered, "The greater of the two, or NaN if either is.", a < b || is_nan(b) ? b : a) \
  X(minimum, 59, 2, ordered, "The lesser of the two, or NaN if either is.", b < a || is_nan(b) ? b : a) \
  X(multiply, 60, 2, numeric, "`x1 * x2`.", wrapping(a) * wrapping(b)) \
  X(not_equal, 61, 2, comparison, "`x1 != x2`.", a != b) \
  X(pow, 62, 2, numeric, "`x1` to the power of `x2`.", power(a, b)) \
  X(remainder, 63, 2, numeric, "The remainder of a division, which has the sign of `x2`.", \
    floored(a, b).remainder) \
  X(subtract, 64, 2, numeric, "`x1 - x2`.", wrapping(a) - wrapping(b)) \
  X(clip, 65, 3, composed, "Each element, held between two bounds.", a) \
  X(where, 66, 3, choice, "The second operand where the first holds, and the third elsewhere.", \
    a != 0 ? b : c) \
  X(conj, 67, 1, composed, "The complex conjugate. A real number is its own.", a) \
  X(imag, 68, 1, composed, "The imaginary part: a view of a complex tensor, and zeros for any other.", a) \
  X(real, 69, 1, composed, "The real part: a view of a complex tensor, and a copy of any other.", a) \
  X(nextafter, 70, 2, composed, "The float that follows x1 in the direction of x2.", a)
// clang-format on
