// Powers and roots.
#pragma once

#include "heddle/kernel/math/arithmetic.hpp"
#include "heddle/kernel/math/coefficients.hpp"
#include "heddle/kernel/math/exponential.hpp"
#include "heddle/kernel/math/logarithm.hpp"

namespace heddle::detail::portable {

/// `magnitude`, which is `|x|^y` where both are finite and `x` isn't zero, made right for all arguments.
template <class T>
HEDDLE_DETAIL_MATH T with_pow_edges(T magnitude, T x, T y) {
  const T a = fabs(x);
  const bool is_extreme = any_of(a == 0, a == infinity<T>());
  T result = select(is_extreme, select((a == 0) == (y < 0), infinity<T>(), T{0}), magnitude);
  result = select(a == 1, T{1}, result);

  const T half = T{0.5} * y;
  const bool is_whole = libm::rint(y) == y;
  result = select(all_of(is_whole, libm::rint(half) != half), times_sign(result, x), result);
  result =
      nan_unless(all_of(any_of(is_whole, x >= 0, x == -infinity<T>()), is_number(x), is_number(y)), result);
  return select(any_of(x == 1, y == 0), T{1}, result);
}

template <class T>
HEDDLE_DETAIL_MATH T pow(T x, T y) {
  const two_parts<T> logarithm = long_log(fabs(x));
  const T high = product(y, logarithm.high);
  const T low = fma(y, logarithm.low, fma(y, logarithm.high, -high));
  const auto k = whole<T>::nearest(high, log2_e<T>);
  const T mantissa = 1 + small_expm1(without_doublings(two_parts<T>{high, low}, k.value));
  // A `y` that isn't finite gives a `k` that isn't.
  if (!may_be_unusual(all_of(is_positive_and_finite(x), fabs(k.value) < always_normal<T>)))
    return k.doubled(mantissa);
  return with_pow_edges(scaled(mantissa, k), x, y);
}

/// Triples the digits of an estimate of x^(-1/3), with no division.
template <class T>
HEDDLE_DETAIL_MATH T closer_inverse_cbrt(T x, T estimate) {
  const T miss = fma(x * estimate, -estimate * estimate, T{1});
  return fma(estimate * miss, fma(miss, T{2} / 9, T{1} / 3), estimate);
}

template <class T>
HEDDLE_DETAIL_MATH T cbrt(T x) {
  const T a = fabs(x);
  const factored<T> parts = factor(a);
  const auto third = whole<T>::nearest(parts.exponent.value, T{1} / 3);
  const T w = whole<T>::nearest(fma(third.value, T{-3}, parts.exponent.value)).doubled(parts.mantissa);

  T inverse = closer_inverse_cbrt(w, inverse_cbrt_guess(w));
  if constexpr (!is_float<T>) inverse = closer_inverse_cbrt(w, inverse);

  // Newton's step for the root itself, from an exact residual.
  const T guess = product(w, inverse * inverse);
  const T square = product(guess, guess);
  const T residual = fma(fma(guess, guess, -square), -guess, fma(square, -guess, w));
  const T y = third.doubled(fma(residual, inverse * inverse * (T{1} / 3), guess));
  return select(is_positive_and_finite(a), times_sign(y, x), nan_unless(is_number(x), x));
}

template <class T>
HEDDLE_DETAIL_MATH T hypot(T x, T y) {
  constexpr T large = by_type<T>(0x1p50, 0x1p450);
  constexpr T step = by_type<T>(0x1p100, 0x1p650);
  const bool is_x_longer = fabs(x) > fabs(y);
  const T longer = fabs(select(is_x_longer, x, y));
  const T shorter = fabs(select(is_x_longer, y, x));
  // The squares must neither overflow nor lose digits.
  const T scale = select(longer > large, 1 / step, select(longer < 1 / large, step, T{1}));
  const T a = longer * scale;
  const T b = shorter * scale;
  const T result = product(root(fma(a, a, b * b)), from_bits<T>(2 * bits_of_one<T> - to_bits(scale)));
  return select(any_of(longer == infinity<T>(), shorter == infinity<T>()), infinity<T>(),
                nan_unless(is_number(result), result));
}

template <class T>
HEDDLE_DETAIL_MATH T rsqrt(T x) {
  return nan_unless(x >= 0, quotient(T{1}, root(x)));
}

}  // namespace heddle::detail::portable
