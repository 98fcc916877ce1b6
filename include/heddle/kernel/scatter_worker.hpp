// How one thread of a scatter sum gets its terms into the sums.
#pragma once

#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/scatter_sums.hpp"
#include "heddle/kernel/traits.hpp"
#include "heddle/kernel/view_checks.hpp"

#ifdef __CUDA_ARCH__
#include "heddle/kernel/gpu/runs.hpp"
#endif

namespace heddle::detail {

/// The cells as the user numbers them.
template <int Rank>
struct scatter_cells {
  box<Rank> bounds;
  const char* name;
  fixed_scale scale;
};

enum class scatter_route : uint8_t {
  own,      ///< Into sums that no other thread uses.
  shared,   ///< Atomically.
  scratch,  ///< Atomically, into the team's copies.
};

inline namespace HEDDLE_DETAIL_BUILD {

/// Its frame makes it just before the loop, so the choices here fold away and it stays in registers.
template <class T, int Rank>
struct scatter_worker {
  using sum = running_sum<T>;
  using amount_type =
      meta::conditional<is_scaled<T>, meta::conditional<meta::is_same<T, float>, float, double>, sum>;
  static constexpr unsigned ring_size = 16;

  /// As the kernel gave it.
  struct request {
    indices<Rank> index;
    amount_type amount;
  };
  /// Once it has been checked.
  struct term {
    index_t position;  ///< Negative for no term.
    sum amount;
  };

  scatter_cells<Rank> cells;
  scatter_route route;
  sum* sums;  ///< For each cell, in index order.
  scratch_sums<T> near{};
  int item = 0;  ///< Its number in its team.

  /// On a GPU an iteration's first request waits here, so that the loads of several iterations are in flight
  /// together.
  request held{};
  bool can_hold = false;
  bool seeks_runs = false;
  /// On a CPU, null or a place where terms wait while their cells are fetched into the cache.
  term* ring = nullptr;
  unsigned taken = 0;

  /// The bits of the largest real term so far. After one that is too large, the launch's sums are thrown
  /// away.
  uint64_t largest = 0;
  /// On a CPU, a term that is too large sets this instead.
  bool has_excess = false;
  /// A GPU reports a bad index after its loop, where a call costs no registers.
  indices<Rank> refused{};
  bool has_refused = false;
  /// Where that index was given, in a build that knows.
  source_location refused_at{};

  HEDDLE_FUNCTION HEDDLE_INLINE void note_place(const indices<Rank>& index, source_location where) {
    uint64_t position = 0;
    if (!locate(index, position)) [[unlikely]] {
      refused_at = where;
    }
  }

  HEDDLE_FUNCTION HEDDLE_INLINE void take(const request& given) {
#ifdef HEDDLE_DETAIL_GPU_PASS
    if (can_hold) {
      held = given;
      can_hold = false;
      return;
    }
    term next = checked(given);
    gather(next);
    put(next);
#else
    const term next = checked(given);
    if (ring == nullptr) return add(next);
    __builtin_prefetch(sums + next.position, 1);
    term& oldest = ring[taken++ % ring_size];
    put(oldest);
    oldest = next;
#endif
  }

  HEDDLE_FUNCTION HEDDLE_INLINE term checked(const request& given) {
    uint64_t position = 0;
    if (!locate(given.index, position)) [[unlikely]] {
#ifdef HEDDLE_DETAIL_GPU_PASS
      refused = given.index;
      has_refused = true;
      position = ~uint64_t{0};
#else
      refuse(given.index);
      __builtin_unreachable();
#endif
    }
    if constexpr (is_scaled<T>) {
      return {static_cast<index_t>(position), cells.scale.units_of(within_limit(given.amount))};
    } else {
      return {static_cast<index_t>(position), given.amount};
    }
  }

  /// May hand the term to a neighbouring thread that aims at the same cell, or take such threads' terms.
  HEDDLE_FUNCTION HEDDLE_INLINE void gather([[maybe_unused]] term& given) {
#ifdef __CUDA_ARCH__
    const auto join = [](sum a, sum b) { return detail::plus(a, b); };
    const bool is_kept =
        route == scatter_route::scratch
            ? gpu::gather_runs(static_cast<int>(given.position), given.amount, join, seeks_runs)
            : gpu::gather_runs(given.position, given.amount, join, seeks_runs);
    if (!is_kept) given.position = -1;
#endif
  }

  HEDDLE_FUNCTION HEDDLE_INLINE void put(term given) const {
    if (route == scatter_route::scratch ? static_cast<int>(given.position) >= 0 : given.position >= 0)
      add(given);
  }

  /// It passes on copies, so that no address of this object escapes.
  HEDDLE_FUNCTION HEDDLE_INLINE void refuse(const indices<Rank>& index) const {
    detail::index_failed(cells.name, indices<Rank>{index}, box<Rank>{cells.bounds}, refused_at);
  }

 private:
  template <int Dim = 0>
  HEDDLE_FUNCTION HEDDLE_INLINE bool locate(const indices<Rank>& index, uint64_t& position) const {
    const auto extent = static_cast<uint64_t>(cells.bounds.extent(Dim));
    const uint64_t offset =
        static_cast<uint64_t>(index[Dim]) - static_cast<uint64_t>(cells.bounds.lower(Dim));
    position = position * extent + offset;
    bool exists = offset < extent;
    if constexpr (Dim + 1 < Rank) exists &= locate<Dim + 1>(index, position);
    return exists;
  }

  /// Zero for a term that is too large.
  template <class Real>
  HEDDLE_FUNCTION HEDDLE_INLINE Real within_limit(Real amount) {
    // As bits, a NaN is larger than any number.
    const uint64_t size = to_bits(double{amount}) << 1U >> 1U;
#ifdef HEDDLE_DETAIL_GPU_PASS
    largest = size > largest ? size : largest;
    return size > cells.scale.limit ? 0 : amount;
#else
    if (size > largest) [[unlikely]] {
      has_excess |= size > cells.scale.limit;
      if (size > cells.scale.limit) return 0;
      largest = size;
    }
    return amount;
#endif
  }

  HEDDLE_FUNCTION HEDDLE_INLINE void add(term given) const {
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
