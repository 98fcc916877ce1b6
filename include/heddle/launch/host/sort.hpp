// Sorting numbers on the host: a stable pass for each byte, from the least significant.
#pragma once

#include <cstring>
#include <utility>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

/// Each thread counts the digits in its part of the items, and then moves that part to where they belong.
template <bool Descending, class Key, class Value>
struct radix_pass {
  static constexpr int buckets = 256;
  /// Items that wait for each bucket. Writing them together spares the cache, whose sets the buckets would
  /// otherwise fight over whenever they are equally long.
  static constexpr int batch = 128 / (sizeof(Key) > sizeof(Value) ? sizeof(Key) : sizeof(Value));

  sort_items<Key, Value> from;
  sort_items<Key, Value> to;
  index_t size;
  index_t parts;
  index_t* counts;  ///< A row of `buckets` for each part.
  unsigned shift;

  unsigned digit(Key key) const { return (natural_order<Descending>::digits(key) >> shift) & (buckets - 1); }
  index_t start(index_t part) const { return lesser(size, part * divide_up(size, parts)); }

  void count(index_t part) const {
    // Four tallies, so that equal digits don't wait for each other.
    index_t tallies[4][buckets]{};
    const index_t last = start(part + 1);
    index_t i = start(part);
    for (; i + 4 <= last; i += 4) {
      for (int k = 0; k < 4; ++k) ++tallies[k][digit(from.keys[i + k])];
    }
    for (; i < last; ++i) ++tallies[0][digit(from.keys[i])];
    for (int b = 0; b < buckets; ++b)
      counts[part * buckets + b] = tallies[0][b] + tallies[1][b] + tallies[2][b] + tallies[3][b];
  }

  void move(index_t part) const {
    const index_t first = start(part);
    const index_t last = start(part + 1);
    if (first == last) return;
    index_t next[buckets];
    find_places(part, next);
    if (const unsigned b = digit(from.keys[first]); counts[part * buckets + b] == last - first)
      return write(next[b], from, first, last - first);

    alignas(64) Key keys[buckets * batch];
    alignas(64) Value values[has_values<Value> ? buckets * batch : 1];
    const sort_items<Key, Value> waiting{keys, values};
    unsigned ends[buckets];
    for (unsigned b = 0; b < buckets; ++b) ends[b] = b * batch;
    for (index_t i = first; i < last; ++i) {
      const unsigned b = digit(from.keys[i]);
      const unsigned end = ends[b] + 1;
      waiting.set(end - 1, from, i);
      ends[b] = end;
      if (end % batch != 0) [[likely]]
        continue;
      ends[b] = end - batch;
      write(next[b], waiting, end - batch, batch);
      next[b] += batch;
    }
    for (unsigned b = 0; b < buckets; ++b) write(next[b], waiting, b * batch, ends[b] % batch);
  }

 private:
  /// An item goes after all with a lower digit, and after those with the same digit in earlier parts.
  void find_places(index_t part, index_t* places) const {
    index_t before = 0;
    for (int b = 0; b < buckets; ++b) {
      for (index_t other = 0; other < parts; ++other) {
        if (other == part) places[b] = before;
        before += counts[other * buckets + b];
      }
    }
  }

  HEDDLE_INLINE void write(index_t at, const sort_items<Key, Value>& source, index_t first,
                           index_t count) const {
    const auto items = static_cast<std::size_t>(count);
    std::memcpy(to.keys + at, source.keys + first, items * sizeof(Key));
    if constexpr (has_values<Value>)
      std::memcpy(to.values + at, source.values + first, items * sizeof(Value));
  }
};

template <bool Descending, class Key, class Value>
void radix_sort(const algorithm_call& call, const sort_job<Key, Value>& job) {
  using pass_type = radix_pass<Descending, Key, Value>;
  const index_t parts = host_parts(call.q, job.size, 16384);
  auto counts = call.temporary<index_t>(parts * pass_type::buckets);
  pass_type pass{job.home, job.spare, job.size, parts, counts.data(), 0};
  for (; pass.shift < 8 * sizeof(Key); pass.shift += 8, std::swap(pass.from, pass.to)) {
    host::for_each_part(call, parts, [pass](index_t part) { pass.count(part); });
    host::for_each_part(call, parts, [pass](index_t part) { pass.move(part); });
  }
  if constexpr (sizeof(Key) == 1) {
    host::for_each_part(call, parts, [pass](index_t part) {
      for (index_t i = pass.start(part), last = pass.start(part + 1); i < last; ++i)
        pass.to.set(i, pass.from, i);
    });
  }
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
