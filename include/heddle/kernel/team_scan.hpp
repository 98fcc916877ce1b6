// A team's scan. It is made of ordinary phases, so every device has the same order.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/source_location.hpp"

namespace heddle::detail {

/// Odd, so that the runs of a GPU's threads start in different banks of its shared memory.
inline constexpr index_t team_scan_run = 17;

/// Every `stride`th element. The next level is the ends of this one's whole runs.
template <class View, class Op>
struct scan_level {
  View elements;
  Op op;
  index_t stride;

  HEDDLE_FUNCTION index_t size() const { return elements.size() / stride; }
  HEDDLE_FUNCTION auto& operator[](index_t k) const {
    return elements[elements.bounds().lower(0) + (k + 1) * stride - 1];
  }
};

template <class View, class Op>
struct scan_each_run {
  scan_level<View, Op> level;
  index_t size;

  HEDDLE_FUNCTION void operator()(index_t run) const {
    typename Op::value_type sum = level[run * team_scan_run];
    const index_t end = lesser((run + 1) * team_scan_run, size);
    for (index_t k = run * team_scan_run + 1; k < end; ++k) level[k] = sum = level.op(sum, level[k]);
  }
};

/// The ends of whole runs are complete already, and the others take the end before them.
template <class View, class Op>
struct add_earlier_runs {
  scan_level<View, Op> level;
  index_t size;

  HEDDLE_FUNCTION void operator()(index_t run_before, index_t place) const {
    const index_t end = (run_before + 1) * team_scan_run - 1;
    const index_t k = end + 1 + place;
    if (k < size) level[k] = level.op(level[end], level[k]);
  }
};

template <class Team, class View, class Op>
HEDDLE_FUNCTION typename Op::value_type scan_in_phases(Team& team, const View& elements, const Op& op,
                                                       source_location where) {
  scan_level<View, Op> level{elements, op, 1};
  for (;; level.stride *= team_scan_run) {
    const index_t size = level.size();
    team.for_each(divide_up(size, team_scan_run), scan_each_run<View, Op>{level, size}, where);
    if (size <= team_scan_run) break;
  }
  while (level.stride > 1) {
    level.stride /= team_scan_run;
    const index_t size = level.size();
    team.for_each(box<2>{(size - 1) / team_scan_run, team_scan_run - 1},
                  add_earlier_runs<View, Op>{level, size}, where);
  }
  if (elements.empty()) return op.identity();
  return level[elements.size() - 1];
}

}  // namespace heddle::detail
