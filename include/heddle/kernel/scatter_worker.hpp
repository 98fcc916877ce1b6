// How one thread of a scatter sum gets its terms into the sums.
#pragma once

#include "heddle/kernel/atomic.hpp"
#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/fixed_sum.hpp"
#include "heddle/kernel/traits.hpp"

#ifdef __CUDA_ARCH__
#include "heddle/kernel/gpu/runs.hpp"
#endif

namespace heddle::detail {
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
                                : meta::is_integral<T>    ? static_cast<int>(sizeof(T) / sizeof(uint32_t))
                                : meta::is_same<T, float> ? 2
                                                          : 3;

  word* words;
  int plane_size;
  int copies;  ///< A power of two.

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

enum class scatter_route : uint8_t {
  own,      ///< Into sums that no other thread uses.
  shared,   ///< Atomically.
  scratch,  ///< Atomically, into the team's copies.
};

template <class Sum>
struct scatter_term {
  index_t position;  ///< Negative for no term.
  Sum amount;
};

/// Its frame makes it just before the loop, so the choices here fold away and it stays in registers.
template <class T>
struct scatter_worker {
  using sum = running_sum<T>;
  using term = scatter_term<sum>;
  static constexpr unsigned ring_size = 16;

  scatter_route route;
  sum* sums;  ///< For each cell, in index order.
  scratch_sums<T> near{};
  int item = 0;  ///< Its number in its team.

  /// On a GPU an iteration's first term waits here, so that the loads of several iterations are in flight
  /// together.
  term held{-1, {}};
  bool can_hold = false;
  bool seeks_runs = false;
  /// On a CPU, null or a place where terms wait while their cells are fetched into the cache.
  term* ring = nullptr;
  unsigned taken = 0;

  /// The bits of the largest real term so far.
  uint64_t largest = 0;
  /// On a CPU, a term that is too large sets this instead.
  bool has_excess = false;
  /// A GPU reports a bad index after its loop, where a call costs no registers.
  index_t refused[max_rank]{};
  bool has_refused = false;

  HEDDLE_FUNCTION HEDDLE_INLINE void take(term given) {
#ifdef HEDDLE_DETAIL_GPU_PASS
    if (can_hold) {
      held = given;
      can_hold = false;
      return;
    }
#else
    if (ring != nullptr) {
      __builtin_prefetch(sums + given.position, 1);
      term& oldest = ring[taken++ % ring_size];
      put(oldest);
      oldest = given;
      return;
    }
    if (given.position < 0) __builtin_unreachable();
#endif
    put(given);
  }

  HEDDLE_FUNCTION HEDDLE_INLINE void put(term given) {
#ifdef __CUDA_ARCH__
    const auto add = [](sum a, sum b) { return detail::plus(a, b); };
    if (route == scatter_route::scratch
            ? !gpu::gather_runs(static_cast<int>(given.position), given.amount, add, seeks_runs)
            : !gpu::gather_runs(given.position, given.amount, add, seeks_runs))
      return;
#endif
    if (given.position < 0) return;
    sum& far = sums[given.position];
    if (route == scatter_route::own) {
      far = detail::plus(far, given.amount);
    } else if (route == scatter_route::shared) {
      detail::add_atomically(far, given.amount);
    } else {
      near.add(static_cast<int>(given.position), item, given.amount, far);
    }
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
