// The reduction tree on a GPU: one kernel, with a block for each chunk and a thread for each lane.
#pragma once

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/indexing.hpp"
#include "heddle/detail/reduction_plan.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/launch/gpu_launch.hpp"
#include "heddle/launch/gpu_tree.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

using gpu::arrives_last;
using gpu::fold_lanes;
using gpu::shuffle_down;
static_assert(gpu::tree_threads == reduction_lanes);

template <class Op, class Kernel, int Rank>
struct reducer {
  using value_type = typename Op::value_type;
  /// Rows whose loads are in flight together.
  static constexpr int batch = 4;
  static constexpr int partials_in_flight = sizeof(value_type) <= 8 ? 8 : 4;

  Kernel kernel;
  numbered_box<Rank> range;
  reduction<Op> job;

  __device__ HEDDLE_INLINE value_type add(const value_type& sum, index_t position) const {
    const indices<Rank> index = range[position];
    return job.op(sum, detail::lift(job.op, native::call(kernel, index), reported_index(index, position)));
  }

  __device__ void operator()(index_t chunk, const native_context& context) const {
    const index_t begin = chunk * job.plan.chunk_size();
    const index_t end = begin + lesser(job.plan.chunk_size(), job.plan.size - begin);
    value_type value = job.identity;
    index_t position = begin + threadIdx.x;
#pragma unroll 1
    for (; position + (batch - 1) * reduction_lanes < end; position += batch * reduction_lanes) {
      HEDDLE_UNROLL
      for (int row = 0; row < batch; ++row) value = add(value, position + row * reduction_lanes);
    }
#pragma unroll 1
    for (; position < end; position += reduction_lanes) value = add(value, position);
    value = fold_lanes(job.op, value);

    if (job.plan.chunks > 1) {
      auto* partials = static_cast<value_type*>(context.scratch);
      if (threadIdx.x == 0) partials[chunk] = value;
      if (!arrives_last(context.ticket, job.plan.chunks)) return;
      value = job.identity;
      const auto chunks = static_cast<unsigned>(job.plan.chunks);
#pragma unroll partials_in_flight
      for (unsigned c = threadIdx.x; c < chunks; c += reduction_lanes) value = job.op(value, partials[c]);
      value = fold_lanes(job.op, value);
    }

    if (threadIdx.x != 0) return;
    *job.result.value = value;
    if (job.result.ready != nullptr) gpu::signal_host(job.result.ready);
  }

  int start(const native_context& context) const {
    return native::launch_around_kernel(*this, job.plan.chunks, reduction_lanes, context);
  }
};

template <class Op, class Kernel, int Rank>
void reduce(const queue& q, const box<Rank>& range, const reduction<Op>& job, const Kernel& kernel,
            const launch_options& options, source_location where) {
  submit_closure(q, reducer<Op, Kernel, Rank>{kernel, numbered_box<Rank>{range}, job}, job.scratch_bytes(),
                 options, where);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
