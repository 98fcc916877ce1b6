// The steps that the maths functions are made of. Each rounds once, and alike on every device.
//
// Two rules keep it so. A compiler may fuse a product with the sum that takes it, so a product that is added
// or returned is written `fma` or `product`, and a sum that takes the caller's argument is written `sum`. And
// a CPU's loop must vectorise, so choices are written with `select`, and a branch only spares a GPU some
// work.
#pragma once

#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/math/names.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle::detail::portable {

using libm::fabs;
using libm::fma;

template <class T>
inline constexpr bool is_float = sizeof(T) == sizeof(float);

template <class T>
HEDDLE_FUNCTION constexpr T by_type(double for_float, double for_double) {
  return static_cast<T>(is_float<T> ? for_float : for_double);
}

template <class T>
inline constexpr unsigned fraction_bits = is_float<T> ? 23 : 52;
template <class T>
inline constexpr bits_of<T> bias = is_float<T> ? 127 : 1023;
template <class T>
inline constexpr unsigned sign_place = 8 * sizeof(T) - 1;
template <class T>
inline constexpr bits_of<T> bits_of_one = bias<T> << fraction_bits<T>;
template <class T>
inline constexpr bits_of<T> bits_of_infinity = (2 * bias<T> + 1) << fraction_bits<T>;
template <class T>
inline constexpr T least_normal = by_type<T>(0x1p-126, 0x1p-1022);
/// The least number whose neighbours above are whole.
template <class T>
inline constexpr T all_whole = by_type<T>(0x1p23, 0x1p52);
/// Below this, a function that is `x` to the first order rounds to `x`.
template <class T>
inline constexpr T negligible = by_type<T>(0x1p-26, 0x1p-55);

template <class T>
HEDDLE_DETAIL_MATH T from_bits(bits_of<T> bits) {
  return __builtin_bit_cast(T, bits);
}

template <class T>
HEDDLE_DETAIL_MATH T infinity() {
  return from_bits<T>(bits_of_infinity<T>);
}

/// The only NaN that is ever returned. Those that arithmetic makes differ among devices.
template <class T>
HEDDLE_DETAIL_MATH T quiet_nan() {
  return from_bits<T>(bits_of_infinity<T> | bits_of<T>{1} << (fraction_bits<T> - 1));
}

#ifdef HEDDLE_DETAIL_GPU_PASS
inline constexpr bool has_cheap_branches = true;
#else
inline constexpr bool has_cheap_branches = false;
#endif

/// Guards steps that leave an ordinary argument's result as it is.
HEDDLE_DETAIL_MATH bool may_be_unusual(bool is_ordinary) {
  return !has_cheap_branches || __builtin_expect(static_cast<long>(!is_ordinary), 0) != 0;
}

/// g++ makes branches of `?:`, joins them to their neighbours, and then can't vectorise what it has made.
template <class T>
HEDDLE_DETAIL_MATH T select(bool first, T a, T b) {
  if constexpr (has_cheap_branches) {
    return first ? a : b;
  } else {
    return from_bits<T>(to_bits(b) ^ ((to_bits(a) ^ to_bits(b)) & -static_cast<bits_of<T>>(first)));
  }
}

// Unlike `&&` and `||`, these make no branch.
template <class... Conditions>
HEDDLE_DETAIL_MATH bool all_of(Conditions... each) {
  return (each & ...);
}
template <class... Conditions>
HEDDLE_DETAIL_MATH bool any_of(Conditions... each) {
  return (each | ...);
}

// nvcc neither fuses nor approximates what these intrinsics do, whatever its options.
#if defined(__CUDA_ARCH__)
#define HEDDLE_DETAIL_ROUNDED(step, arguments, ...) \
  if constexpr (is_float<T>) {                      \
    return __f##step##_rn arguments;                \
  } else {                                          \
    return __d##step##_rn arguments;                \
  }
#elif defined(__clang__)
#define HEDDLE_DETAIL_ROUNDED(step, arguments, ...) _Pragma("clang fp contract(off)") return __VA_ARGS__;
#else
#define HEDDLE_DETAIL_ROUNDED(step, arguments, ...) return __VA_ARGS__;
#endif

