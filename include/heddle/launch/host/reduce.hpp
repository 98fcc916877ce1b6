// Launching a reduction on a device that runs host code.
#pragma once

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/host/reduce.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/launch/host/isa.hpp"
#include "heddle/launch/host/loop.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

/// The part of a reduction that doesn't depend on its kernel, and so is compiled once for each operation.
template <class Op>
struct tree {
  using value_type = typename Op::value_type;

  reduction<Op> job;
  void (*accumulate)(const void* closure, lane_array<value_type>* lanes, index_t first, index_t last);

  static void run(const void* closure, index_t first, index_t last, const host_context& context) {
    const tree self = *static_cast<const tree*>(closure);
    host::reduce_chunks(self.job, first, last, context,
                        [&](lane_array<value_type>* lanes, index_t begin, index_t end) {
                          self.accumulate(closure, lanes, begin, end);
                        });
  }

  static void finish(const void* closure, const host_context& context) {
    host::combine_chunks(static_cast<const tree*>(closure)->job, context);
  }
};

template <class Op, class Kernel, int Rank>
struct reducer {
  tree<Op> shared;  // First, so that `tree` can read the same closure.
  numbered_box<Rank> range;
  Kernel kernel;

  static void accumulate(const void* closure, lane_array<typename Op::value_type>* lanes, index_t first,
                         index_t last) {
    const reducer& self = *static_cast<const reducer*>(closure);
    host::add_rows(self.shared.job.op, self.kernel, self.range, lanes, first, last);
  }
};

template <class Op, class Kernel, int Rank>
void reduce(const queue& q, const box<Rank>& range, const reduction<Op>& job, const Kernel& kernel,
            const launch_options& options, source_location where) {
  using closure = reducer<Op, Kernel, Rank>;
  const closure body{{job, vectorised<&closure::accumulate>::best()}, numbered_box<Rank>{range}, kernel};
  submit(q,
         host_task{.info = {&body, sizeof body, job.scratch_bytes(), options.name, options.block_size, where},
                   .run = vectorised<&tree<Op>::run>::best(),
                   .finish = job.plan.chunks > 1 ? &tree<Op>::finish : nullptr,
                   .count = job.plan.chunks,
                   .cost = &cost_of<closure>,
                   .reduced_indices = job.plan.size,
                   .value_size = sizeof(typename Op::value_type),
                   .checked = is_checked});
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
