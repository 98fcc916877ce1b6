// The sort for any device and any comparison. Teams merge in their scratch memory, so that all other memory
// is read and written in order.
#pragma once

#include <bit>
#include <cstddef>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/merge_sort.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/team.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

/// The items that a team takes at a time. It has two such tiles, and merges from one into the other.
template <class Key, class Value>
struct sort_tile {
  using items = sort_items<Key, Value>;

  static constexpr std::size_t item_bytes = sizeof(Key) + (has_values<Value> ? sizeof(Value) : 0);
  static constexpr index_t size = lesser(2048, static_cast<index_t>(std::bit_floor(20480 / item_bytes)));
  static constexpr std::size_t scratch_bytes = 2 * static_cast<std::size_t>(size) * item_bytes;
  static constexpr bool fits = size >= 128 && alignof(Key) <= scratch_alignment;
  /// What one item of a phase merges. It is odd, so that neighbours write to different banks.
  static constexpr index_t piece = 9;

  HEDDLE_FUNCTION static items take(team& members) {
    Key* keys = members.scratch<Key>(index_t{size}).data();
    return {keys, has_values<Value> ? members.scratch<Value>(index_t{size}).data() : nullptr};
  }
};

template <class Key, class Value, class Compare>
struct sort_tiles {
  using tile = sort_tile<Key, Value>;

  sort_items<Key, Value> from;
  sort_items<Key, Value> to;
  index_t size;
  Compare before;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const sort_tiles self = *this;
    const index_t first = members.index() * tile::size;
    const index_t count = lesser(tile::size, size - first);
    auto sorted = tile::take(members);
    auto other = tile::take(members);
    members.for_each(count, [=](index_t i) { sorted.set(i, self.from, first + i); });
    members.for_each(divide_up(count, first_run),
                     sort_runs<Key, Value, Compare>{sorted, sorted, count, before});
    for (index_t width = first_run; width < count; width *= 2) {
      const merger<Key, Value, Compare> with{sorted, other, before};
      members.for_each(divide_up(count, tile::piece),
                       merge_runs<Key, Value, Compare>{with, count, width, tile::piece});
      sorted = with.to;
      other = with.from;
    }
    members.for_each(count, [=](index_t i) { self.to.set(first + i, sorted, i); });
  }
};

/// One pass over runs that are whole tiles long. A loop finds each tile's split, and then teams merge them.
template <class Key, class Value, class Compare>
struct merge_tiles {
  using tile = sort_tile<Key, Value>;

  merger<Key, Value, Compare> with;
  index_t size;
  index_t width;
  index_t* splits;

  HEDDLE_FUNCTION void operator()(index_t number) const {
    const index_t at = number * tile::size;
    splits[number] = with.split(run_pair::around(at, width, size), at);
  }

  HEDDLE_FUNCTION void operator()(team& members) const {
    const merger<Key, Value, Compare> outer = with;
    const index_t number = members.index();
    const index_t at = number * tile::size;
    const run_pair runs = run_pair::around(at, width, size);
    const index_t stop = lesser(runs.last, at + tile::size);
    const merge_piece parts =
        outer.between(runs, at, stop, splits[number], stop == runs.last ? runs.middle : splits[number + 1]);
    const index_t middle = parts.left_end - parts.left;
    const index_t count = middle + (parts.right_end - parts.right);

    const merger<Key, Value, Compare> inner{tile::take(members), tile::take(members), with.before};
    members.for_each(count, [=](index_t i) {
      inner.from.set(i, outer.from, i < middle ? parts.left + i : parts.right + (i - middle));
    });
    members.for_each(divide_up(count, tile::piece), [=](index_t k) {
      inner.merge({0, middle, count}, k * tile::piece, lesser(count, (k + 1) * tile::piece));
    });
    members.for_each(count, [=](index_t i) { outer.to.set(at + i, inner.to, i); });
  }
};

template <class Key, class Value, class Compare>
void generic_sort(const algorithm_call& call, const sort_job<Key, Value>& job, const Compare& before) {
  using tile = sort_tile<Key, Value>;
  using items = sort_items<Key, Value>;
  if constexpr (tile::fits) {
    const index_t tiles = divide_up(job.size, tile::size);
    const team_options options{.name = call.name, .scratch_bytes = tile::scratch_bytes};
    auto splits = call.temporary<index_t>(tiles);
    const auto first_runs = [&](items to) {
      const auto kernel = detail::build_around<bool>(before, [&]<class F>(const F& compare) {
        return sort_tiles<Key, Value, F>{job.home, to, job.size, compare};
      });
      heddle::for_each_team(call.q, tiles, kernel, options, call.where);
    };
    detail::merge_in_passes(job, tile::size, first_runs, [&](items from, items to, index_t width) {
      const auto pass = detail::build_around<bool>(before, [&]<class F>(const F& compare) {
        return merge_tiles<Key, Value, F>{{from, to, compare}, job.size, width, splits.data()};
      });
      detail::step(call, tiles, pass);
      heddle::for_each_team(call.q, tiles, pass, options, call.where);
    });
  } else {
    detail::merge_sort(call, job, before, first_run);
  }
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
