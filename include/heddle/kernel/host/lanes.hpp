// The steps that the host's reductions and a team's have in common.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/loop.hpp"
#include "heddle/kernel/lane_array.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/reduction_plan.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

/// Adds what `term(index)` gives for the positions [first, last), from `at` on, into their lanes.
/// `__restrict` tells the compiler that the lanes are apart from all that the kernel uses.
template <class Counter, class Op, int Rank, class Term>
HEDDLE_INLINE void add_to_lanes(const Op& op, lane_array<typename Op::value_type>* __restrict lanes,
                                cursor<Rank> at, index_t first, index_t last, const Term& term) {
  while (first < last) {
    const index_t lane = first & (reduction_lanes - 1);
    const index_t steps = lesser(lesser(last - first, reduction_lanes - lane), at.left_in_row());
    at.template along_row<Counter>(
        steps, [&](const indices<Rank>& index, index_t k) __attribute__((always_inline)) {
          auto value = detail::lift(op, term(index), reported_index(index, first + k));
          lanes->set(lane + k, op(lanes->get(lane + k), value));
        });
    first += steps;
    at.advance(steps);
  }
}

/// Halves the lanes pairwise, down to lane 0. Those from `width` on take no part, but have values up to the
/// next power of two. Each step has a constant length, and so is a few vector instructions.
template <int Half, class Op, int Count>
HEDDLE_INLINE void fold_lanes(const Op& op, lane_array<typename Op::value_type, Count>& lanes,
                              int width = 2 * Half) {
  using value_type = typename Op::value_type;
  if (width >= 2 * Half) {
    for (int l = 0; l < Half; ++l) lanes.set(l, op(lanes.get(l), lanes.get(l + Half)));
  } else if (width > Half) {
    for (int l = 0; l < Half; ++l) {
      value_type own = lanes.get(l);
      value_type both = op(own, lanes.get(l + Half));
      lanes.set(l, l < width - Half ? both : own);
    }
  }
  if constexpr (Half > 1) fold_lanes<Half / 2>(op, lanes, width);
}

/// The total of `Count` lanes, in one pass that keeps the halves in registers.
template <int Count, class Op, int Room>
HEDDLE_INLINE typename Op::value_type total_of_lanes(const Op& op,
                                                     const lane_array<typename Op::value_type, Room>& lanes) {
  constexpr int across = 8;
  lane_array<typename Op::value_type, across> last;
  HEDDLE_DETAIL_VECTORISE_WHOLE
  for (int l = 0; l < across; ++l)
    last.set(l, detail::halved<Count, across>(op, [&](int k) { return lanes.get(k); }, l));
  return detail::halved<across>(op, [&](int l) { return last.get(l); });
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
