// The hyperbolic functions and their inverses.
#pragma once

#include "heddle/kernel/math/arithmetic.hpp"
#include "heddle/kernel/math/coefficients.hpp"
#include "heddle/kernel/math/exponential.hpp"
#include "heddle/kernel/math/logarithm.hpp"

namespace heddle::detail::portable {

/// `sinh(a)` or `cosh(a)` for `a` of zero or more, from the same functions of `k ln 2` and of what is left.
template <bool IsSinh, class T>
HEDDLE_DETAIL_MATH T sinh_or_cosh(T a) {
  const auto k = whole<T>::nearest(a, log2_e<T>);
  const T r = without_doublings(a, k.value);
  const T z = r * r;
  // Half the result is found first, since 2^k may overflow where the result doesn't.
  const T rising = k.doubled(T{0.25});
  const T falling = select(a < 40, k.halved(T{0.25}), T{0});
  const T same = IsSinh ? rising - falling : rising + falling;
  const T other = IsSinh ? rising + falling : rising - falling;
  const T small = fma(other, r * z * sinh_tail(z), same * (z * cosh_tail(z)));
  const T y = product(same + fma(other, r, small), T{2});
  return select(k.value > T{bias<T> + 2}, infinity<T>(), y);
}

template <class T>
HEDDLE_DETAIL_MATH T sinh(T x) {
  const T a = fabs(x);
  return select(a < negligible<T>, x, nan_unless(is_number(x), times_sign(sinh_or_cosh<true>(a), x)));
}

template <class T>
HEDDLE_DETAIL_MATH T cosh(T x) {
  return nan_unless(is_number(x), sinh_or_cosh<false>(fabs(x)));
}

/// The addition formula, for `k ln 2 / 2` and a remainder that is positive, so that nothing cancels.
template <class T>
HEDDLE_DETAIL_MATH T tanh(T x) {
  const T a = at_most(fabs(x), T{20});
  const auto k = whole<T>::nearest(a - T{0.17328F}, 2 * log2_e<T>);
  const T r = fma(k.value, T{-0.5} * ln2<T>, a);
  const T z = r * r;
  const T t = fma(r * z, tanh_tail(z), r);
  const T power = k.doubled(T{1});
  const T denominator = fma(power - 1, t, power + 1);
  // Near 1, the distance from 1 is more accurate. Every float has been seen to keep its bound without that.
  const bool is_near_one = !is_float<T> && k.value > 1;
  const T ratio =
      moderate_quotient(select(is_near_one, fma(t, T{2}, T{-2}), fma(power + 1, t, power - 1)), denominator);
  const T y = select(is_near_one, 1 + ratio, ratio);
  return nan_unless(is_number(x), times_sign(y, x));
}

/// From here on, `x + sqrt(x^2 + 1)` and `x + sqrt(x^2 - 1)` round to `2 x`.
template <class T>
inline constexpr T far_from_one = by_type<T>(0x1p13, 0x1p28);

/// `a + b`, and what rounding took from it.
template <class T>
HEDDLE_DETAIL_MATH two_parts<T> exact_sum(T a, T b) {
  const T high = sum(a, b);
  const T taken = high - a;
  return {high, (a - (high - taken)) + (b - taken)};
}

/// `log(1 + near)`, or for a large `x`, `log(2 x)`.
template <class T>
HEDDLE_DETAIL_MATH T area(T x, two_parts<T> near) {
  const bool is_far = x > far_from_one<T>;
  const T y = finite_log1p<T>({select(is_far, sum(x, T{-1}), near.high), select(is_far, T{0}, near.low)},
                              select(is_far, T{1}, T{0}));
  return select(x < infinity<T>(), y, x);
}

template <class T>
HEDDLE_DETAIL_MATH T asinh(T x) {
  const T a = fabs(x);
  const T y = area(a, exact_sum(a, quotient(a * a, 1 + root(fma(a, a, T{1})))));
  return nan_unless(is_number(x), times_sign(y, x));
}

template <class T>
HEDDLE_DETAIL_MATH T acosh(T x) {
  const T above = sum(x, T{-1});
  return nan_unless(x >= 1, area(x, exact_sum(above, root(fma(x, x, T{-1})))));
}

template <class T>
HEDDLE_DETAIL_MATH T atanh(T x) {
  const T a = fabs(x);
  // log1p(2 a / (1 - a)) / 2, with what the difference and the quotient lose.
  const T gap = 1 - a;
  const T inverse = quotient(T{2}, gap);
  const T ratio = product(a, inverse);
  const T lost = fma(ratio, T{-0.5} * ((1 - gap) - a), fma(ratio, T{-0.5} * gap, a)) * inverse;
  const T y = select(a < negligible<T>, a, product(finite_log1p<T>({ratio, lost}), T{0.5}));
  return nan_unless(a <= 1, times_sign(select(a < 1, y, infinity<T>()), x));
}

}  // namespace heddle::detail::portable