// g++ has no way to forbid fusing one step, but it leaves an `fma` as it is.
template <class T>
HEDDLE_DETAIL_MATH T sum(T a, T b) {
#if defined(__CUDA_ARCH__) || defined(__clang__)
  HEDDLE_DETAIL_ROUNDED(add, (a, b), a + b)
#else
  return fma(a, T{1}, b);
#endif
}

template <class T>
HEDDLE_DETAIL_MATH T product(T a, T b) {
#if defined(__CUDA_ARCH__) || defined(__clang__)
  HEDDLE_DETAIL_ROUNDED(mul, (a, b), a * b)
#else
  return fma(a, b, T{-0.0F});
#endif
}

template <class T>
HEDDLE_DETAIL_MATH T quotient(T a, T b) {
  HEDDLE_DETAIL_ROUNDED(div, (a, b), a / b)
}

template <class T>
HEDDLE_DETAIL_MATH T root(T a) {
  HEDDLE_DETAIL_ROUNDED(sqrt, (a), libm::sqrt(a))
}

#undef HEDDLE_DETAIL_ROUNDED

/// `quotient`, where `b` is between 2^-60 and 2^60, and so is `a` unless the division is exact. These are the
/// steps of NVIDIA's own division, without its test for other operands.
template <class T>
HEDDLE_DETAIL_MATH T moderate_quotient(T a, T b) {
#ifdef __CUDA_ARCH__
  if constexpr (is_float<T>) {
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(b));
    inverse = fma(inverse, fma(-b, inverse, 1.0F), inverse);
    const float guess = product(a, inverse);
    return fma(inverse, fma(-b, guess, a), guess);
  } else
#endif
  {
    return quotient(a, b);
  }
}

/// The polynomial with these coefficients, from the highest.
template <class T, class... Lower>
HEDDLE_DETAIL_MATH T horner(T x, T highest, Lower... lower) {
  ((highest = fma(highest, x, static_cast<T>(lower))), ...);
  return highest;
}

/// `limit` for a NaN.
template <class T>
HEDDLE_DETAIL_MATH T at_most(T x, T limit) {
  if constexpr (has_cheap_branches && is_float<T>) {
    return libm::fmin(x, limit);
  } else {
    return select(x < limit, x, limit);
  }
}

template <class T>
HEDDLE_DETAIL_MATH bits_of<T> sign_bit(T x) {
  return to_bits(x) & bits_of<T>{1} << sign_place<T>;
}

/// `y`, negated if the sign bit of `x` is set.
template <class T>
HEDDLE_DETAIL_MATH T times_sign(T y, T x) {
  return from_bits<T>(to_bits(y) ^ sign_bit(x));
}

template <class T>
HEDDLE_DETAIL_MATH T nan_unless(bool is_defined, T y) {
  return select(is_defined, y, quiet_nan<T>());
}

template <class T>
HEDDLE_DETAIL_MATH bool is_number(T x) {
  return x == x;  // NOLINT(misc-redundant-expression)
}

/// A number with more digits than one `T` has.
template <class T>
struct two_parts {
  T high;
  T low;
};

/// A whole number. The low bits of `bits` have it too, in two's complement, while it is below half of
/// `all_whole`. Not every vector unit converts floats to integers, and devices differ where that overflows.
template <class T>
struct whole {
  T value;
  bits_of<T> bits;

  /// Adding this rounds a number, and leaves it in the low bits.
  static constexpr T shifter = T{1.5} * all_whole<T>;

  HEDDLE_DETAIL_MATH static whole from_shifted(T shifted) { return {shifted - shifter, to_bits(shifted)}; }
  HEDDLE_DETAIL_MATH static whole nearest(T x) { return from_shifted(sum(x, shifter)); }
  /// The nearest to `a * b`.
  HEDDLE_DETAIL_MATH static whole nearest(T a, T b) { return from_shifted(fma(a, b, shifter)); }

  /// What multiplying a number by 2^value adds to its bits.
  HEDDLE_DETAIL_MATH bits_of<T> as_exponent() const { return bits << fraction_bits<T>; }

  /// `x * 2^value`, where that and `x` are normal.
  HEDDLE_DETAIL_MATH T doubled(T x) const { return from_bits<T>(to_bits(x) + as_exponent()); }
  /// `x / 2^value`, likewise.
  HEDDLE_DETAIL_MATH T halved(T x) const { return from_bits<T>(to_bits(x) - as_exponent()); }
};

}  // namespace heddle::detail::portable
