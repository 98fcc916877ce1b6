// The frame of a reduction on a GPU. A block takes a chunk, and each of its threads is a lane.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/gpu/loop.hpp"
#include "heddle/kernel/gpu/tree.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/reduction_plan.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

static_assert(gpu::tree_threads == reduction_lanes);

template <class Op, class Kernel, int Rank>
__device__ HEDDLE_INLINE void reduce_chunk(const reduction<Op>& job, const numbered_box<Rank>& range,
                                           const Kernel& kernel, index_t chunk,
                                           const native_context& context) {
  using value_type = typename Op::value_type;
  const index_t begin = chunk * job.plan.chunk_size();
  const index_t end = begin + lesser(job.plan.chunk_size(), job.plan.size - begin);
  // The compiler moves a kernel's loads ahead by itself, and a large value would crowd the registers.
  const auto itself = [](index_t position) { return position; };
  // A lane's terms come in order, so its index can step from each to the next.
  [[maybe_unused]] indices<Rank> next = range[begin + threadIdx.x];
  [[maybe_unused]] const indices<Rank> step = range.offset_of(reduction_lanes);
  const auto term = [&](index_t position) {
    const indices<Rank> index = Rank == 1 ? range[position] : next;
    if constexpr (Rank > 1) range.advance(next, step);
    return detail::lift(job.op, native::call(kernel, index), reported_index(index, position));
  };
  value_type value = gpu::fold_column<is_light<Kernel, Rank> ? loop_batch : 1, reduction_lanes>(
      job.op, job.identity, begin + threadIdx.x, end, itself, term);
  value = gpu::fold_lanes(job.op, value);
  auto* partials = static_cast<value_type*>(context.scratch);
  if (job.plan.chunks > 1 &&
      !gpu::fold_chunks(job.op, value, job.identity, chunk, job.plan.chunks, partials, context.ticket))
    return;
  if (threadIdx.x != 0) return;
  *job.result.value = value;
  if (job.result.ready != nullptr) gpu::signal_host(job.result.ready);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
