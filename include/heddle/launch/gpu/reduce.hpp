// The reduction tree on a GPU: one kernel, with a block for each chunk and a thread for each lane.
#pragma once

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/gpu/reduce.hpp"
#include "heddle/kernel/gpu/tree.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/launch/gpu/launch.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

using gpu::arrives_last;
using gpu::fold_lanes;
using gpu::shuffle_down;
template <class Op, class Kernel, int Rank>
struct reducer {
  Kernel kernel;
  numbered_box<Rank> range;
  reduction<Op> job;

  __device__ void operator()(index_t chunk, const native_context& context) const {
    native::reduce_chunk(job, range, kernel, chunk, context);
  }

  int start(const native_context& context) const {
    return native::launch_around_kernel(*this, job.plan.chunks, reduction_lanes, context);
  }
};

template <class Op, class Kernel, int Rank>
void reduce(const queue& q, const box<Rank>& range, const reduction<Op>& job, const Kernel& kernel,
            const launch_options& options, source_location where) {
  submit_closure(q, reducer<Op, Kernel, Rank>{kernel, numbered_box<Rank>{range}, job}, job.scratch_bytes(),
                 options, where, job.plan.size);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
