// The scan on the host. Runs don't wait for each other, so a core overlaps their chains of operations.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scan_order.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

enum class scan_output : unsigned char { none, inclusive, exclusive };

/// Goes through the values once, from the left, and keeps a prefix for each level.
template <scan_output Output, class Op>
struct scan_walk {
  using value_type = typename Op::value_type;

  scan_job<Op> job;

  /// Scans one node of the tree, whose children have `width` values each, and returns its total.
  value_type node(index_t first, index_t last, index_t width, const value_type& carry) const {
    if (width == scan_run) {
      return children(first, last, scan_run, carry, [&](index_t begin, index_t end, const value_type& own) {
        return end - begin == scan_run ? run(begin, scan_run, own) : run(begin, end - begin, own);
      });
    }
    return children(first, last, width, carry, [&](index_t begin, index_t end, const value_type& own) {
      return node(begin, end, width / scan_run, own);
    });
  }

  value_type tile(index_t number, const value_type& carry) const {
    const index_t first = number * scan_tile;
    return node(first, lesser(job.size, first + scan_tile), scan_tile / scan_run, carry);
  }

 private:
  template <class Child>
  HEDDLE_INLINE value_type children(index_t first, index_t last, index_t width, const value_type carry,
                                    const Child& child) const {
    value_type total = child(first, lesser(last, first + width), carry);
    for (first += width; first < last; first += width) {
      const value_type own =
          Output == scan_output::none ? carry : static_cast<value_type>(job.op(carry, total));
      total = job.op(total, child(first, lesser(last, first + width), own));
    }
    return total;
  }

  HEDDLE_INLINE value_type run(index_t first, index_t count, [[maybe_unused]] const value_type& carry) const {
    if constexpr (Output == scan_output::none) {
      return detail::total_of_run(job.op, job.from + first, static_cast<int>(count));
    } else {
      return scan_one_run<Output == scan_output::exclusive>(job.op, carry, job.from + first, job.to + first,
                                                            static_cast<int>(count));
    }
  }
};

/// One thread reads the values once. Several first total each tile, to find the tiles' carries.
template <bool Exclusive, class Op>
void scan(const algorithm_call& call, const scan_job<Op>& job) {
  const scan_walk<Exclusive ? scan_output::exclusive : scan_output::inclusive, Op> walk{job};
  if (host_parts(call.q, job.size, 8 * scan_tile) == 1) {
    index_t width = scan_run;
    while (width < divide_up(job.size, scan_run)) width *= scan_run;
    return host::for_each_part(call, 1,
                               [=](index_t) { walk.node(0, walk.job.size, width, walk.job.identity); });
  }
  const index_t tiles = divide_up(job.size, scan_tile);
  auto room = call.temporary<typename Op::value_type>(tiles);
  auto* carries = room.data();
  const scan_walk<scan_output::none, Op> totals{job};
  host::for_each_part(call, tiles,
                      [=](index_t tile) { carries[tile] = totals.tile(tile, totals.job.identity); });
  host::scan<true>(call, job.over(carries, tiles));
  host::for_each_part(call, tiles, [=](index_t tile) { walk.tile(tile, carries[tile]); });
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
