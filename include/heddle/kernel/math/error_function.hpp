// The error function and its complement.
#pragma once

#include "heddle/kernel/math/arithmetic.hpp"
#include "heddle/kernel/math/coefficients.hpp"
#include "heddle/kernel/math/exponential.hpp"

namespace heddle::detail::portable {

/// `1 - exp(-t)`, where `t` is a polynomial, so that one formula serves every argument.
template <class T>
HEDDLE_DETAIL_MATH T erf(T x) {
  const T a = at_most(fabs(x), T{is_float<T> ? 4 : 6});
  const T tail = erf_tail(a);
  const auto k = whole<T>::nearest(fma(a, tail, a), -log2_e<T>);
  const T r = fma(a, -tail, fma(k.value, -ln2<T>, -a));
  const T power = k.doubled(T{1});
  const T y = fma(power, -fma(r * r, expm1_tail(r), r), 1 - power);
  return nan_unless(is_number(x), times_sign(y, x));
}

template <class T>
HEDDLE_DETAIL_MATH T erfc(T x) {
  constexpr T rounds_to_zero = by_type<T>(10.1, 27.3);
  const T a = at_most(fabs(x), rounds_to_zero);
  const T square = product(a, a);
  const auto k = whole<T>::nearest(square, -log2_e<T>);
  const T bell = small_expm1(without_doublings(two_parts<T>{-square, fma(a, -a, square)}, k.value));
  const T u = quotient(a, a + 3);
  const T rest = product(u, erfc_tail(u - T{0.5}));
  // (1 + bell) (1 + rest) / (1 + 2 a), with one rounding of the numerator and the quotient together.
  const T above_one = bell + fma(bell, rest, rest);
  const T divisor = fma(a, T{2}, T{1});
  const T inverse = quotient(T{1}, divisor);
  const T guess = fma(above_one, inverse, inverse);
  const T residual = fma(guess, -fma(a, T{2}, 1 - divisor), fma(guess, -divisor, T{1}) + above_one);
  const T y = scaled(fma(residual, inverse, guess), k);
  return nan_unless(is_number(x), select(x < 0, 2 - y, y));
}

}  // namespace heddle::detail::portable
