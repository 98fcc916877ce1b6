// A stable sort for any comparison, written on loops alone.
#pragma once

#include <utility>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/indexing.hpp"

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

/// Two sorted runs that lie side by side, and merge into the same positions.
template <class Position>
struct run_pair {
  Position first;
  Position middle;
  Position last;

  /// The pair that holds unit number `at`, where runs have `width` units, a power of two.
  HEDDLE_FUNCTION static run_pair around(Position at, Position width, Position size, Position unit = 1) {
    const Position first = (at & -(2 * width)) * unit;
    const auto after = [=](Position units) {
      return size - first < units * unit ? size : first + units * unit;
    };
    return {first, after(width), after(2 * width)};
  }
};

/// The items of each run that make up one piece of a merge.
template <class Position>
struct merge_piece {
  Position left;
  Position left_end;
  Position right;
  Position right_end;
};

/// Binary search finds which items make up any piece of the output, so pieces are independent and the last
/// merge is as parallel as the first.
template <class Key, class Value, class Compare>
struct merger {
  sort_items<Key, Value> from;
  sort_items<Key, Value> to;
  Compare before;

  /// How far the left run has been used when the output reaches `at`.
  template <class Position>
  HEDDLE_FUNCTION Position split(const run_pair<Position>& runs, Position at) const {
    const Position in_right = runs.last - runs.middle;
    Position low = at - runs.first < in_right ? runs.first : at - in_right;
    Position high = at < runs.middle ? at : runs.middle;
    while (low < high) {
      const Position left = low + ((high - low) >> 1);
      if (goes_first(runs.middle + (at - left) - 1, left)) {
        high = left;
      } else {
        low = left + 1;
      }
    }
    return low;
  }

  /// The piece from `at` to `stop`, given the splits at both. If they contradict each other, some item would
  /// be taken twice and another lost, so that is reported. The piece is then copied as it is, since later
  /// steps would take a gap for items.
  template <class Position>
  HEDDLE_FUNCTION merge_piece<Position> between(const run_pair<Position>& runs, Position at, Position stop,
                                                Position left, Position left_end) const {
    const merge_piece<Position> piece{left, left_end, runs.middle + (at - left),
                                      runs.middle + (stop - left_end)};
    const bool sound = piece.left <= piece.left_end && piece.right <= piece.right_end;
    return check_argument(sound, "the comparison is a strict weak order")
               ? piece
               : merge_piece<Position>{at, stop, stop, stop};
  }

  /// Writes the output from `at` to `stop`.
  HEDDLE_FUNCTION void merge(const run_pair<index_t>& runs, index_t at, index_t stop) const {
    auto [left, left_end, right, right_end] = between(runs, at, stop, split(runs, at), split(runs, stop));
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

 private:
  HEDDLE_FUNCTION bool goes_first(index_t right, index_t left) const {
    const Key* keys = from.keys;
    return before(keys[right], keys[left]);
  }
};

/// Merges neighbouring runs of `width` items. Each index writes `piece` items.
template <class Key, class Value, class Compare>
struct merge_runs {
  merger<Key, Value, Compare> with;
  index_t size;
  index_t width;
  index_t piece;

  HEDDLE_FUNCTION void operator()(index_t number) const {
    const index_t end = lesser(size, (number + 1) * piece);
    for (index_t at = number * piece; at < end;) {
      const auto runs = run_pair<index_t>::around(at, width, size);
      const index_t stop = lesser(end, runs.last);
      with.merge(runs, at, stop);
      at = stop;
    }
  }
};

/// Calls `first_runs(to)` to sort runs of `width` items, and then `merge(from, to, width)` until one is left.
template <class Key, class Value, class Start, class Merge>
void merge_in_passes(const sort_job<Key, Value>& job, index_t width, const Start& first_runs,
                     const Merge& merge) {
  // The runs start on whichever side leaves the last merge at home.
  sort_items<Key, Value> from = job.home;
  sort_items<Key, Value> to = job.spare;
  for (index_t wider = width; wider < job.size; wider *= 2) std::swap(from, to);
  first_runs(from);
  for (; width < job.size; width *= 2, std::swap(from, to)) merge(from, to, width);
}

/// Stable. `piece` is the number of items that one index of a loop merges.
template <class Key, class Value, class Compare>
void merge_sort(const algorithm_call& call, const sort_job<Key, Value>& job, const Compare& before,
                index_t piece) {
  using items = sort_items<Key, Value>;
  const auto first_runs = [&](items to) {
    detail::step(call, divide_up(job.size, first_run),
                 detail::build_around<bool>(before, [&]<class F>(const F& compare) {
                   return sort_runs<Key, Value, F>{job.home, to, job.size, compare};
                 }));
  };
  detail::merge_in_passes(job, first_run, first_runs, [&](items from, items to, index_t width) {
    detail::step(call, divide_up(job.size, piece),
                 detail::build_around<bool>(before, [&]<class F>(const F& compare) {
                   return merge_runs<Key, Value, F>{{from, to, compare}, job.size, width, piece};
                 }));
  });
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
