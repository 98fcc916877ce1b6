// Powers of e and 2.
#pragma once

#include "heddle/kernel/math/arithmetic.hpp"
#include "heddle/kernel/math/coefficients.hpp"

namespace heddle::detail::portable {

/// For a `k` of less than this size, the product below is a normal number.
template <class T>
inline constexpr T always_normal = bias<T> - 9;

/// `y * 2^k`, rounded once, for `y` between 2^-8 and 2 and any `k`, even an infinity or a NaN.
template <class T>
HEDDLE_DETAIL_MATH T scaled(T y, whole<T> k) {
  if (!may_be_unusual(fabs(k.value) < always_normal<T>)) return k.doubled(y);
  const whole<T> half{0, k.bits >> 1U};
  const whole<T> rest{0, k.bits - half.bits};
  const T near = product(half.doubled(y), rest.doubled(T{1}));
  return select(k.value > 2 * always_normal<T>, infinity<T>(),
                select(k.value < -2 * always_normal<T>, T{0}, nan_unless(is_number(k.value), near)));
}

/// `x - k ln 2`, of which the high part is exact.
template <class T>
HEDDLE_DETAIL_MATH two_parts<T> without_doublings(two_parts<T> x, T k) {
  return {fma(k, -ln2<T>, x.high), fma(k, -ln2_low<T>, x.low)};
}

/// `x - k ln 2`, rounded.
template <class T>
HEDDLE_DETAIL_MATH T without_doublings(T x, T k) {
  return fma(k, -ln2_low<T>, fma(k, -ln2<T>, x));
}

/// `exp(r) - 1`, for `r` within `ln 2 / 2` of zero.
template <class T>
HEDDLE_DETAIL_MATH T small_expm1(two_parts<T> r) {
  const T rounded = r.high + r.low;
  return r.high + fma(rounded * rounded, expm1_tail(rounded), r.low);
}

template <class T>
HEDDLE_DETAIL_MATH T exp(T x) {
  const auto k = whole<T>::nearest(x, log2_e<T>);
  const T r = without_doublings(x, k.value);
  return scaled(horner(r, exp_tail(r), 1, 1), k);
}

template <class T>
HEDDLE_DETAIL_MATH T exp2(T x) {
  const auto k = whole<T>::nearest(x);
  const T r = sum(x, -k.value);
  return scaled(horner(r, exp2_tail(r), 1), k);
}

template <class T>
HEDDLE_DETAIL_MATH T expm1(T x) {
  const auto k = whole<T>::nearest(x, log2_e<T>);
  const T small = small_expm1(without_doublings(two_parts<T>{x, 0}, k.value));
  // Half the result is found first, since 2^k may overflow where the result doesn't.
  const T power = k.doubled(T{0.5});
  const T y = product(fma(power, small, power - T{0.5}), T{2});
  const T edge = select(x < 0, T{-1}, nan_unless(is_number(x), infinity<T>()));
  return select(fabs(x) < negligible<T>, x, select(all_of(x > -40, k.value <= T{bias<T> + 1}), y, edge));
}

}  // namespace heddle::detail::portable
