// Launching the two steps of a scatter sum: adding up the terms, and handing the sums to the user's cells.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scatter_plan.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/scatter_frames.hpp"
#include "heddle/kernel/scatter_totals.hpp"
#include "heddle/launch/host/isa.hpp"
#include "heddle/team.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
namespace native {

template <class Job>
void add_terms(const algorithm_call& call, const Job& job, const scatter_plan& plan) {
  team_options options{.name = call.name, .block_size = plan.team_size};
  if (plan.copies == 0) {
    return native::for_each_team<team>(
        call.q, box{plan.teams}, scatter_directly<Job>{job, plan, plan.share_of(job.range.bounds().size())},
        options, call.where);
  }
  using kernel = scatter_through_scratch<Job>;
  options.scratch_bytes = heddle::scratch_size<typename kernel::scratch::word>(
      job.cells.bounds.size() * plan.copies * kernel::scratch::planes);
  native::for_each_team<team>(call.q, box{plan.teams}, kernel{job, plan}, options, call.where);
}

}  // namespace native
#endif

namespace host {

template <class Job>
struct scatter_task {
  Job job;
  bool has_rows;
  bool clears_first_row;

  template <bool Prefetches>
  static void run(const void* closure, index_t first, index_t last, const host_context& /*context*/) {
    const scatter_task self = *static_cast<const scatter_task*>(closure);
    host::run_scatter<Prefetches>(self.job, self.has_rows, self.clears_first_row, first, last);
  }
};

template <class Job>
void add_terms(const algorithm_call& call, const Job& job, const scatter_plan& plan, bool clears_first_row) {
  using task = scatter_task<Job>;
  const bool has_rows = plan.copies > 0;
  const task body{job, has_rows, clears_first_row};
  // The cells' name comes first. It is host memory that only an error reads.
  submit(call.q, host_task{.info = {.closure = &body,
                                    .closure_size = sizeof body,
                                    .name = call.name,
                                    .where = call.where,
                                    .declared_bytes = sizeof job.cells},
                           .run = has_rows && plan.fits_cache ? vectorised<&task::template run<false>>::best()
                                                              : vectorised<&task::template run<true>>::best(),
                           .count = has_rows ? plan.copies : job.range.bounds().size(),
                           .cost = has_rows ? nullptr : &cost_of<task>,
                           .checked = is_checked});
}

}  // namespace host

template <class View>
struct hand_in_sums {
  View target;
  numbered_box<View::rank> order;
  scatter_totals<typename View::value_type> totals;

  HEDDLE_FUNCTION void operator()(index_t position) const {
    totals.hand_in(position, target, order[position]);
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
