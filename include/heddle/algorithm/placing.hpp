// Moving the elements of a selection to their places, and delivering their number.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/selection.hpp"
#include "heddle/config.hpp"
#include "heddle/future.hpp"
#include "heddle/op.hpp"
#include "heddle/reduce.hpp"

namespace heddle::detail {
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

template <bool KeepRest, class Source, class T>
void place_chosen(const algorithm_call& call, const selection& chosen, const Source& source, index_t size,
                  T* to) {
  const place_elements<KeepRest, Source, T> place{source, chosen.read(), to};
  if (runs_on_cores(call.q)) {
    host::for_each(call.q, box{divide_up(size, selection_group)},
                   place_groups<KeepRest, Source, T>{place, size}, {.name = call.name}, call.where);
  } else {
    detail::step(call, size, place);
  }
}

struct read_count {
  const index_t* count;

  HEDDLE_FUNCTION index_t operator()(index_t /*only*/) const { return *count; }
};

/// Call it last, since whoever has the count may use the elements. A reduction knows how to deliver a value.
template <class Count>
void deliver_count(const algorithm_call& call, const Count* count, destination<Count> to) {
  reduce_to(call.q, box{1}, op::sum<Count>{}, to, read_count{count}, {.name = call.name}, call.where);
}

/// The future of what `work(destination)` delivers.
template <class Count, class Work>
future<Count> count_later(const algorithm_call& call, const Work& work) {
  pending_value count{call.q, sizeof(Count), call.where};
  work(count.target<Count>());
  count.mark_submitted(call.where);
  return future<Count>{std::move(count)};
}

template <class Results>
void require_room(const algorithm_call& call, const Results& results, const operand& input) {
  if (results.size() < input.size) wrong_size(call, results.described(), "at least", input.size, input);
}

template <class First, class Second>
void require_apart(const algorithm_call& call, First& first, Second& second) {
  if (first.overlaps(second))
    refuse(call, second.described(), "overlaps another output", "Give each memory of its own.");
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
