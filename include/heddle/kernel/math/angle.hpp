// Taking whole quarter turns out of an angle, and the trigonometric functions of what is left.
#pragma once

#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/math/arithmetic.hpp"
#include "heddle/kernel/math/coefficients.hpp"

namespace heddle::detail::portable {

/// `quarters * pi / 2 + rest`, where `rest` is hardly more than `pi / 4` from zero. Only the two lowest bits
/// of `quarters` count.
template <class T>
struct angle {
  bits_of<T> quarters;
  two_parts<T> rest;
};

/// Below this, three parts of `pi / 2` are enough.
template <class T>
inline constexpr T huge_angle = by_type<T>(0x1p16, 0x1p40);

template <class T>
HEDDLE_DETAIL_MATH angle<T> reduce_moderate(T a) {
  const auto k = whole<T>::nearest(a, two_over_pi<T>);
  const T exact = fma(k.value, -half_pi<T>, a);
  const T high = exact - product(k.value, half_pi_low<T>);
  // The difference is exact, so this recovers what both the product and the subtraction lost.
  const T low = fma(k.value, -half_pi_low<T>, exact - high);
  return {k.bits, {high, fma(k.value, -half_pi_lowest<T>, low)}};
}

/// Payne and Hanek's method, for a finite `a` of 1 or more: only 192 bits of `2 / pi` matter, since those
/// before them give whole turns.
template <class T>
HEDDLE_DETAIL_MATH angle<T> reduce_huge(T a) {
  constexpr uint64_t hidden_bit = uint64_t{1} << fraction_bits<T>;
  const uint64_t digits = (to_bits(a) & (hidden_bit - 1)) | hidden_bit;
  const auto first = static_cast<unsigned>((to_bits(a) >> fraction_bits<T>)-bias<T> - fraction_bits<T> + 62);
  const auto window = [first](unsigned k) {
    const unsigned word = first / 64 + k;
    return word_of_two_over_pi(word) << first % 64 | word_of_two_over_pi(word + 1) >> 1U >> (63 - first % 64);
  };
  // The product's top two bits count quarters, and the next 126 are the fraction of one.
  const uint64_t carried = multiply_high(digits, window(2));
  uint64_t lower = digits * window(1) + carried;
  uint64_t upper = digits * window(0) + multiply_high(digits, window(1)) + (lower < carried ? 1 : 0);
  const auto quarters = static_cast<bits_of<T>>(((upper >> 61U) + 1) / 2);
  upper = upper << 2U | lower >> 62U;
  lower <<= 2U;

  const bool is_negative = upper >> 63U != 0;
  if (is_negative) {
    upper = ~upper;
    lower = ~lower;
  }
  T unit = is_negative ? T{-0x1p-63F} : T{0x1p-63F};
  for (; upper >> 63U == 0; lower <<= 1U, unit *= T{0.5}) upper = upper << 1U | lower >> 63U;
  const uint64_t radians = multiply_high(upper, quarter_pi_bits);
  const uint64_t dropped = radians & (~uint64_t{0} >> (fraction_bits<T> + 1));
  const T kept = product(static_cast<T>(radians - dropped), unit);
  const T extra = product(static_cast<T>(dropped), unit);
  const T high = kept + extra;
  return {quarters, {high, extra - (high - kept)}};
}

enum class circular : uint8_t { sin, cos, tan };

/// The function of `x`, given its absolute value as an `angle`.
template <circular Which, class T>
HEDDLE_DETAIL_MATH T of_angle(const angle<T>& given, T x) {
  const T r = given.rest.high;
  const T z = r * r;
  const bits_of<T> quarters = given.quarters + (Which == circular::cos ? 1 : 0);
  const bool is_odd = (quarters * 2U & 2U) != 0;  // g++ 14 can't vectorise a test of the lowest bit
  if constexpr (Which == circular::tan) {
    const T tail = fma(r * z, tan_tail(z), fma(given.rest.low, z, given.rest.low));
    const T t = r + tail;
    const T inverse = quotient(T{-1}, t);
    const T miss = fma(inverse, (r - t) + tail, fma(inverse, t, T{1}));
    return times_sign(select(is_odd, fma(inverse, miss, inverse), t), x);
  } else {
    T for_cos = 0;
    T for_sin = 0;
    if constexpr (has_cheap_branches && !is_float<T>) {
      for_cos = for_sin = cos_or_sin_tail(is_odd, z);
    } else {
      for_cos = cos_tail(z);
      for_sin = sin_tail(z);
    }
    const T y = select(is_odd, fma(z, for_cos, T{1}), r + fma(r * z, for_sin, given.rest.low));
    const T turned = times_sign(y, from_bits<T>(quarters << (sign_place<T> - 1)));
    return Which == circular::sin ? times_sign(turned, x) : turned;
  }
}

/// For an `x` below `huge_angle`.
template <circular Which, class T>
HEDDLE_DETAIL_MATH T of_moderate_angle(T x) {
  return of_angle<Which>(reduce_moderate(fabs(x)), x);
}

/// For any other.
template <class T>
HEDDLE_FUNCTION __attribute__((noinline)) T of_huge_angle(circular which, T x) {
  if (!(fabs(x) < infinity<T>())) return quiet_nan<T>();
  const angle<T> reduced = reduce_huge(fabs(x));
  if (which == circular::tan) return of_angle<circular::tan>(reduced, x);
  return which == circular::sin ? of_angle<circular::sin>(reduced, x) : of_angle<circular::cos>(reduced, x);
}

}  // namespace heddle::detail::portable
