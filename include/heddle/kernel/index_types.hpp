// Kernels that take their indices as `int`, or as another narrow integer.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle::detail {

template <int Dim, class... Parameter>
struct nth_index : meta::identity<index_t> {};
template <int Dim, class First, class... Rest>
struct nth_index<Dim, First, Rest...>
    : meta::conditional<Dim != 0, nth_index<Dim - 1, Rest...>,
                        meta::identity<meta::conditional<
                            meta::is_integral<First> && (sizeof(First) < sizeof(index_t)), First, index_t>>> {
};

template <int Dim, class Call>
struct index_parameter : meta::identity<index_t> {};
template <int Dim, class Result, class F, class... Parameter>
struct index_parameter<Dim, Result (F::*)(Parameter...) const>
    : nth_index<Dim, meta::remove_cvref<Parameter>...> {};
template <int Dim, class Result, class F, class... Parameter>
struct index_parameter<Dim, Result (F::*)(Parameter...) const noexcept>
    : nth_index<Dim, meta::remove_cvref<Parameter>...> {};

template <class F, int Dim, class = void>
struct index_choice : meta::identity<index_t> {};
template <class F, int Dim>
struct index_choice<F, Dim, decltype(void(&F::operator()))> : index_parameter<Dim, decltype(&F::operator())> {
};

/// The narrow integer, such as `int`, that a kernel takes for an index. Otherwise `index_t`.
template <class F, int Dim>
using index_taken = typename index_choice<F, Dim>::type;

/// What counts along a row. g++ can vectorise a kernel that takes `int` only if the counter is one too.
template <class F, int Rank>
using row_counter = meta::conditional<meta::is_same<index_taken<F, Rank - 1>, int>, int, index_t>;

template <class F, int Dim, int Rank>
HEDDLE_FUNCTION HEDDLE_INLINE index_taken<F, Dim> index_given(const indices<Rank>& index) {
  return static_cast<index_taken<F, Dim>>(index[Dim]);
}

/// Whether the kernel's parameters can hold every index of `range`. An `int` counter must hold its end too.
template <class F, int Dim = 0, int Rank>
HEDDLE_FUNCTION HEDDLE_INLINE bool can_take_all(const box<Rank>& range) {
  if constexpr (Dim == Rank) {
    return true;
  } else {
    using taken = index_taken<F, Dim>;
    const index_t first = range.lower(Dim);
    const index_t last = range.upper(Dim) - (meta::is_same<taken, int> || range.upper(Dim) <= first ? 0 : 1);
    const bool fits = static_cast<index_t>(static_cast<taken>(first)) == first &&
                      static_cast<index_t>(static_cast<taken>(last)) == last;
    return fits ? can_take_all<F, Dim + 1>(range) : range.empty();
  }
}

}  // namespace heddle::detail
