// Runs of equal neighbours: keeping the first of each, and reducing the values that go with each.
#pragma once

#include <concepts>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/placing.hpp"
#include "heddle/algorithm/row_results.hpp"
#include "heddle/algorithm/run_totals.hpp"
#include "heddle/algorithm/selection.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/future.hpp"
#include "heddle/op.hpp"
#include "heddle/queue.hpp"

#ifdef __NVCC__
#include "heddle/launch/gpu/select_nvidia.hpp"
#endif

namespace heddle {
namespace detail {

struct equal_values {
  template <std::equality_comparable T>
  HEDDLE_FUNCTION bool operator()(const T& a, const T& b) const {
    return a == b;
  }
};

/// Whether the order of combination can't change a bit of the totals.
template <class Op, class T>
inline constexpr bool is_exact_on =
    std::is_integral_v<T> && meta::is_one_of<Op, op::sum<T>, op::min<T>, op::max<T>>;

inline namespace HEDDLE_DETAIL_BUILD {

template <class T, class Equal>
struct starts_run {
  view<const T> keys;
  Equal equal;

  HEDDLE_FUNCTION bool operator()(index_t i) const { return i == 0 || !equal(keys[i - 1], keys[i]); }
};

template <class T, class Equal>
selection run_starts(const algorithm_call& call, const view<const T>& keys, const Equal& equal) {
  return {call, counting_from<index_t>{0}, keys.size(),
          detail::build_around<bool>(equal,
                                     [&]<class F>(const F& same) { return starts_run<T, F>{keys, same}; })};
}

template <class T, class Results, class Equal>
void keep_run_starts(const algorithm_call& call, const view<const T>& keys, Results& results,
                     const Equal& equal, destination<index_t> count) {
  const auto deliver = [&](const index_t* found) {
    results.write_back();
    detail::deliver_count(call, found, count);
  };
#ifdef __NVCC__
  if constexpr (std::is_same_v<Equal, equal_values> && std::is_arithmetic_v<T> &&
                native::library_selects<T>) {
    if (call.q.policy() == native_policy && !keys.empty()) {
      auto found = call.temporary<index_t>(1);
      native::library_unique(call, keys.data(), keys.size(), results.data(), found.data());
      return deliver(found.data());
    }
  }
#endif
  const selection starts = detail::run_starts(call, keys, equal);
  detail::place_chosen<false>(call, starts, keys, keys.size(), results.data());
  deliver(starts.count());
}

template <class Key, class Value, class Op, class UniqueKeys, class Totals>
void reduce_key_runs(const algorithm_call& call, const view<const Key>& keys, const view<const Value>& values,
                     const Op& op, UniqueKeys& unique_keys, Totals& totals, destination<index_t> count) {
  const auto deliver = [&](const index_t* found) {
    unique_keys.write_back();
    totals.write_back();
    detail::deliver_count(call, found, count);
  };
#ifdef __NVCC__
  if constexpr (std::is_integral_v<Key> && is_exact_on<Op, Value> && native::library_selects<Key> &&
                native::library_selects<Value>) {
    if (call.q.policy() == native_policy && !keys.empty() && keys.size() <= index_t{1} << 30) {
      auto found = call.temporary<index_t>(1);
      native::library_reduce_by_key(call, keys.data(), values.data(), keys.size(), unique_keys.data(),
                                    totals.data(), found.data(), op);
      return deliver(found.data());
    }
  }
#endif
  const selection starts = detail::run_starts(call, keys, equal_values{});
  const run_totals<Op> job{op, static_cast<typename Op::value_type>(op.identity()), starts.read(),
                           totals.data()};
  detail::reduce_runs(call, job, keys, values, unique_keys.data());
  deliver(starts.count());
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Copies to the front of `to` each element that differs from the one before it, and gives their number. `to`
/// has room for all of `from`, keeps its other elements, and may be `from` itself.
template <detail::storage From, detail::output To, detail::comparison_of<To> Equal = detail::equal_values>
  requires detail::same_elements<const From, To>
future<index_t> unique(const queue& q, const From& from, To&& to, const Equal& equal = {},
                       source_location where = source_location::current()) {
  const detail::algorithm_call call{q, "unique", where};
  auto results = detail::output_sequence(call, to, "output", access::out);
  auto keys = detail::input_sequence(call, from, "input");
  detail::require_room(call, results, keys.described());
  keys.keep_apart_from(results);
  return detail::count_later<index_t>(call, [&](detail::destination<index_t> count) {
    call.watch.add_result(count.value);
    detail::keep_run_starts(call, detail::reading(keys.data(), keys.size()), results, equal, count);
  });
}

/// For each run of equal keys, puts its first key in `unique_keys` and the combination of its values in
/// `totals`, and gives the number of runs. Both have room for all the keys, and keep their other elements.
/// The operation need only be associative, and `argmin` gives a position.
template <detail::storage Keys, detail::storage Values, detail::output UniqueKeys, detail::output Totals,
          operation Op = op::sum<detail::value_of<Totals>>>
  requires detail::same_elements<const Keys, UniqueKeys> && detail::results_of<Totals, Op>
future<index_t> reduce_by_key(const queue& q, const Keys& keys, const Values& values,
                              UniqueKeys&& unique_keys, Totals&& totals, const Op& op = {},
                              source_location where = source_location::current()) {
  const detail::algorithm_call call{q, "reduce_by_key", where};
  auto keys_out = detail::output_sequence(call, unique_keys, "unique keys", access::out);
  auto totals_out = detail::output_sequence(call, totals, "totals", access::out);
  auto keys_in = detail::input_sequence(call, keys, "keys");
  auto values_in = detail::input_sequence(call, values, "values");
  detail::require_paired(call, keys_in.described(), values_in.described());
  detail::require_room(call, keys_out, keys_in.described());
  detail::require_room(call, totals_out, keys_in.described());
  detail::require_apart(call, keys_out, totals_out);
  keys_in.keep_apart_from(keys_out);
  keys_in.keep_apart_from(totals_out);
  values_in.keep_apart_from(keys_out);
  values_in.keep_apart_from(totals_out);
  return detail::count_later<index_t>(call, [&](detail::destination<index_t> count) {
    call.watch.add_result(count.value);
    detail::reduce_key_runs(call, detail::reading(keys_in.data(), keys_in.size()),
                            detail::reading(values_in.data(), values_in.size()), op, keys_out, totals_out,
                            count);
  });
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
