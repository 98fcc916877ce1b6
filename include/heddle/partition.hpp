// Sorting elements into three groups by two tests, in their order.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/placing.hpp"
#include "heddle/algorithm/selection.hpp"
#include "heddle/config.hpp"
#include "heddle/future.hpp"
#include "heddle/ops.hpp"
#include "heddle/queue.hpp"
#include "heddle/select.hpp"

namespace heddle {
namespace detail {

using two_counts = values<index_t, index_t>;

inline namespace HEDDLE_DETAIL_BUILD {

template <class Source, class Predicate>
struct test_the_rest {
  Source source;
  selection_view taken;
  Predicate predicate;

  HEDDLE_FUNCTION bool operator()(index_t i) const { return !taken.passes(i) && predicate(source[i]); }
};

template <class Source, class T>
struct place_in_three {
  Source source;
  selection_view first;
  selection_view second;
  three_parts<T> to;

  HEDDLE_FUNCTION void operator()(index_t i) const {
    const index_t firsts = first.rank(i);
    const index_t seconds = second.rank(i);
    T* const if_not_first = second.passes(i) ? to.second + seconds : to.rest + (i - firsts - seconds);
    *(first.passes(i) ? to.first + firsts : if_not_first) = source[i];
  }
};

struct read_two_counts {
  const index_t* first;
  const index_t* second;

  HEDDLE_FUNCTION two_counts operator()(index_t /*only*/) const { return {*first, *second}; }
};

template <class Source, class IsFirst, class IsSecond, class First, class Second, class Rest>
void partition_three(const algorithm_call& call, const Source& source, const operand& input,
                     const IsFirst& is_first, const IsSecond& is_second, First& first, Second& second,
                     Rest& rest, destination<two_counts> counts) {
  using element = typename First::element_type;
  detail::require_room(call, first, input);
  detail::require_room(call, second, input);
  detail::require_room(call, rest, input);
  detail::require_apart(call, first, second);
  detail::require_apart(call, first, rest);
  detail::require_apart(call, second, rest);
  const three_parts<element> to{first.data(), second.data(), rest.data()};
  const auto deliver = [&](const read_two_counts& found) {
    first.write_back();
    second.write_back();
    rest.write_back();
    detail::reduce_to(call.q, 1, ops{op::sum<index_t>{}, op::sum<index_t>{}}, counts, found,
                      {.name = call.name}, call.where);
  };
#ifdef __NVCC__
  if constexpr (native::library_selects<element>) {
    const struct {
      decltype(native::test_for_library(is_first)) one;
      decltype(native::test_for_library(is_second)) other;
    } tests{native::test_for_library(is_first), native::test_for_library(is_second)};
    // Both run in one kernel, so neither may write what the other reads.
    if (native::library_may_test(call, source, input.size, tests, first, second, rest)) {
      auto found = call.temporary<index_t>(2);
      native::library_partition(call, source, input.size, to, found.data(), tests.one, tests.other);
      return deliver({found.data(), found.data() + 1});
    }
  }
#endif
  const selection firsts{call, source, input.size, is_first};
  const selection seconds{call, counting_from<index_t>{0}, input.size,
                          detail::build_around<bool>(is_second, [&]<class F>(const F& test) {
                            return test_the_rest<Source, F>{source, firsts.read(), test};
                          })};
  detail::step(call, input.size, place_in_three<Source, element>{source, firsts.read(), seconds.read(), to});
  deliver({firsts.count(), seconds.count()});
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Copies each element to the front of `first` if `is_first` holds for it, else of `second` if `is_second`
/// does, else of `rest`, and keeps their order. Gives the numbers in the first two. Each output has room for
/// all of `from`, which is anything that `copy_if` takes.
template <class From, detail::output First, detail::output Second, detail::output Rest,
          detail::test_of<First> IsFirst, detail::test_of<First> IsSecond>
  requires detail::selection_source<From, First> && detail::same_elements<First, Second> &&
           detail::same_elements<First, Rest>
future<values<index_t, index_t>> partition(const queue& q, const From& from, First&& first, Second&& second,
                                           Rest&& rest, const IsFirst& is_first, const IsSecond& is_second,
                                           source_location where = source_location::current()) {
  const detail::algorithm_call call{q, "partition", where};
  auto firsts = detail::output_sequence(call, first, "first output", access::out);
  auto seconds = detail::output_sequence(call, second, "second output", access::out);
  auto others = detail::output_sequence(call, rest, "third output", access::out);
  if constexpr (!detail::storage<From>)
    detail::checked_size_for<detail::host_half<IsSecond>>(box<1>{from}, where);
  return detail::count_later<detail::two_counts>(call, [&](detail::destination<detail::two_counts> counts) {
    call.watch.add_result(counts.value);
    const auto work = [&](const auto& source, const detail::operand& input) {
      detail::partition_three(call, source, input, is_first, is_second, firsts, seconds, others, counts);
    };
    detail::with_source<IsFirst>(call, from, work, firsts, seconds, others);
  });
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
