// What the translators of Python, C# and Rust write for their languages' operations. The operands of each
// have one type. src/text/subscripts.cpp knows the integer ones by name.
#pragma once

#include "heddle/kernel/arithmetic.hpp"
#include "heddle/kernel/check.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/source_location.hpp"
#include "heddle/kernel/traits.hpp"

#define HEDDLE_DETAIL_OPERATION \
  template <class T>            \
  HEDDLE_FUNCTION HEDDLE_INLINE
#define HEDDLE_DETAIL_HERE source_location where = source_location::current()

namespace heddle::text {

namespace heddle_element = detail::element;

/// Fails the launch unless the condition holds, and gives the condition.
HEDDLE_FUNCTION HEDDLE_INLINE bool heddle_require(bool holds, const char* what, HEDDLE_DETAIL_HERE) {
  return detail::check(holds, what, where);
}

// Integers wrap.
HEDDLE_DETAIL_OPERATION T heddle_add(T a, T b) {
  return static_cast<T>(heddle_element::wrapping(a) + heddle_element::wrapping(b));
}
HEDDLE_DETAIL_OPERATION T heddle_subtract(T a, T b) {
  return static_cast<T>(heddle_element::wrapping(a) - heddle_element::wrapping(b));
}
HEDDLE_DETAIL_OPERATION T heddle_multiply(T a, T b) {
  return static_cast<T>(heddle_element::wrapping(a) * heddle_element::wrapping(b));
}
HEDDLE_DETAIL_OPERATION T heddle_negate(T a) { return static_cast<T>(-heddle_element::wrapping(a)); }
HEDDLE_DETAIL_OPERATION T heddle_abs(T a) { return heddle_element::magnitude(a); }
HEDDLE_DETAIL_OPERATION T heddle_sign(T a) { return heddle_element::sign_of(a); }

/// The first operand wins a tie, and wins if either is NaN.
HEDDLE_DETAIL_OPERATION T heddle_min(T a, T b) { return b < a ? b : a; }
HEDDLE_DETAIL_OPERATION T heddle_max(T a, T b) { return a < b ? b : a; }

HEDDLE_DETAIL_OPERATION bool heddle_can_divide(T by, source_location where) {
  return heddle_element::is_real<T> ||
         heddle_require(by != 0, "an integer must not be divided by zero", where);
}

// Python's division, which rounds down.
HEDDLE_DETAIL_OPERATION T heddle_floor_divide(T a, T b, HEDDLE_DETAIL_HERE) {
  return heddle_can_divide(b, where) ? heddle_element::floored(a, b).quotient : T{};
}
HEDDLE_DETAIL_OPERATION T heddle_modulo(T a, T b, HEDDLE_DETAIL_HERE) {
  return heddle_can_divide(b, where) ? heddle_element::floored(a, b).remainder : T{};
}

// That of C# and Rust, which rounds towards zero, and fails where the quotient doesn't fit.
HEDDLE_DETAIL_OPERATION bool heddle_has_quotient(T a, T b, source_location where) {
  const bool overflows =
      heddle_element::has_sign<T> && b == static_cast<T>(-1) && a != 0 && a == heddle_negate(a);
  return heddle_can_divide(b, where) && heddle_require(!overflows, "a quotient must fit its type", where);
}
HEDDLE_DETAIL_OPERATION T heddle_divide(T a, T b, [[maybe_unused]] HEDDLE_DETAIL_HERE) {
  if constexpr (heddle_element::is_real<T>) {
    return a / b;
  } else {
    return heddle_has_quotient(a, b, where) ? static_cast<T>(a / b) : T{};
  }
}
HEDDLE_DETAIL_OPERATION T heddle_remainder(T a, T b, [[maybe_unused]] HEDDLE_DETAIL_HERE) {
  if constexpr (heddle_element::is_real<T>) {
    return detail::libm::fmod(a, b);
  } else {
    return heddle_has_quotient(a, b, where) ? static_cast<T>(a % b) : T{};
  }
}

/// For integers.
HEDDLE_DETAIL_OPERATION T heddle_power(T a, T b, HEDDLE_DETAIL_HERE) {
  const bool is_whole =
      heddle_require(!heddle_element::is_negative(b), "an integer's power must not be negative", where);
  return is_whole ? heddle_element::power(a, b) : T{};
}

// As NumPy's: a count that is negative, or not below the width, shifts every bit out.
HEDDLE_DETAIL_OPERATION T heddle_shift_left(T a, T count) { return heddle_element::shift_left(a, count); }
HEDDLE_DETAIL_OPERATION T heddle_shift_right(T a, T count) { return heddle_element::shift_right(a, count); }

/// The count of a shift in C# and Rust, which take its low bits.
template <class T, class Count>
HEDDLE_FUNCTION HEDDLE_INLINE int heddle_shift_count(T /*shifted*/, Count count) {
  return static_cast<int>(count) & (8 * static_cast<int>(sizeof(T)) - 1);
}

/// To the type of the first operand. A real number becomes the nearest integer towards zero that it holds.
template <class T, class From>
HEDDLE_FUNCTION HEDDLE_INLINE T heddle_saturate(T /*model*/, From value) {
  return heddle_element::convert<T>(value);
}

/// The same to an integer type, but a number that it doesn't hold fails the launch.
template <class T, class From>
HEDDLE_FUNCTION HEDDLE_INLINE T heddle_fit(T /*model*/, From value, HEDDLE_DETAIL_HERE) {
  constexpr bool has_sign = heddle_element::has_sign<T>;
  bool fits = false;
  if constexpr (heddle_element::is_real<From>) {
    constexpr From above = 2 * static_cast<From>(uint64_t{1} << (8 * sizeof(T) - (has_sign ? 2 : 1)));
    constexpr From least = has_sign ? -above : 0;
    fits = value < above && (least - 1 == least ? value >= least : value > least - 1);
  } else {
    const auto narrow = static_cast<T>(value);
    fits = static_cast<From>(narrow) == value &&
           heddle_element::is_negative(narrow) == heddle_element::is_negative(value);
  }
  return heddle_require(fits, "a number must fit its integer type", where) ? static_cast<T>(value) : T{};
}

/// Gives the element's old value.
template <class Atomic, class T>
HEDDLE_FUNCTION HEDDLE_INLINE T heddle_compare_exchange(Atomic element, T expected, T value) {
  element.compare_exchange_strong(expected, value);
  return expected;
}

/// Checks an index into a kernel's own short array, and gives one that is safe to use.
template <class I>
HEDDLE_FUNCTION HEDDLE_INLINE index_t heddle_within(I index, index_t size, HEDDLE_DETAIL_HERE) {
  const bool exists = static_cast<uint64_t>(index) < static_cast<uint64_t>(size);
  return heddle_require(exists, "an index must be within its array", where) ? static_cast<index_t>(index) : 0;
}

/// An argument of a generator. Where NVRTC sees that a 32-bit word is half of a longer integer, it does
/// Philox's products in 64 bits, which takes a quarter more instructions.
HEDDLE_DETAIL_OPERATION uint64_t heddle_halves(T value) {
#ifdef __CUDA_ARCH__
  uint32_t low;
  uint32_t high;
  asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(static_cast<uint64_t>(value)));
  return uint64_t{high} << 32U | low;
#else
  return static_cast<uint64_t>(value);
#endif
}

// The bits that are set, and the zeros above and below them.
HEDDLE_DETAIL_OPERATION int heddle_count_ones(T a) {
  const uint64_t bits = static_cast<uint64_t>(a) & ~uint64_t{0} >> (64 - 8 * sizeof(T));
#ifdef __CUDACC_RTC__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}
HEDDLE_DETAIL_OPERATION int heddle_trailing_zeros(T a) {
  return heddle_count_ones(static_cast<T>(~a & heddle_subtract(a, T{1})));
}
HEDDLE_DETAIL_OPERATION int heddle_leading_zeros(T a) {
  auto bits = static_cast<uint64_t>(a) << (64 - 8 * sizeof(T));
  HEDDLE_UNROLL
  for (unsigned shift = 1; shift < 64; shift *= 2) bits |= bits >> shift;
  return a == 0 ? 8 * static_cast<int>(sizeof(T)) : 64 - heddle_count_ones(bits);
}

}  // namespace heddle::text

#undef HEDDLE_DETAIL_OPERATION
#undef HEDDLE_DETAIL_HERE
