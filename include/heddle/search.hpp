// Finding where each of many values belongs among sorted ones.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/queue.hpp"
#include "heddle/view.hpp"

namespace heddle {
namespace detail {

template <class S>
concept position_output = output<S> && std::integral<value_of<S>> && sizeof(value_of<S>) > 1;

inline namespace HEDDLE_DETAIL_BUILD {

template <bool Upper, class T, class Position, class Compare>
struct find_bound {
  view<const T> sorted;
  view<const T> values;
  view<Position> positions;
  Compare before;

  HEDDLE_FUNCTION bool is_passed(index_t at, const T& value) const {
    return Upper ? !before(value, sorted[at]) : before(sorted[at], value);
  }

  HEDDLE_FUNCTION void operator()(index_t i) const {
    const T value = values[i];
    // A search stops halving where its part is empty, which spares many of them a last load from memory.
    using count_type = std::conditional_t<sizeof(Position) <= sizeof(uint32_t), uint32_t, uint64_t>;
    count_type first = 0;
    for (auto count = static_cast<count_type>(sorted.bounds().upper(0)); count > 0;) {
      const count_type middle = first + count / 2;
      const bool passes = is_passed(static_cast<index_t>(middle), value);
      first += passes ? count / 2 + 1 : 0;
      count = (count - (passes ? 1 : 0)) / 2;
    }
    positions[i] = static_cast<Position>(first);
  }
};

template <bool Upper, class Sorted, class Values, class Positions, class Compare>
void find_bounds(const algorithm_call& call, const Sorted& sorted, const Values& values, Positions& positions,
                 const Compare& before) {
  using position = value_of<Positions>;
  auto results = detail::output_sequence(call, positions, "positions", access::out);
  auto among = detail::input_sequence(call, sorted, "sorted elements");
  auto sought = detail::input_sequence(call, values, "values");
  require_paired(call, sought.described(), results.described());
  if (static_cast<uint64_t>(among.size()) > static_cast<uint64_t>(std::numeric_limits<position>::max()))
    refuse(call, results.described(), "can't hold every position", "Give it a wider type.");
  among.keep_apart_from(results);
  sought.keep_apart_from(results);
  detail::step(call, results.size(), detail::build_around<bool>(before, [&]<class F>(const F& compare) {
                 return find_bound<Upper, value_of<Sorted>, position, F>{
                     detail::reading(among.data(), among.size()),
                     detail::reading(sought.data(), sought.size()),
                     detail::writing(results.data(), results.size()), compare};
               }));
  results.write_back();
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// For each of `values`, counts the elements of `sorted` that come before it. `before` is the comparison that
/// they are sorted by.
template <detail::storage Sorted, detail::storage Values, detail::position_output Positions,
          detail::comparison_of<Sorted> Compare = detail::natural_order<false>>
  requires detail::same_elements<Sorted, Values>
void lower_bound(const queue& q, const Sorted& sorted, const Values& values, Positions&& positions,
                 const Compare& before = {}, source_location where = source_location::current()) {
  detail::find_bounds<false>({q, "lower_bound", where}, sorted, values, positions, before);
}

/// As `lower_bound`, but it also counts those that are equal to the value.
template <detail::storage Sorted, detail::storage Values, detail::position_output Positions,
          detail::comparison_of<Sorted> Compare = detail::natural_order<false>>
  requires detail::same_elements<Sorted, Values>
void upper_bound(const queue& q, const Sorted& sorted, const Values& values, Positions&& positions,
                 const Compare& before = {}, source_location where = source_location::current()) {
  detail::find_bounds<true>({q, "upper_bound", where}, sorted, values, positions, before);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
