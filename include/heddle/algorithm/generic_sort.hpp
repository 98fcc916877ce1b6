// The sort for any device and any comparison. Teams merge in their scratch memory, so that all other memory
// is read and written in order.
#pragma once

#include <cstddef>
#include <utility>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/merge_sort.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/team.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE void swap_if(bool swaps, T& a, T& b) {
  const T first = a;
  if (swaps) {
    a = b;
    b = first;
  }
}

/// The items that a team takes at a time: a piece for each thread. It has two such tiles, and merges from one
/// into the other.
template <class Key, class Value>
struct sort_tile {
  using items = sort_items<Key, Value>;

  static constexpr int pieces = default_block_size;
  static constexpr int item_bytes = sizeof(Key) + (has_values<Value> ? sizeof(Value) : 0);
  /// It is odd, so that neighbouring threads write to different banks.
  static constexpr int piece = item_bytes <= 4 ? 17 : item_bytes > 80 ? 0 : (80 / item_bytes - 1) | 1;
  static constexpr int size = pieces * piece;
  static constexpr bool fits = piece > 0 && alignof(Key) <= scratch_alignment;
  /// A merge loads one key past its last.
  static constexpr int room = size + 1;
  static constexpr std::size_t scratch_bytes =
      2 * (room * item_bytes + 2 * scratch_alignment) + pieces * sizeof(int);

  HEDDLE_FUNCTION static items take(team& members) {
    Key* keys = members.scratch<Key>(index_t{room}).data();
    return {keys, has_values<Value> ? members.scratch<Value>(index_t{room}).data() : nullptr};
  }

  /// Fills the tile from `from`, at `place(i)`. Past `count` it repeats the last, so that no load has a
  /// branch.
  template <class Place>
  HEDDLE_FUNCTION HEDDLE_INLINE static void load(team& members, const items& tile, const items& from,
                                                 int count, const Place& place) {
    members.for_each(int{pieces}, [=](int item) {
      HEDDLE_UNROLL
      for (int i = 0; i < size; i += pieces)
        tile.set(i + item, from, place(i + item < count ? i + item : count - 1));
    });
  }

  HEDDLE_FUNCTION HEDDLE_INLINE static void store(team& members, const items& tile, const items& to,
                                                  index_t first, int count) {
    members.for_each(int{pieces}, [=](int item) {
      HEDDLE_UNROLL
      for (int i = 0; i < size; i += pieces) {
        if (i + item < count) to.set(first + item + i, tile, i + item);
      }
    });
  }

  /// Sorts `count` items from `first`, a piece at most, in registers. It swaps only neighbours, so it is
  /// stable.
  template <class Compare>
  HEDDLE_FUNCTION HEDDLE_INLINE static void sort_piece(const items& tile, int first, int count,
                                                       const Compare& before) {
    uninitialised<Key, piece> keys;
    uninitialised<Value, piece> values;
    const items held{keys.data(), values.data()};
    const auto order = [&](int k) __attribute__((always_inline)) {
      const bool swaps =
          k + 1 < count && before(std::as_const(held.keys[k + 1]), std::as_const(held.keys[k]));
      detail::swap_if(swaps, held.keys[k], held.keys[k + 1]);
      if constexpr (has_values<Value>) detail::swap_if(swaps, held.values[k], held.values[k + 1]);
    };
    HEDDLE_UNROLL
    for (int k = 0; k < piece; ++k) held.set(k, tile, first + k);
    HEDDLE_DETAIL_ROLLED
    for (int round = 0; round < count; round += 2) {
      HEDDLE_UNROLL
      for (int k = 0; k + 1 < piece; k += 2) order(k);
      HEDDLE_UNROLL
      for (int k = 1; k + 1 < piece; k += 2) order(k);
    }
    HEDDLE_UNROLL
    for (int k = 0; k < piece; ++k) tile.set(first + k, held, k);
  }

  /// Merges each piece of a tile of `count` items. `runs_of(k)` gives the runs that piece `k` is made from.
  template <class Compare, class RunsOf>
  HEDDLE_FUNCTION HEDDLE_INLINE static void merge(team& members, const merger<Key, Value, Compare>& with,
                                                  int* splits, int count, const RunsOf& runs_of) {
    members.for_each(int{pieces}, [=](int k) {
      if (k * piece < count) splits[k] = with.split(runs_of(k), k * piece);
    });
    members.for_each(int{pieces}, [=](int k) {
      const int at = k * piece;
      if (at >= count) return;
      const run_pair<int> runs = runs_of(k);
      const bool is_last = at + piece >= runs.last;
      merge_in_registers(with, at,
                         with.between(runs, at, is_last ? runs.last : at + piece, splits[k],
                                      is_last ? runs.middle : splits[k + 1]));
    });
  }

