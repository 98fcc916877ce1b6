// The sort for any device and any comparison, written on loops alone.
#pragma once

#include <utility>

#include "heddle/config.hpp"
#include "heddle/detail/algorithm_call.hpp"
#include "heddle/detail/indexing.hpp"
#include "heddle/detail/sort_order.hpp"
#include "heddle/kernel.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

/// The length of the sorted runs that merging starts from.
inline constexpr int first_run = 8;

/// Sorts each of the first runs by insertion. `to` may be `from`.
template <class Key, class Value, class Compare>
struct sort_runs {
  sort_items<Key, Value> from;
  sort_items<Key, Value> to;
  index_t size;
  Compare before;

  HEDDLE_FUNCTION void operator()(index_t run) const {
    const index_t first = run * first_run;
    for (index_t i = first; i < lesser(size, first + first_run); ++i) {
      Key key = from.keys[i];
      Value value = has_values<Value> ? from.values[i] : Value{};
      index_t at = i;
      for (; at > first && before(std::as_const(key), std::as_const(to.keys[at - 1])); --at)
        to.set(at, to, at - 1);
      to.set(at, {&key, &value}, 0);
    }
  }
};

/// Merges neighbouring runs of `width` items. Each index writes one piece of the output, and finds by binary
/// search which items those are, so that the last merge is as parallel as the first.
template <class Key, class Value, class Compare>
struct merge_runs {
  sort_items<Key, Value> from;
  sort_items<Key, Value> to;
  index_t size;
  index_t width;
  index_t piece;
  Compare before;
  source_location where;

  HEDDLE_FUNCTION void operator()(index_t number) const {
    const index_t end = lesser(size, (number + 1) * piece);
    for (index_t at = number * piece; at < end;) {
      const index_t first = at & -(2 * width);
      const index_t middle = lesser(size, first + width);
      const index_t last = lesser(size, middle + width);
      const index_t stop = lesser(end, last);
      const index_t left = split(first, middle, last, at);
      const index_t left_end = split(first, middle, last, stop);
      const index_t right = middle + (at - left);
      const index_t right_end = middle + (stop - left_end);
      // Otherwise two pieces would take the same item, and another would be lost.
      if (!check(left <= left_end && right <= right_end, "the comparison is a strict weak order", where))
        return;
      merge(left, left_end, right, right_end, at);
      at = stop;
    }
  }

 private:
  HEDDLE_FUNCTION bool goes_first(index_t right, index_t left) const {
    const Key* keys = from.keys;
    return before(keys[right], keys[left]);
  }

  /// How far the left run has been used when the output reaches `at`.
  HEDDLE_FUNCTION index_t split(index_t first, index_t middle, index_t last, index_t at) const {
    index_t low = at - lesser(at - first, last - middle);
    index_t high = lesser(at, middle);
    while (low < high) {
      const index_t left = low + (high - low) / 2;
      if (goes_first(middle + (at - left) - 1, left)) {
        high = left;
      } else {
        low = left + 1;
      }
    }
    return low;
  }

  HEDDLE_FUNCTION void merge(index_t left, index_t left_end, index_t right, index_t right_end,
                             index_t at) const {
    while (left < left_end && right < right_end) {
      // Arithmetic, since a branch here would be mispredicted half the time.
      const index_t from_right = goes_first(right, left) ? 1 : 0;
      to.set(at++, from, left + ((right - left) & -from_right));
      right += from_right;
      left += 1 - from_right;
    }
    while (left < left_end) to.set(at++, from, left++);
    while (right < right_end) to.set(at++, from, right++);
  }
};

/// Stable. `piece` is the number of items that one index of a loop merges.
template <class Key, class Value, class Compare>
void merge_sort(const algorithm_call& call, const sort_job<Key, Value>& job, const Compare& before,
                index_t piece) {
  // The runs start on whichever side leaves the last merge at home.
  sort_items<Key, Value> from = job.home;
  sort_items<Key, Value> to = job.spare;
  for (index_t width = first_run; width < job.size; width *= 2) std::swap(from, to);
  step(call, divide_up(job.size, first_run), build_around<bool>(before, [&]<class F>(const F& compare) {
         return sort_runs<Key, Value, F>{job.home, from, job.size, compare};
       }));
  for (index_t width = first_run; width < job.size; width *= 2, std::swap(from, to)) {
    step(call, divide_up(job.size, piece), build_around<bool>(before, [&]<class F>(const F& compare) {
           return merge_runs<Key, Value, F>{from, to, job.size, width, piece, compare, call.where};
         }));
  }
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
