// What the terms of a scatter sum are added up in.
#pragma once

#include "heddle/kernel/atomic.hpp"
#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/fixed_sum.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle::detail {

/// How a real term becomes a whole number of units.
struct fixed_scale {
  /// The bits of the largest term, for floats and for doubles. A float's fit one word, which is quicker.
  static constexpr int float_bits = 56;
  static constexpr int double_bits = 80;
  /// A term that is this many bits below the bound still loses nothing.
  static constexpr int spare_bits = 26;

  double factor;   ///< Turns a float into units, and a double into 2^64 units.
  uint64_t limit;  ///< The bits of `largest_term`.
  int exponent;    ///< A unit is this power of 2.

  /// Truncates towards zero. All else that it does is exact, so no compiler's option changes it.
  template <class T>
  HEDDLE_FUNCTION HEDDLE_INLINE wide units_of(T term) const {
    const double scaled = term * factor;
    const auto above = static_cast<int64_t>(scaled);
    if constexpr (sizeof(T) == sizeof(float)) {
      return wide::of(above);
    } else {
      const auto below = static_cast<int64_t>((scaled - static_cast<double>(above)) * 0x1p63);
      return {static_cast<uint64_t>(below) << 1U, static_cast<uint64_t>(above + (below >> 63U))};
    }
  }
};

inline namespace HEDDLE_DETAIL_BUILD {

#ifdef HEDDLE_REPRODUCIBLE
inline constexpr bool is_reproducible = true;
#else
inline constexpr bool is_reproducible = false;
#endif

/// What the terms for a cell of `T` are added up in.
template <class T>
using running_sum = meta::conditional<is_reproducible || meta::is_same<T, fixed_sum>, wide, T>;

/// Whether the terms for cells of `T` are reals that are added in fixed point.
template <class T>
inline constexpr bool is_scaled = !meta::is_integral<T> && meta::is_same<running_sum<T>, wide>;

/// Integers wrap.
template <class Sum>
HEDDLE_FUNCTION HEDDLE_INLINE Sum plus(Sum a, Sum b) {
  if constexpr (meta::is_integral<Sum>) {
    return static_cast<Sum>(to_bits(a) + to_bits(b));
  } else {
    return a + b;
  }
}

template <class Sum>
HEDDLE_FUNCTION HEDDLE_INLINE void add_atomically(Sum& sum, Sum amount) {
  if constexpr (meta::is_same<Sum, wide>) {
    // Whoever makes the low word wrap adds the carry.
    if (amount.low != 0 && atomic_ref{sum.low}.fetch_add(amount.low) + amount.low < amount.low) ++amount.high;
    if (amount.high != 0) atomic_ref{sum.high}.fetch_add(amount.high);
  } else {
    atomic_ref<Sum>{sum}.fetch_add(amount);
  }
}

/// Copies of the cells in a team's scratch memory. Only atomics of 32 bits are single instructions there, so
/// a sum in fixed point has its low words in planes of their own, and the rare carry from them goes to the
/// launch's sums.
template <class T>
struct scratch_sums {
  using sum = running_sum<T>;
  static constexpr bool has_planes = meta::is_same<sum, wide>;
  using word = meta::conditional<has_planes, uint32_t, sum>;
  static constexpr int planes = !has_planes               ? 1
                                : meta::is_integral<T>    ? static_cast<int>(sizeof(T)) / 4
                                : meta::is_same<T, float> ? 2
                                                          : 3;

  word* words;
  int plane_size;
  int copies;  ///< A power of two.

  /// A copy starts in the middle of its range. From zero, it would carry each time that its sign changed.
  static constexpr uint32_t middle = 1U << 31U;

  HEDDLE_FUNCTION void clear(index_t k) const {
    if constexpr (has_planes) {
      words[k] = k >= index_t{planes - 1} * plane_size ? middle : 0;
    } else {
      words[k] = {};
    }
  }

  /// Adds to copy `k % copies`. `beyond` is the launch's sum for the cell.
  HEDDLE_FUNCTION HEDDLE_INLINE void add(int cell, int k, sum amount, sum& beyond) const {
    word* const first = words + (cell * copies + (k & (copies - 1)));
    if constexpr (has_planes) {
      uint32_t carry = 0;
      HEDDLE_UNROLL
      for (int p = 0; p < planes; ++p) {
        const uint32_t part = amount.word(p) + carry;
        carry = part < carry ? 1 : 0;
        if (part != 0 && atomic_ref{first[p * plane_size]}.fetch_add(part) + part < part) carry = 1;
      }
      const wide rest = amount.from_word(planes) + wide::of_word(carry, planes);
      if (!(rest == wide{})) [[unlikely]] {
        detail::add_atomically(beyond, rest);
      }
    } else {
      detail::add_atomically(*first, amount);
    }
  }

  HEDDLE_FUNCTION sum total(int cell) const {
    sum found{};
    if constexpr (has_planes) {
      found = -wide::of_word(middle, planes - 1);
      for (int k = 1; k < copies; k *= 2) found = found + found;
    }
    for (int k = 0; k < copies; ++k) {
      // Each thread starts at another copy, so that they read different banks.
      const word* const first = words + (cell * copies + ((cell + k) & (copies - 1)));
      if constexpr (has_planes) {
        HEDDLE_UNROLL
        for (int p = 0; p < planes; ++p) found = found + wide::of_word(first[p * plane_size], p);
      } else {
        found = detail::plus(found, *first);
      }
    }
    return found;
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
