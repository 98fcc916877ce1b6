// The inverses of the trigonometric functions.
#pragma once

#include "heddle/kernel/math/arithmetic.hpp"
#include "heddle/kernel/math/coefficients.hpp"

namespace heddle::detail::portable {

/// `quarters * pi / 2 + factor * (t + tail)`, where `t` is much larger than `tail` and `factor` is exact.
template <class T>
HEDDLE_DETAIL_MATH T turned(T quarters, T factor, T t, T tail) {
  return fma(quarters, half_pi<T>, fma(factor, t, fma(factor, tail, quarters * half_pi_low<T>)));
}

/// For `a` up to 1/2, its arcsine. Beyond that, half its arccosine.
template <class T>
HEDDLE_DETAIL_MATH two_parts<T> small_arc(T a) {
  const T z = select(a > T{0.5}, fma(a, T{-0.5}, T{0.5}), a * a);
  const T t = select(a > T{0.5}, root(z), a);
  return {t, product(t * z, asin_tail(z))};
}

template <class T>
HEDDLE_DETAIL_MATH T asin(T x) {
  const T a = fabs(x);
  const two_parts<T> arc = small_arc(a);
  const bool is_steep = a > T{0.5};
  const T y = turned(select(is_steep, T{1}, T{0}), select(is_steep, T{-2}, T{1}), arc.high, arc.low);
  return nan_unless(a <= 1, times_sign(y, x));
}

template <class T>
HEDDLE_DETAIL_MATH T acos(T x) {
  const T a = fabs(x);
  const two_parts<T> arc = small_arc(a);
  const bool is_steep = a > T{0.5};
  const T quarters = select(is_steep, select(x < 0, T{2}, T{0}), T{1});
  return nan_unless(a <= 1,
                    turned(quarters, times_sign(select(is_steep, T{2}, T{-1}), x), arc.high, arc.low));
}

/// `quarters * pi / 2 + factor * atan(t)`, for `t` from 0 to 1.
template <class T>
HEDDLE_DETAIL_MATH T turned_by_slope(T quarters, T factor, T t) {
  const T z = t * t;
  return turned(quarters, factor, t, product(t * z, atan_tail(z)));
}

template <class T>
HEDDLE_DETAIL_MATH T atan(T x) {
  const T a = fabs(x);
  const bool is_steep = a > 1;
  const T y = turned_by_slope(select(is_steep, T{1}, T{0}), select(is_steep, T{-1}, T{1}),
                              select(is_steep, quotient(T{1}, a), a));
  return nan_unless(is_number(x), times_sign(y, x));
}

template <class T>
HEDDLE_DETAIL_MATH T atan2(T y, T x) {
  const T rise = fabs(y);
  const T run = fabs(x);
  const bool is_steep = rise > run;
  const T slope = quotient(select(is_steep, run, rise), select(is_steep, rise, run));
  // Two zeros and two infinities have no quotient.
  const T t = select(rise == run, select(rise == 0, T{0}, T{1}), slope);
  const T side = times_sign(T{1}, x);
  const T angle = turned_by_slope(select(is_steep, T{1}, 1 - side), select(is_steep, -side, side), t);
  return nan_unless(all_of(is_number(x), is_number(y)), times_sign(angle, y));
}

}  // namespace heddle::detail::portable
