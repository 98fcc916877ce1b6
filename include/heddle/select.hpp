// Keeping the elements that pass a test, in their order.
#pragma once

#include <concepts>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/placing.hpp"
#include "heddle/algorithm/selection.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/future.hpp"
#include "heddle/kernel.hpp"
#include "heddle/queue.hpp"
#include "heddle/scalar.hpp"

#ifdef __NVCC__
#include "heddle/launch/gpu/select_nvidia.hpp"
#endif

namespace heddle {
namespace detail {

template <class From>
concept line_of_indices = std::integral<From> || std::same_as<From, box<1>>;

/// Storage with the elements of `To`, or a range whose indices `To` can hold.
template <class From, class To>
concept selection_source = (storage<From> && same_elements<const From, To>) ||
                           (line_of_indices<From> && std::integral<value_of<To>>);

template <class Predicate, class To>
concept test_of = std::predicate<const host_half<Predicate>&, const value_of<To>&>;

inline namespace HEDDLE_DETAIL_BUILD {

/// Returns false if the device has no such way, or the predicate could see that it writes as it goes.
template <class Source, class Results, class Predicate>
bool select_in_one_pass([[maybe_unused]] const algorithm_call& call, [[maybe_unused]] const Source& source,
                        [[maybe_unused]] index_t size, [[maybe_unused]] Results& results,
                        [[maybe_unused]] const Predicate& predicate,
                        [[maybe_unused]] destination<index_t> count) {
#ifdef __NVCC__
  if constexpr (native::library_selects<typename Results::element_type>) {
    const auto test = native::test_for_library(predicate);
    if (!native::library_may_test(call, source, size, test, results)) return false;
    auto found = call.temporary<index_t>(1);
    native::library_select(call, source, size, results.data(), found.data(), test);
    results.write_back();
    detail::deliver_count(call, found.data(), count);
    return true;
  }
#endif
  return false;
}

template <bool KeepRest, class Source, class Results, class Predicate>
void select_from(const algorithm_call& call, const Source& source, const operand& input, Results& results,
                 const Predicate& predicate, destination<index_t> count) {
  if constexpr (KeepRest) require_paired(call, input, results.described());
  detail::require_room(call, results, input);
  if constexpr (!KeepRest) {
    if (detail::select_in_one_pass(call, source, input.size, results, predicate, count)) return;
  }
  const selection chosen{call, source, input.size, predicate};
  detail::place_chosen<KeepRest>(call, chosen, source, input.size, results.data());
  results.write_back();
  detail::deliver_count(call, chosen.count(), count);
}

/// Calls `work(source, input)`, where `source[i]` is an element of `from` that no write to `results` changes.
template <class Predicate, class From, class Work, class Results, class... More>
void with_source(const algorithm_call& call, const From& from, const Work& work, Results& results,
                 More&... more) {
  if constexpr (storage<From>) {
    auto values = detail::input_sequence(call, from, "input");
    (values.keep_apart_from(results), ..., values.keep_apart_from(more));
    work(detail::reading(values.data(), values.size()), values.described());
  } else {
    using index = typename Results::element_type;
    const box<1> range{from};
    const operand input{"range", {}, detail::checked_size_for<host_half<Predicate>>(range, call.where)};
    const auto fits = [](index_t i) {
      return static_cast<index_t>(static_cast<index>(i)) == i && (std::is_signed_v<index> || i >= 0);
    };
    if (input.size > 0 && !(fits(range.lower(0)) && fits(range.upper(0) - 1)))
      refuse(call, results.described(), "can't hold every index of the range", "Give it a wider type.");
    work(counting_from<index>{range.lower(0)}, input);
  }
}

template <bool KeepRest, class From, class To, class Predicate>
void select(const algorithm_call& call, const From& from, To& to, const Predicate& predicate,
            destination<index_t> count) {
  auto results = detail::output_sequence(call, to, "output", access::out);
  call.watch.add_result(count.value);
  const auto work = [&](const auto& source, const operand& input) {
    detail::select_from<KeepRest>(call, source, input, results, predicate, count);
  };
  detail::with_source<Predicate>(call, from, work, results);
}

template <bool KeepRest, class From, class To, class Predicate>
future<index_t> select(const algorithm_call& call, const From& from, To& to, const Predicate& predicate) {
  return detail::count_later<index_t>(
      call, [&](destination<index_t> count) { detail::select<KeepRest>(call, from, to, predicate, count); });
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Copies the elements for which `predicate(element)` holds to the front of `to`, in their order, and gives
/// their number. The predicate is called once for each. `to` has room for all of `from`, keeps its other
/// elements, and may be `from` itself. If `from` is a count or a `box<1>`, its indices are the elements.
///
/// Such indices must fit the integer type of `to`.
template <class From, detail::output To, detail::test_of<To> Predicate>
  requires detail::selection_source<From, To>
future<index_t> copy_if(const queue& q, const From& from, To&& to, const Predicate& predicate,
                        source_location where = source_location::current()) {
  return detail::select<false>({q, "copy_if", where}, from, to, predicate);
}

/// As `copy_if`, but the number replaces the value of `count` and stays on the device.
template <class From, detail::output To, detail::test_of<To> Predicate>
  requires detail::selection_source<From, To>
void copy_if_into(const queue& q, const From& from, To&& to, scalar<index_t>& count,
                  const Predicate& predicate, source_location where = source_location::current()) {
  detail::bind_scalar(q, count.data(), count.name(), access::out, where);
  detail::select<false>({q, "copy_if", where}, from, to, predicate, {count.data(), nullptr});
}

/// As `copy_if`, and the elements that fail follow, also in their order. `to` is as long as `from`.
template <class From, detail::output To, detail::test_of<To> Predicate>
  requires detail::selection_source<From, To>
future<index_t> partition(const queue& q, const From& from, To&& to, const Predicate& predicate,
                          source_location where = source_location::current()) {
  return detail::select<true>({q, "partition", where}, from, to, predicate);
}

/// As `partition`, but the number that pass replaces the value of `count` and stays on the device.
template <class From, detail::output To, detail::test_of<To> Predicate>
  requires detail::selection_source<From, To>
void partition_into(const queue& q, const From& from, To&& to, scalar<index_t>& count,
                    const Predicate& predicate, source_location where = source_location::current()) {
  detail::bind_scalar(q, count.data(), count.name(), access::out, where);
  detail::select<true>({q, "partition", where}, from, to, predicate, {count.data(), nullptr});
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
