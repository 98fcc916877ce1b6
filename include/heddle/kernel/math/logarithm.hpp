// Logarithms.
#pragma once

#include "heddle/kernel/math/arithmetic.hpp"
#include "heddle/kernel/math/coefficients.hpp"

namespace heddle::detail::portable {

/// `2^exponent * mantissa`, where the mantissa is between the roots of 1/2 and 2.
template <class T>
struct factored {
  whole<T> exponent;
  T mantissa;
};

/// For a positive, normal `x`.
template <class T>
HEDDLE_DETAIL_MATH factored<T> factor_normal(T x) {
  const bits_of<T> field = (to_bits(x) + (bits_of_one<T> - to_bits(root_of_half<T>))) >> fraction_bits<T>;
  const whole<T> exponent{from_bits<T>(field | to_bits(all_whole<T>)) - (all_whole<T> + bias<T>),
                          field - bias<T>};
  return {exponent, exponent.halved(x)};
}

/// For any positive, finite `x`. The exponent has only its value.
template <class T>
HEDDLE_DETAIL_MATH factored<T> factor(T x) {
  const bool is_subnormal = x < least_normal<T>;
  const factored<T> parts = factor_normal(select(is_subnormal, x * all_whole<T>, x));
  return {{parts.exponent.value - select(is_subnormal, T{fraction_bits<T>}, T{0}), 0}, parts.mantissa};
}

/// By its bits. icpx 2025.3 makes two comparisons into one test, which misjudges some subnormals.
template <class T>
HEDDLE_DETAIL_MATH bool is_positive_and_finite(T x) {
  return to_bits(x) - 1 < bits_of_infinity<T> - 1;
}

/// `y`, or the logarithm of an `x` that isn't positive and finite.
template <class T>
HEDDLE_DETAIL_MATH T with_log_edges(T y, T x) {
  if (!may_be_unusual(is_positive_and_finite(x))) return y;
  return select(x == 0, -infinity<T>(), nan_unless(x > 0, select(x < infinity<T>(), y, x)));
}

/// `k ln 2 + log(1 + f) + extra`, where `1 + f` is a mantissa and `extra` is tiny.
template <class T>
HEDDLE_DETAIL_MATH T natural_log(T k, T f, T extra) {
  return fma(k, ln2<T>, f + fma(f * f, log_tail(f), fma(k, ln2_low<T>, extra)));
}

template <class T>
HEDDLE_DETAIL_MATH T log(T x) {
  if (!may_be_unusual(to_bits(x) - to_bits(least_normal<T>) <
                      bits_of_infinity<T> - to_bits(least_normal<T>))) {
    const factored<T> parts = factor_normal(x);
    return natural_log(parts.exponent.value, parts.mantissa - 1, T{0});
  }
  const factored<T> parts = factor(x);
  return with_log_edges(natural_log(parts.exponent.value, parts.mantissa - 1, T{0}), x);
}

/// `log(x)` in the base in which 2 and e have these logarithms.
template <class T>
HEDDLE_DETAIL_MATH T log_in_base(T x, two_parts<T> of_two, two_parts<T> of_e) {
  const factored<T> parts = factor(x);
  const T k = parts.exponent.value;
  const T f = parts.mantissa - 1;
  const T small = fma(f, fma(f * of_e.high, log_tail(f), of_e.low), k * of_two.low);
  return with_log_edges(fma(k, of_two.high, fma(f, of_e.high, small)), x);
}

template <class T>
HEDDLE_DETAIL_MATH T log2(T x) {
  return log_in_base<T>(x, {1, 0}, {log2_e<T>, log2_e_low<T>});
}

template <class T>
HEDDLE_DETAIL_MATH T log10(T x) {
  return log_in_base<T>(x, {log10_2<T>, log10_2_low<T>}, {log10_e<T>, log10_e_low<T>});
}

/// `log(1 + x) + doublings * ln 2`, for a finite `x` above -1.
template <class T>
HEDDLE_DETAIL_MATH T finite_log1p(two_parts<T> x, T doublings = 0) {
  const whole<T> k = factor_normal(sum(x.high, T{1})).exponent;
  const T scale = product(k.halved(T{4}), T{0.25});  // It may be subnormal.
  const T f = fma(x.high, scale, scale - 1);
  const T lost = fma(x.high, scale, (scale - 1) - f);
  const T extra = fma(x.low, scale, lost);
  return natural_log(k.value + doublings, f, fma(extra, -f, extra));
}

template <class T>
HEDDLE_DETAIL_MATH T log1p(T x) {
  return select(x == 0, x, with_log_edges(finite_log1p<T>({x, 0}), sum(x, T{1})));
}

/// `log(x)` with a dozen more bits than a `T` has, for a positive, finite `x`.
template <class T>
HEDDLE_DETAIL_MATH two_parts<T> long_log(T x) {
  const factored<T> parts = factor(x);
  const T k = parts.exponent.value;
  const T f = parts.mantissa - 1;
  // log(1 + f) = u + u^3 / 12 + ..., where u = f / (1 + f / 2). The first two terms need two parts each.
  const T inverse = moderate_quotient(T{1}, fma(f, T{0.5}, T{1}));
  const T u = product(f, inverse);
  const T u_low = fma(u, T{-0.5} * f, f - u) * inverse;
  const T square = product(u, u);
  const T cube = product(square, u);
  const T cube_low = fma(fma(u, u, -square), u, fma(square, u, -cube));
  const T series = fma(cube, twelfth<T>, u);
  T low = fma(cube, twelfth<T>, u - series);
  low = fma(cube_low, twelfth<T>, low);
  low = fma(u_low, horner(square, T{0.0625}, 0.25F, 1), low);
  low = fma(cube, fma(square, long_log_tail(square), twelfth_low<T>), low);

  const T high = fma(k, ln2<T>, series);
  low = fma(k, ln2_low<T>, low) + (fma(k, ln2<T>, -high) + series);
  const T total = high + low;
  return {total, low - (total - high)};
}

}  // namespace heddle::detail::portable
