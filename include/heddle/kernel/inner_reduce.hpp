// A reduction inside one iteration of a kernel.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/check.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/index_types.hpp"
#include "heddle/kernel/lane_array.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/team_plan.hpp"

namespace heddle {
inline namespace HEDDLE_DETAIL_BUILD {

/// Combines `f(k)` for `k` from `first` up to, but not including, `last`. A plain loop's sum must be added
/// one term at a time. This has eight running totals, so it vectorises, and has one order on every device:
/// position `p` goes to total `p % 8`, and then total `l` takes total `l + 4`, then `l + 2`, then `l + 1`.
template <operation Op, class F>
[[nodiscard]] HEDDLE_FUNCTION HEDDLE_INLINE typename Op::value_type inner_reduce(
    index_t first, index_t last, Op op, F f, source_location where = source_location::current()) {
  static_assert(detail::takes_indices<F, 1>(), "heddle: inner_reduce's function takes one index");
  if (!detail::check(detail::can_take_all<F>(box<1>::between({first}, {last})),
                     "inner_reduce's function has a parameter wide enough for its indices", where))
    return op.identity();
  using counter = detail::row_counter<F, 1>;
  constexpr int width = 8;
  detail::lane_array<typename Op::value_type, width> lanes;
  const auto add = [&](int lane) __attribute__((always_inline)) {
    const counter k = static_cast<counter>(first) + lane;
    lanes.set(lane, op(lanes.get(lane), detail::lift(op, detail::call_phase(f, indices<1>{k}), k)));
  };
  HEDDLE_UNROLL
  for (int l = 0; l < width; ++l) lanes.set(l, op.identity());
#ifdef HEDDLE_DETAIL_GPU_PASS
  HEDDLE_DETAIL_ROLLED
  for (; first + width <= last; first += width) {
    HEDDLE_UNROLL  // So that the totals are registers.
    for (int l = 0; l < width; ++l) add(l);
  }
  HEDDLE_UNROLL
  for (int l = 0; l < width - 1; ++l) {
    if (first + l < last) add(l);
  }
#else
  for (; first + width <= last; first += width) {
    HEDDLE_DETAIL_VECTORISE_WHOLE
    for (int l = 0; l < width; ++l) add(l);
  }
  for (int l = 0; l < last - first; ++l) add(l);
#endif
  return detail::halved<width>(op, [&](int l) { return lanes.get(l); });
}

/// From zero up to `count`.
template <operation Op, class F>
[[nodiscard]] HEDDLE_FUNCTION HEDDLE_INLINE typename Op::value_type inner_reduce(
    index_t count, Op op, F f, source_location where = source_location::current()) {
  return heddle::inner_reduce(0, count, op, f, where);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
