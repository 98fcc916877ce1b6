// Sums in fixed point, which don't depend on the order of their terms.
#pragma once

#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/check.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/source_location.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle {
namespace detail {

/// A signed integer of 128 bits, which not every device's compiler has.
struct wide {
  uint64_t low;
  uint64_t high;

  template <meta::integral I>
  HEDDLE_FUNCTION HEDDLE_INLINE static wide of(I value) {
    const bool is_negative = meta::is_signed<I> && static_cast<int64_t>(+value) < 0;
    return {static_cast<uint64_t>(+value), is_negative ? ~uint64_t{0} : 0};
  }

  HEDDLE_FUNCTION HEDDLE_INLINE friend wide operator+(wide a, wide b) {
#if defined(HEDDLE_DETAIL_SYCL) || defined(HEDDLE_DETAIL_GPU_PASS)
    const uint64_t sum = a.low + b.low;
    return {sum, a.high + b.high + (sum < b.low ? 1 : 0)};
#else
    // Only in this form does g++ add with the processor's carry.
    const __uint128_t sum = (__uint128_t{a.high} << 64U | a.low) + (__uint128_t{b.high} << 64U | b.low);
    return {static_cast<uint64_t>(sum), static_cast<uint64_t>(sum >> 64U)};
#endif
  }
  HEDDLE_FUNCTION HEDDLE_INLINE wide operator-() const { return wide{~low, ~high} + wide{1, 0}; }
  HEDDLE_FUNCTION HEDDLE_INLINE friend bool operator==(wide a, wide b) {
    return a.low == b.low && a.high == b.high;
  }

  // These see it as four words of 32 bits, from the lowest.
  HEDDLE_FUNCTION HEDDLE_INLINE static wide of_word(uint32_t value, int k) {
    const uint64_t placed = uint64_t{value} << (k % 2 * 32);
    return k < 2 ? wide{placed, 0} : wide{0, placed};
  }
  HEDDLE_FUNCTION HEDDLE_INLINE uint32_t word(int k) const {
    return static_cast<uint32_t>((k < 2 ? low : high) >> (k % 2 * 32));
  }
  /// With zeros in the words below `k`.
  HEDDLE_FUNCTION HEDDLE_INLINE wide from_word(int k) const {
    const uint64_t kept = ~uint64_t{0} << (k % 2 * 32);
    return k < 2 ? wide{low & kept, high} : wide{0, high & kept};
  }

  /// Whether it is within half the range, so that a sum of two such can't wrap.
  HEDDLE_FUNCTION bool has_room() const { return (high + (uint64_t{1} << 62U)) >> 63U == 0; }

  /// The double that is nearest to this many times 2^`exponent`, which must be a normal number.
  HEDDLE_FUNCTION double rounded(int exponent) const {
    const bool is_negative = high >> 63U != 0;
    const wide size = is_negative ? -*this : *this;
    uint64_t leading = size.low;
    if (size.high != 0) {
      // The last bit that is kept also says whether any below it is set.
      const auto shift = static_cast<unsigned>((to_bits(static_cast<double>(size.high)) >> 52U) - 1022);
      leading =
          size.high << (64 - shift) | size.low >> 1U >> (shift - 1) | (size.low << (64 - shift) != 0 ? 1 : 0);
      exponent += static_cast<int>(shift);
    }
    const double unit = __builtin_bit_cast(double, static_cast<uint64_t>(exponent + 1023) << 52U);
    return static_cast<double>(leading) * (is_negative ? -unit : unit);
  }
};

struct fixed_sum_access;

}  // namespace detail

/// A cell of a `scatter_sum` that hasn't been rounded, so that cells from several calls or ranks can be added
/// in any order. It starts at zero, and so does one whose bytes are all zero.
///
/// It works without REPRODUCIBLE too, but the terms need that to agree among devices. Parts with different
/// scales can't be added.
class fixed_sum {
 public:
  HEDDLE_FUNCTION fixed_sum& operator+=(const fixed_sum& other) {
    if (other.state_ == state::empty) return *this;
    if (state_ == state::empty) return *this = other;
    units_ = units_ + other.units_;
    if (other.state_ > state_) state_ = other.state_;
    if (!units_.has_room()) state_ = state::overflowed;
    if (exponent_ != other.exponent_) state_ = state::mismatched;
    return *this;
  }

  HEDDLE_FUNCTION friend fixed_sum operator+(fixed_sum a, const fixed_sum& b) { return a += b; }

  /// The nearest double. It fails as a `HEDDLE_CHECK` does if the parts couldn't be added, and gives NaN.
  HEDDLE_FUNCTION double value(source_location where = source_location::current()) const {
    const bool is_sound =
        detail::check(state_ != state::mismatched, "the parts of a fixed_sum have the same largest_term",
                      where) &&
        detail::check(state_ != state::overflowed, "a fixed_sum is below 2^46 times its largest_term", where);
    return is_sound ? units_.rounded(exponent_) : __builtin_bit_cast(double, uint64_t{0x7ff8} << 48U);
  }

 private:
  friend detail::fixed_sum_access;
  // A mistake is kept for `value`, since MPI may be the one that adds.
  enum class state : uint32_t { empty, sound, overflowed, mismatched };

  detail::wide units_{};
  int32_t exponent_ = 0;
  state state_ = state::empty;
};

namespace detail {
struct fixed_sum_access {
  HEDDLE_FUNCTION static fixed_sum make(wide units, int exponent) {
    fixed_sum result;
    result.units_ = units;
    result.exponent_ = exponent;
    result.state_ = units.has_room() ? fixed_sum::state::sound : fixed_sum::state::overflowed;
    return result;
  }
};
}  // namespace detail

}  // namespace heddle
