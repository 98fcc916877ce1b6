// What the kernel of a scatter sum adds into.
#pragma once

#include "heddle/kernel/atomic.hpp"
#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/fixed_sum.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/kernel/scatter_worker.hpp"
#include "heddle/kernel/traits.hpp"
#include "heddle/kernel/view_checks.hpp"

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

/// The cells as the user numbers them.
template <int Rank>
struct scatter_cells {
  box<Rank> bounds;
  const char* name;
  fixed_scale scale;

  HEDDLE_FUNCTION HEDDLE_INLINE void refuse(const indices<Rank>& index) const {
    // A copy, so that this object can stay in registers.
    detail::index_failed(name, index, box<Rank>{bounds}, source_location{});
#ifndef HEDDLE_DETAIL_GPU_PASS
    __builtin_unreachable();
#endif
  }
};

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
    HEDDLE_FUNCTION HEDDLE_INLINE cell(const scatter_view& of, index_t position)
        : worker_{of.worker_}, scale_{of.cells_.scale}, position_{position} {}

    template <bool Negated, class Term>
    HEDDLE_FUNCTION HEDDLE_INLINE void add(Term term) const {
      if constexpr (detail::meta::is_integral<T>) {
        static_assert(detail::meta::is_integral<Term>, "heddle: integer cells take only integer terms");
        const detail::wide amount = Negated ? -detail::wide::of(term) : detail::wide::of(term);
        if constexpr (detail::meta::is_same<sum, T>) {
          worker_->take({position_, static_cast<T>(amount.low)});
        } else {
          worker_->take({position_, amount});
        }
      } else {
        const real amount = Negated ? -static_cast<real>(term) : static_cast<real>(term);
        if constexpr (detail::is_scaled<T>) {
          add_scaled(amount);
        } else {
          worker_->take({position_, amount});
        }
      }
    }

    /// After a term that is too large, the launch's sums are thrown away.
    HEDDLE_FUNCTION HEDDLE_INLINE void add_scaled(real amount) const {
      // As bits, a NaN is larger than any number.
      const uint64_t size = detail::to_bits(double{amount}) << 1U >> 1U;
#ifdef HEDDLE_DETAIL_GPU_PASS
      worker_->largest = size > worker_->largest ? size : worker_->largest;
      amount = size > scale_.limit ? 0 : amount;
#else
      if (size > worker_->largest) [[unlikely]] {
        worker_->has_excess |= size > scale_.limit;
        if (size > scale_.limit) return;
        worker_->largest = size;
      }
#endif
      worker_->take({position_, scale_.units_of(amount)});
    }

    detail::scatter_worker<T>* worker_;
    detail::fixed_scale scale_;
    index_t position_;
  };

  HEDDLE_FUNCTION HEDDLE_INLINE scatter_view(const detail::scatter_cells<Rank>& cells,
                                             detail::scatter_worker<T>& worker)
      : cells_{cells}, worker_{&worker} {}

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
#ifdef HEDDLE_DETAIL_GPU_PASS
      d = 0;
      ((worker_->refused[d++] = static_cast<index_t>(i)), ...);
      worker_->has_refused = true;
#else
      cells_.refuse(indices<Rank>{i...});
#endif
    }
    return {*this, exists ? static_cast<index_t>(position) : -1};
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
  detail::scatter_worker<T>* worker_;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