 private:
  /// It holds the next key of each run, so that a step takes one load.
  template <class Compare>
  HEDDLE_FUNCTION HEDDLE_INLINE static void merge_in_registers(const merger<Key, Value, Compare>& with,
                                                               int at, merge_piece<int> parts) {
    auto [left, left_end, right, right_end] = parts;
    const int count = left_end - left + right_end - right;
    Key on_left = with.from.keys[left];
    Key on_right = with.from.keys[right];
#ifdef __CUDA_ARCH__  // clang warns that it can't unroll a loop with this exit.
    HEDDLE_UNROLL
#endif
    for (int k = 0; k < piece; ++k) {
      if (k == count) break;
      const bool takes_right = right < right_end && (left >= left_end || with.before(std::as_const(on_right),
                                                                                     std::as_const(on_left)));
      const int source = takes_right ? right : left;
      with.to.keys[at + k] = takes_right ? Key(on_right) : Key(on_left);
      if constexpr (has_values<Value>) with.to.values[at + k] = with.from.values[source];
      const Key next = with.from.keys[source + 1];
      if (takes_right) {
        on_right = next;
        ++right;
      } else {
        on_left = next;
        ++left;
      }
    }
  }
};

template <class Key, class Value, class Compare>
struct sort_tiles {
  using tile = sort_tile<Key, Value>;
  using team_size = fixed_team<tile::pieces>;

  sort_items<Key, Value> from;
  sort_items<Key, Value> to;
  index_t size;
  Compare before;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const index_t first = members.index() * tile::size;
    const auto count = static_cast<int>(lesser(tile::size, size - first));
    merger<Key, Value, Compare> with{tile::take(members), tile::take(members), before};
    int* const splits = members.scratch<int>(index_t{tile::pieces}).data();
    tile::load(members, with.from, from, count, [=](int i) { return first + i; });
    members.for_each(int{tile::pieces}, [=](int k) {
      tile::sort_piece(with.from, k * tile::piece,
                       static_cast<int>(lesser(tile::piece, count - k * tile::piece)), with.before);
    });
    HEDDLE_DETAIL_ROLLED
    for (int width = 1; width * tile::piece < count; width *= 2) {
      tile::merge(members, with, splits, count,
                  [=](int k) { return run_pair<int>::around(k, width, count, tile::piece); });
      detail::swap_if(true, with.from, with.to);
    }
    tile::store(members, with.from, to, first, count);
  }
};

/// One pass over runs of `width` tiles. A loop finds each tile's split, and then teams merge them.
template <class Key, class Value, class Compare>
struct merge_tiles {
  using tile = sort_tile<Key, Value>;
  using team_size = fixed_team<tile::pieces>;

  merger<Key, Value, Compare> with;
  index_t size;
  index_t width;
  index_t* splits;

  HEDDLE_FUNCTION void operator()(index_t number) const {
    splits[number] =
        with.split(run_pair<index_t>::around(number, width, size, tile::size), number * tile::size);
  }

  HEDDLE_FUNCTION void operator()(team& members) const {
    const index_t number = members.index();
    const index_t at = number * tile::size;
    const auto runs = run_pair<index_t>::around(number, width, size, tile::size);
    const index_t stop = lesser(runs.last, at + tile::size);
    const merge_piece<index_t> parts =
        with.between(runs, at, stop, splits[number], stop == runs.last ? runs.middle : splits[number + 1]);
    const auto middle = static_cast<int>(parts.left_end - parts.left);
    const int count = middle + static_cast<int>(parts.right_end - parts.right);

    const merger<Key, Value, Compare> inner{tile::take(members), tile::take(members), with.before};
    tile::load(members, inner.from, with.from, count,
               [=](int i) { return (i < middle ? parts.left : parts.right - middle) + i; });
    tile::merge(members, inner, members.scratch<int>(index_t{tile::pieces}).data(), count,
                [=](int /*piece*/) { return run_pair<int>{0, middle, count}; });
    tile::store(members, inner.to, with.to, at, count);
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
        return merge_tiles<Key, Value, F>{{from, to, compare}, job.size, width / tile::size, splits.data()};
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
