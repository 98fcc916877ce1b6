// Sums of doubles in fixed point. It is all integer arithmetic, which no rounding mode or compiler flag
// alters.
#pragma once

#include <cstdint>

#include "heddle/config.hpp"
#include "heddle/kernel/bits.hpp"

namespace heddle::detail {

/// A double taken apart. A finite one is `significand` * 2^`place` in units of the least denormal.
struct split_double {
  static constexpr int fraction_bits = 52;
  static constexpr std::uint64_t hidden_bit = std::uint64_t{1} << fraction_bits;
  /// The place of an infinity or a NaN.
  static constexpr std::int64_t not_finite = 2046;

  HEDDLE_FUNCTION HEDDLE_INLINE explicit split_double(double x) {
    const std::uint64_t bits = detail::to_bits(x);
    const std::uint64_t field = bits << 1U >> (fraction_bits + 1U);
    place = static_cast<std::int64_t>(field != 0 ? field - 1 : 0);
    const auto size = static_cast<std::int64_t>((bits & (hidden_bit - 1)) | (field != 0 ? hidden_bit : 0));
    significand = static_cast<std::int64_t>(bits) < 0 ? -size : size;
  }

  std::int64_t significand;
  std::int64_t place;
};

/// Word `k` counts units of 2^(32 k) least denormals, and the last three count the terms that aren't finite.
/// Sums add word by word. A word has room for 2^31 digits between calls to `carry`.
struct long_sum {
  static constexpr int digit_bits = 32;
  static constexpr std::int64_t digit_mask = 0xffffffff;
  /// Enough for 2^63 of the largest double.
  static constexpr int digits = 68;
  static constexpr int plus_infinities = digits;
  static constexpr int minus_infinities = digits + 1;
  static constexpr int nans = digits + 2;
  static constexpr int size = digits + 3;

  std::int64_t words[size];

  HEDDLE_FUNCTION void add(const long_sum& other) {
    for (int k = 0; k < size; ++k) words[k] += other.words[k];
  }

  /// Leaves one digit in each word, and the sign in the highest. Equal sums then have equal words.
  HEDDLE_FUNCTION void carry() {
    std::int64_t over = 0;
    for (int k = 0; k < digits - 1; ++k) {
      over += words[k];
      words[k] = over & digit_mask;
      over >>= digit_bits;
    }
    words[digits - 1] += over;
  }

  /// The nearest double, with ties to even, after `carry`.
  HEDDLE_FUNCTION double rounded() const {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63U;
    const bool above = words[plus_infinities] != 0;
    const bool below = words[minus_infinities] != 0;
    std::uint64_t bits = infinity;
    if (words[nans] != 0 || (above && below)) {
      bits |= split_double::hidden_bit >> 1U;
    } else if (above || below) {
      bits |= below ? sign : 0;
    } else {
      bits = words[digits - 1] < 0 ? sign | rounded_size(true) : rounded_size(false);
    }
    return __builtin_bit_cast(double, bits);
  }

 private:
  static constexpr std::uint64_t infinity = std::uint64_t{0x7ff} << split_double::fraction_bits;

  /// The bits of the absolute value.
  HEDDLE_FUNCTION std::uint64_t rounded_size(bool negative) const {
    int lowest = 0;
    while (lowest < digits && words[lowest] == 0) ++lowest;
    if (lowest == digits) return 0;
    const auto digit = [&](int k) -> std::uint64_t {
      if (k < lowest) return 0;
      const std::int64_t negated = k == lowest ? -words[k] : ~words[k];
      return static_cast<std::uint64_t>((negative ? negated : words[k]) & digit_mask);
    };
    int top = digits - 1;
    while (digit(top) == 0) --top;

    // The leading 64 bits, of which the last also says whether any bit further down is set.
    std::uint64_t leading = digit(top) << 32U | digit(top - 1);
    unsigned zeros = 0;
    for (; leading >> 63U == 0; ++zeros) leading <<= 1U;
    const std::uint64_t third = digit(top - 2) << zeros;
    leading |= third >> 32U | ((third & digit_mask) != 0 || lowest < top - 2 ? 1 : 0);

    const int place = digit_bits * top + 31 - static_cast<int>(zeros) - split_double::fraction_bits;
    if (place <= 0) return leading >> static_cast<unsigned>(11 - place);
    if (place >= split_double::not_finite) return infinity;
    const std::uint64_t kept = leading >> 11U;
    const bool up = (leading & 0x7ffU) + (kept & 1U) > 0x400;
    // The hidden bit adds one to the exponent, and so does a rounding that overflows.
    return (static_cast<std::uint64_t>(place) << split_double::fraction_bits) + kept + (up ? 1 : 0);
  }
};

/// Four digits of a `long_sum` that fit in registers. Terms of like size stay here, and the window moves for
/// one that is not. `spill(word, amount)` takes what leaves it: a digit, with or without a sign.
class sum_window {
 public:
  /// Between calls to `flush`.
  static constexpr int most_terms = 1024;

  template <class Spill>
  HEDDLE_FUNCTION HEDDLE_INLINE void add(double x, const Spill& spill) {
    const split_double term{x};
    if (term.place != split_double::not_finite) [[likely]] {
      add_at(term.significand, static_cast<unsigned>(term.place), spill);
    } else if ((detail::to_bits(x) & (split_double::hidden_bit - 1)) != 0) {
      spill(long_sum::nans, 1);
    } else {
      spill(term.significand < 0 ? long_sum::minus_infinities : long_sum::plus_infinities, 1);
    }
  }

  template <class Spill>
  HEDDLE_FUNCTION HEDDLE_INLINE void add_at(std::int64_t significand, unsigned place, const Spill& spill) {
    if (place - base_ >= 64 && significand != 0) [[unlikely]] {
      flush(spill);
      // Later terms are more often smaller than larger.
      base_ = place < 32 ? 0 : (place - 32) & ~31U;
    }
    const unsigned shift = (place - base_) & 63U;
    const std::uint64_t low = static_cast<std::uint64_t>(significand) << shift;
    low_ += low;
    high_ += (significand >> 1U >> (63 - shift)) + (low_ < low ? 1 : 0);
  }

  template <class Spill>
  HEDDLE_FUNCTION HEDDLE_INLINE void flush(const Spill& spill) {
    for (auto word = static_cast<int>(base_ / 32); low_ != 0 || high_ != 0; ++word) {
      // What is left of a negative sum ends as one signed digit.
      const bool is_last = high_ == -1 && low_ >> 32U == long_sum::digit_mask;
      spill(word, static_cast<std::int64_t>(is_last ? low_ : low_ & long_sum::digit_mask));
      low_ = is_last ? 0 : low_ >> 32U | static_cast<std::uint64_t>(high_) << 32U;
      high_ = is_last ? 0 : high_ >> 32U;
    }
  }

 private:
  std::uint64_t low_ = 0;
  std::int64_t high_ = 0;
  unsigned base_ = 0;
};

/// Spills into a sum that no other thread uses.
struct spill_into {
  long_sum& sum;
  HEDDLE_FUNCTION HEDDLE_INLINE void operator()(int word, std::int64_t amount) const {
    sum.words[word] += amount;
  }
};

inline constexpr int terms_in_batch = 256;

/// Adds the first `count` of `terms_in_batch` terms, and overwrites them all. It doesn't carry.
using batch_adder = void (*)(long_sum& sum, double* terms, int count);
/// The one for this processor's vectors.
HEDDLE_API batch_adder best_batch_adder();

}  // namespace heddle::detail
