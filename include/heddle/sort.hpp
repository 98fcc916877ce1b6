// Stable sorts.
#pragma once

#include <concepts>
#include <cstdint>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/generic_sort.hpp"
#include "heddle/algorithm/merge_sort.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"
#include "heddle/launch/dispatch.hpp"
#include "heddle/launch/host/sort.hpp"
#include "heddle/queue.hpp"

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
#include HEDDLE_DETAIL_NATIVE_HEADER(sort)
#endif

namespace heddle {

namespace detail {
inline namespace HEDDLE_DETAIL_BUILD {

template <class Key, class Value, class Compare>
void run_sort(const algorithm_call& call, const sort_job<Key, Value>& job, const Compare& before) {
  HEDDLE_DETAIL_IF_NATIVE(call.q, detail::generic_sort(call, job, before));
  detail::merge_sort(call, job, before,
                     4096);  // Long pieces, since a CPU gains nothing by searching more often.
}

template <radix_sortable Key, class Value, bool Descending>
void run_sort(const algorithm_call& call, const sort_job<Key, Value>& job,
              natural_order<Descending> /*order*/) {
  HEDDLE_DETAIL_IF_NATIVE(call.q, native::radix_sort<Descending>(call, job));
  host::radix_sort<Descending>(call, job);
}

template <class Key, class Value, class Compare>
void sort_in_place(const algorithm_call& call, Key* keys, Value* values, index_t size,
                   const Compare& before) {
  if (size < 2) return;
  auto spare_keys = call.temporary<Key>(size);
  auto spare_values = call.temporary<Value>(has_values<Value> ? size : 0);
  detail::run_sort(call, sort_job<Key, Value>{{keys, values}, {spare_keys.data(), spare_values.data()}, size},
                   before);
}

template <class Value>
struct number_values {
  view<const Value> values;
  Value* copies;
  std::uint64_t* origins;

  HEDDLE_FUNCTION void operator()(index_t i) const {
    copies[i] = values[i];
    origins[i] = static_cast<std::uint64_t>(i);
  }
};

template <class Value>
struct fetch_values {
  view<const Value> copies;
  view<const std::uint64_t> origins;
  Value* values;

  HEDDLE_FUNCTION void operator()(index_t i) const { values[i] = copies[origins[i]]; }
};

/// A value that is a machine word travels with its key. Any other moves once, when its place is known.
template <class Key, class Value, class Compare>
void sort_pairs(const algorithm_call& call, Key* keys, Value* values, index_t size, const Compare& before) {
  if constexpr (word_sized<Value>) {
    detail::sort_in_place(call, keys, reinterpret_cast<word_of<Value>*>(values), size, before);
  } else {
    auto copies = call.temporary<Value>(size);
    auto origins = call.temporary<std::uint64_t>(size);
    detail::step(call, size,
                 number_values<Value>{detail::reading(values, size), copies.data(), origins.data()});
    detail::sort_in_place(call, keys, origins.data(), size, before);
    detail::step(call, size,
                 fetch_values<Value>{detail::reading(copies.data(), size),
                                     detail::reading(origins.data(), size), values});
  }
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Sorts in place, and equal keys keep their order. `before` is `ascending`, `descending`, or a kernel that
/// takes two keys and is a strict weak order.
///
/// The first two take any type that has `<`. They put NaNs last whatever their sign and payload, and every
/// key keeps its bits. On a GPU, floating-point keys take a second temporary copy, for putting NaNs aside.
template <detail::output Keys, detail::comparison_of<Keys> Compare = detail::natural_order<false>>
void sort(const queue& q, Keys&& keys, const Compare& before = {},
          source_location where = source_location::current()) {
  const detail::algorithm_call call{q, "sort", where};
  auto sorted = detail::output_sequence(call, keys, "keys", access::inout);
  detail::sort_in_place(call, sorted.data(), static_cast<detail::no_values*>(nullptr), sorted.size(), before);
  sorted.write_back();
}

/// As `sort`, and each value moves with its key. The two have as many elements, and don't overlap.
///
/// Values may be of any type. Unless one is an aligned word of up to 8 bytes, the sort carries its position
/// instead, in 16 more bytes of temporary memory.
template <detail::output Keys, detail::output Values,
          detail::comparison_of<Keys> Compare = detail::natural_order<false>>
void sort_by_key(const queue& q, Keys&& keys, Values&& values, const Compare& before = {},
                 source_location where = source_location::current()) {
  const detail::algorithm_call call{q, "sort_by_key", where};
  auto sorted = detail::output_sequence(call, keys, "keys", access::inout);
  auto moved = detail::output_sequence(call, values, "values", access::inout);
  detail::require_paired(call, sorted.described(), moved.described());
  if (moved.overlaps(sorted))
    detail::refuse(call, moved.described(), "overlaps the keys", "Use heddle::sort to sort keys alone.");
  detail::sort_pairs(call, sorted.data(), moved.data(), sorted.size(), before);
  sorted.write_back();
  moved.write_back();
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
