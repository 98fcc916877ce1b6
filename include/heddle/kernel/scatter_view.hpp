// What the kernel of a scatter sum adds into.
#pragma once

#include "heddle/kernel/atomic.hpp"
#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/fixed_sum.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/kernel/scatter_worker.hpp"
#include "heddle/kernel/traits.hpp"
#include "heddle/kernel/view.hpp"

namespace heddle {

/// What a `scatter_sum` can add into: a 32- or 64-bit integer, `float`, `double` or `fixed_sum`.
template <class T>
concept scatter_value = atomic_value<T> || detail::meta::same_as<T, fixed_sum>;

inline namespace HEDDLE_DETAIL_BUILD {

/// The last parameter of a `scatter_sum`'s kernel. It is indexed as a view is, and its cells take only `+=`,
/// `-=` and `++`. Every index is checked.
template <scatter_value T, int Rank = 1>
class scatter_view {
  using worker = detail::scatter_worker<T, Rank>;
  using amount_type = worker::amount_type;

 public:
  class cell {
   public:
    template <detail::meta::convertible_to<double> Term>
    HEDDLE_FUNCTION HEDDLE_INLINE void operator+=(Term term) const {
      worker_->take({index_, amount_of<false>(term)});
    }
    template <detail::meta::convertible_to<double> Term>
    HEDDLE_FUNCTION HEDDLE_INLINE void operator-=(Term term) const {
      worker_->take({index_, amount_of<true>(term)});
    }

    HEDDLE_FUNCTION HEDDLE_INLINE void operator++() const { *this += 1; }
    HEDDLE_FUNCTION HEDDLE_INLINE void operator++(int) const { *this += 1; }

    template <class Any, class Hint = detail::hint::a_scatter_cell_takes_only_plus_equals_and_minus_equals>
    void operator=(Any) const = delete;
    template <class Any, class Hint = detail::hint::a_scatter_cell_takes_only_plus_equals_and_minus_equals>
    operator Any() const = delete;
    cell(const cell&) = default;
    cell& operator=(const cell&) = delete;
    ~cell() = default;

   private:
    friend scatter_view;
    HEDDLE_FUNCTION HEDDLE_INLINE cell(worker* of, const indices<Rank>& index) : worker_{of}, index_{index} {}

    template <bool Negated, class Term>
    HEDDLE_FUNCTION HEDDLE_INLINE static amount_type amount_of(Term term) {
      if constexpr (detail::meta::is_integral<T>) {
        static_assert(detail::meta::is_integral<Term>, "heddle: integer cells take only integer terms");
        const detail::wide amount = Negated ? -detail::wide::of(term) : detail::wide::of(term);
        if constexpr (detail::meta::is_same<amount_type, T>) {
          return static_cast<T>(amount.low);
        } else {
          return amount;
        }
      } else {
        return Negated ? -static_cast<amount_type>(term) : static_cast<amount_type>(term);
      }
    }

    worker* worker_;
    indices<Rank> index_;
  };

  HEDDLE_FUNCTION HEDDLE_INLINE explicit scatter_view(worker& own) : worker_{&own} {}

  HEDDLE_FUNCTION HEDDLE_INLINE cell operator[](detail::subscript i) const
    requires(Rank == 1)
  {
    return (*this)(i);
  }

  template <detail::meta::integral... I>
    requires(sizeof...(I) + 1 == Rank)
  HEDDLE_FUNCTION HEDDLE_INLINE cell operator()(detail::subscript first, I... rest) const {
    indices<Rank> index{first.value, rest...};
#ifdef HEDDLE_CHECKED
    worker_->note_place(index, first.where);
#endif
    return {worker_, index};
  }

  template <class Hint = detail::hint::give_one_index_for_each_dimension>
    requires(Rank != 1)
  HEDDLE_FUNCTION cell operator[](index_t) const = delete;
  template <class Hint = detail::hint::give_one_index_for_each_dimension, detail::meta::integral... I>
    requires(sizeof...(I) != Rank)
  HEDDLE_FUNCTION cell operator()(I...) const = delete;

  HEDDLE_FUNCTION HEDDLE_INLINE box<Rank> bounds() const { return worker_->cells.bounds; }
  HEDDLE_FUNCTION HEDDLE_INLINE index_t extent(int dim,
                                               source_location where = source_location::current()) const {
    return detail::checked_extent(bounds(), dim, where);
  }
  HEDDLE_FUNCTION HEDDLE_INLINE index_t size() const { return bounds().size(); }

 private:
  worker* worker_;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
