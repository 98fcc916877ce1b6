// What the kernel of a scatter sum adds into.
#pragma once

#include "heddle/kernel/atomic.hpp"
#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/fixed_sum.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/kernel/traits.hpp"
#include "heddle/kernel/view_checks.hpp"

#if defined(__CUDA_ARCH__)
#include "heddle/kernel/gpu/runs.hpp"
#endif

namespace heddle {

/// What a `scatter_sum` can add into: a 32- or 64-bit integer, `float`, `double` or `fixed_sum`.
template <class T>
concept scatter_value = atomic_value<T> || detail::meta::same_as<T, fixed_sum>;

namespace detail {

/// How a real term becomes a whole number of units.
struct fixed_scale {
  /// The bits of the largest term, for floats and for doubles. A float's fit one word, which is quicker.
  static constexpr int float_bits = 56;
  static constexpr int double_bits = 80;
  /// A term that is this many bits below the bound still loses nothing.
  static constexpr int spare_bits = 26;

  double factor;   ///< Turns a float into units, and a double into 2^63 units.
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
      return wide{static_cast<uint64_t>(above) << 63U, static_cast<uint64_t>(above >> 1U)} + wide::of(below);
    }
  }
};

/// The cells as the user numbers them.
template <int Rank>
struct scatter_cells {
  box<Rank> bounds;
  const char* name;
  fixed_scale scale;
};

inline namespace HEDDLE_DETAIL_BUILD {

#ifdef HEDDLE_REPRODUCIBLE
template <class T>
using running_sum = wide;
#else
/// What the terms for a cell of `T` are added up in.
template <class T>
using running_sum = meta::conditional<meta::is_same<T, fixed_sum>, wide, T>;
#endif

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
    if (atomic_ref{sum.low}.fetch_add(amount.low) + amount.low < amount.low) ++amount.high;
    if (amount.high != 0) atomic_ref{sum.high}.fetch_add(amount.high);
  } else {
    atomic_ref<Sum>{sum}.fetch_add(amount);
  }
}

/// Where one worker's terms go. Its frame makes it just before the loop, so the choices fold away.
template <class Sum>
struct scatter_sink {
  Sum* sums;          ///< For each cell, in index order.
  int spacing;        ///< From one cell's sum to the next.
  bool is_shared;     ///< Other workers add into them too.
  uint64_t* largest;  ///< The bits of the worker's largest real term so far.

  HEDDLE_FUNCTION HEDDLE_INLINE void add(index_t position, Sum amount) const {
    Sum& sum = sums[position * spacing];
    if (!is_shared) {
      sum = detail::plus(sum, amount);
      return;
    }
#if defined(__CUDA_ARCH__)
    if (spacing < 32 && !gpu::gather_runs(position, amount, [](Sum a, Sum b) { return detail::plus(a, b); }))
      return;
#endif
    detail::add_atomically(sum, amount);
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// The last parameter of a `scatter_sum`'s kernel. It is indexed as a view is, and its cells take only `+=`
/// and `-=`. Every index is checked.
template <scatter_value T, int Rank = 1>
class scatter_view {
  using sum = detail::running_sum<T>;
  using real = detail::meta::conditional<detail::meta::is_same<T, float>, float, double>;

 public:
  class cell {
   public:
    template <detail::meta::convertible_to<double> Term>
    HEDDLE_FUNCTION HEDDLE_INLINE void operator+=(Term term) const {
      add<false>(term);
    }
    template <detail::meta::convertible_to<double> Term>
    HEDDLE_FUNCTION HEDDLE_INLINE void operator-=(Term term) const {
      add<true>(term);
    }

    template <class Any, class Hint = detail::hint::a_scatter_cell_takes_only_plus_equals_and_minus_equals>
    void operator=(Any) const = delete;
    template <class Any, class Hint = detail::hint::a_scatter_cell_takes_only_plus_equals_and_minus_equals>
    operator Any() const = delete;
    cell(const cell&) = default;
    cell& operator=(const cell&) = delete;
    ~cell() = default;

   private:
    friend scatter_view;
    HEDDLE_FUNCTION HEDDLE_INLINE cell(const scatter_view& of, index_t position, bool exists)
        : sink_{of.sink_}, scale_{of.cells_.scale}, position_{position}, exists_{exists} {}

    template <bool Negated, class Term>
    HEDDLE_FUNCTION HEDDLE_INLINE void add(Term term) const {
      if (!exists_) return;
      if constexpr (detail::meta::is_integral<T>) {
        static_assert(detail::meta::is_integral<Term>, "heddle: integer cells take only integer terms");
        const detail::wide amount = Negated ? -detail::wide::of(term) : detail::wide::of(term);
        if constexpr (detail::meta::is_same<sum, T>) {
          sink_.add(position_, static_cast<T>(amount.low));
        } else {
          sink_.add(position_, amount);
        }
      } else if constexpr (detail::meta::is_same<sum, T>) {
        sink_.add(position_, Negated ? -static_cast<T>(term) : static_cast<T>(term));
      } else {
        const real amount = Negated ? -static_cast<real>(term) : static_cast<real>(term);
        // As bits, a NaN is larger than any number.
        const uint64_t size = detail::to_bits(double{amount}) << 1U >> 1U;
        if (size > *sink_.largest) *sink_.largest = size;
        if (size <= scale_.limit) sink_.add(position_, scale_.units_of(amount));
      }
    }

    detail::scatter_sink<sum> sink_;
    detail::fixed_scale scale_;
    index_t position_;
    bool exists_;
  };

  HEDDLE_FUNCTION HEDDLE_INLINE scatter_view(const detail::scatter_cells<Rank>& cells,
                                             const detail::scatter_sink<sum>& sink)
      : cells_{cells}, sink_{sink} {}

  template <detail::meta::integral I>
    requires(Rank == 1)
  HEDDLE_FUNCTION HEDDLE_INLINE cell operator[](I i) const {
    return (*this)(i);
  }

  template <detail::meta::integral... I>
    requires(sizeof...(I) == Rank)
  HEDDLE_FUNCTION HEDDLE_INLINE cell operator()(I... i) const {
    uint64_t position = 0;
    bool exists = true;
    int d = 0;
    ((exists &= step(position, d++, static_cast<index_t>(i))), ...);
    if (!exists) [[unlikely]] {
      // Copies, so that this object can stay in registers.
      detail::index_failed(cells_.name, indices<Rank>{i...}, box<Rank>{cells_.bounds}, source_location{});
    }
    return {*this, static_cast<index_t>(position), exists};
  }

  template <class Hint = detail::hint::give_one_index_for_each_dimension, detail::meta::integral... I>
    requires(sizeof...(I) != Rank)
  HEDDLE_FUNCTION cell operator()(I...) const = delete;

  HEDDLE_FUNCTION const box<Rank>& bounds() const { return cells_.bounds; }
  HEDDLE_FUNCTION index_t size() const { return cells_.bounds.size(); }

 private:
  HEDDLE_FUNCTION HEDDLE_INLINE bool step(uint64_t& position, int d, index_t index) const {
    const auto extent = static_cast<uint64_t>(cells_.bounds.extent(d));
    const uint64_t offset = static_cast<uint64_t>(index) - static_cast<uint64_t>(cells_.bounds.lower(d));
    position = position * extent + offset;
    return offset < extent;
  }

  detail::scatter_cells<Rank> cells_;
  detail::scatter_sink<sum> sink_;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
