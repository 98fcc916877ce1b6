// Keeping the elements that pass a test, in their order.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scatter_plan.hpp"
#include "heddle/algorithm/selection.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/future.hpp"
#include "heddle/kernel.hpp"
#include "heddle/op.hpp"
#include "heddle/queue.hpp"
#include "heddle/reduce.hpp"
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

template <bool KeepRest, class Source, class T>
struct place_elements {
  Source source;
  selection_view chosen;
  T* to;

  HEDDLE_FUNCTION void operator()(index_t i) const {
    if constexpr (KeepRest) {
      const index_t rank = chosen.rank(i);
      const index_t among_rest = chosen.count() + (i - rank);
      to[chosen.passes(i) ? rank : among_rest] = source[i];
    } else if (chosen.passes(i)) {
      to[chosen.rank(i)] = source[i];
    }
  }
};

/// For a CPU, where a branch for each element would be mispredicted half the time.
template <bool KeepRest, class Source, class T>
struct place_groups {
  place_elements<KeepRest, Source, T> each;
  index_t size;

  void operator()(index_t group) const {
    const index_t first = group * selection_group;
    const std::uint64_t mask = each.chosen.masks[group];
    const index_t before = each.chosen.before[group];
    copy(mask, first, each.to + before);
    if constexpr (KeepRest) {
      const std::uint64_t present =
          ~std::uint64_t{0} >> (selection_group - lesser(size - first, selection_group));
      copy(~mask & present, first, each.to + each.chosen.count() + (first - before));
    }
  }

  void copy(std::uint64_t mask, index_t first, T* to) const {
    for (; mask != 0; mask &= mask - 1) *to++ = each.source[first + std::countr_zero(mask)];
  }
};

struct read_count {
  const index_t* count;

  HEDDLE_FUNCTION index_t operator()(index_t /*only*/) const { return *count; }
};

/// Call it last, since whoever has the count may use the elements. A reduction knows how to deliver a value.
template <class Count>
void deliver_count(const algorithm_call& call, const Count* count, destination<Count> to) {
  reduce_to(call.q, box{1}, op::sum<Count>{}, to, read_count{count}, {.name = call.name}, call.where);
}

/// Returns false if the device has no such way, or the predicate could see that it writes as it goes.
template <class Source, class Results, class Predicate>
bool select_in_one_pass([[maybe_unused]] const algorithm_call& call, [[maybe_unused]] const Source& source,
                        [[maybe_unused]] index_t size, [[maybe_unused]] Results& results,
                        [[maybe_unused]] const Predicate& predicate,
                        [[maybe_unused]] destination<index_t> count) {
#ifdef __NVCC__
  if constexpr (native::library_selects<typename Results::element_type>) {
    const auto test =
        detail::on_device(detail::build_around<bool>(predicate, [](const auto& side) { return side; }));
    if (call.q.policy() != native_policy || size == 0 ||
        native::needs_plain_loads(test_elements<Source, decltype(test)>{source, test, nullptr}) ||
        may_reach(&test, sizeof test, detail::region_of(detail::writing(results.data(), results.size()))))
      return false;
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
  if constexpr (KeepRest) require_same_size(call, input, results.described());
  if (results.size() < input.size) wrong_size(call, results.described(), "at least", input.size, input);
  if constexpr (!KeepRest) {
    if (detail::select_in_one_pass(call, source, input.size, results, predicate, count)) return;
  }
  const selection chosen{call, source, input.size, predicate};
  using element = typename Results::element_type;
  const place_elements<KeepRest, Source, element> place{source, chosen.read(), results.data()};
  if (runs_on_cores(call.q)) {
    host::for_each(call.q, box{divide_up(input.size, selection_group)},
                   place_groups<KeepRest, Source, element>{place, input.size}, {.name = call.name},
                   call.where);
  } else {
    detail::step(call, input.size, place);
  }
  results.write_back();
  detail::deliver_count(call, chosen.count(), count);
}

template <bool KeepRest, class From, class To, class Predicate>
void select(const algorithm_call& call, const From& from, To& to, const Predicate& predicate,
            destination<index_t> count) {
  auto results = detail::output_sequence(call, to, "output", access::out);
  call.watch.add_result(count.value);
  if constexpr (storage<From>) {
    auto values = detail::input_sequence(call, from, "input");
    values.keep_apart_from(results);
    detail::select_from<KeepRest>(call, detail::reading(values.data(), values.size()), values.described(),
                                  results, predicate, count);
  } else {
    using index = value_of<To>;
    const box<1> range{from};
    const operand input{"range", {}, detail::checked_size_for<host_half<Predicate>>(range, call.where)};
    const auto fits = [](index_t i) {
      return static_cast<index_t>(static_cast<index>(i)) == i && (std::is_signed_v<index> || i >= 0);
    };
    if (input.size > 0 && !(fits(range.lower(0)) && fits(range.upper(0) - 1)))
      refuse(call, results.described(), "can't hold every index of the range", "Give it a wider type.");
    detail::select_from<KeepRest>(call, counting_from<index>{range.lower(0)}, input, results, predicate,
                                  count);
  }
}

template <bool KeepRest, class From, class To, class Predicate>
future<index_t> select(const algorithm_call& call, const From& from, To& to, const Predicate& predicate) {
  pending_value count{call.q, sizeof(index_t), call.where};
  detail::select<KeepRest>(call, from, to, predicate, count.target<index_t>());
  count.mark_submitted(call.where);
  return future<index_t>{std::move(count)};
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Copies the elements for which `predicate(element)` holds to the front of `to`, in their order, and gives
/// their number. The predicate is called once for each. `to` has room for all of `from`, keeps its other
/// elements, and may be `from` itself. If `from` is a count or a `box<1>`, its indices are the elements.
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
