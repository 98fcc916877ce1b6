// The frame of a reduction on the host: the twin of gpu/reduce.hpp, with vector lanes in place of threads.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/core.hpp"
#include "heddle/kernel/host/lanes.hpp"
#include "heddle/kernel/host/loop.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/reduction_plan.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

/// Adds the positions [first, last) into their lanes. The kernel's stores can't change these copies.
template <class Op, class Kernel, int Rank>
void add_rows(Op op, Kernel kernel, const numbered_box<Rank>& range,
              lane_array<typename Op::value_type>* __restrict lanes, index_t first, index_t last) {
  if (first >= last) return;
  box<Rank> bounds = range.bounds();
  host::add_to_lanes<row_counter<Kernel, Rank>>(
      op, lanes, cursor<Rank>{bounds, range[first]}, first, last,
      [&](const indices<Rank>& index) __attribute__((always_inline)) { return host::call(kernel, index); });
}

/// The running values of one chunk.
template <class Op>
struct lane_values : lane_array<typename Op::value_type> {
  using value_type = typename Op::value_type;

  explicit lane_values(const reduction<Op>& of) : job{of} {
    for (int l = 0; l < reduction_lanes; ++l) this->set(l, job.identity);
  }

  value_type fold() {
    host::fold_lanes<reduction_lanes / 2>(job.op, *this);
    return this->get(0);
  }

  void deliver(const value_type& total) const {
    ::new (in_place{job.result.value}) value_type(total);
    if (job.result.ready != nullptr) __atomic_store_n(job.result.ready, 1U, __ATOMIC_RELEASE);
  }

  reduction<Op> job;
};

/// Runs the units [first, last): see `host_context::values`. `accumulate(lanes, begin, end)` is `add_rows`
/// for the kernel.
template <class Op, class Accumulate>
void reduce_chunks(const reduction<Op>& job, index_t first, index_t last, const host_context& context,
                   const Accumulate& accumulate) {
  using value_type = typename Op::value_type;
  auto* values = static_cast<value_type*>(context.values);
  const bool by_index = values != nullptr && !context.values_are_ready;
  while (first < last) {
    lane_values<Op> lanes{job};
    const index_t begin = by_index ? first : first * job.plan.chunk_size();
    const index_t end = by_index ? lesser(last, (first | (reduction_lanes - 1)) + 1)
                                 : begin + lesser(job.plan.chunk_size(), job.plan.size - begin);
    if (context.values_are_ready) {
      for (index_t k = begin; k < end; ++k) lanes.set(k - begin, values[k]);
    } else if (context.chooses_order()) {
      host::visit(context, begin, end, reduction_lanes,
                  [&](index_t from, index_t to) { accumulate(&lanes, from, to); });
    } else {
      accumulate(&lanes, begin, end);
    }
    if (by_index) {
      for (; first < end; ++first)
        ::new (in_place{values + first}) value_type(lanes.get(first % reduction_lanes));
      continue;
    }
    value_type total = lanes.fold();
    if (job.plan.chunks == 1) return lanes.deliver(total);
    ::new (in_place{static_cast<value_type*>(context.scratch) + first++}) value_type(total);
  }
}

/// The last step of a reduction that has several chunks.
template <class Op>
void combine_chunks(const reduction<Op>& job, const host_context& context) {
  const auto* partials = static_cast<const typename Op::value_type*>(context.scratch);
  lane_values<Op> lanes{job};
  for (index_t row = 0; row < job.plan.chunks; row += reduction_lanes) {
    const index_t width = lesser(reduction_lanes, job.plan.chunks - row);
    for (index_t l = 0; l < width; ++l) lanes.set(l, job.op(lanes.get(l), partials[row + l]));
  }
  lanes.deliver(lanes.fold());
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
