// The frame of a reduction on the host: the twin of gpu/reduce.hpp, with vector lanes in place of threads.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/core.hpp"
#include "heddle/kernel/host/loop.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/reduction_plan.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

/// Adds the positions [first, last) into their lanes. Copies and `__restrict` tell the compiler that the
/// lanes are apart from all that the kernel uses.
template <class Op, class Kernel, int Rank>
void add_rows(const Op op, const Kernel kernel, const numbered_box<Rank>& range,
              typename Op::value_type* __restrict lanes, index_t first, index_t last) {
  if (first >= last) return;
  const box<Rank> bounds = range.bounds();
  cursor<Rank> at{bounds, range[first]};
  while (first < last) {
    const index_t lane = first & (reduction_lanes - 1);
    const index_t steps = lesser(lesser(last - first, reduction_lanes - lane), at.left_in_row());
    for (index_t k = 0; k < steps; ++k) {
      const indices<Rank> index = at.ahead(k);
      const auto value = detail::lift(op, host::call(kernel, index), reported_index(index, first + k));
      lanes[lane + k] = op(lanes[lane + k], value);
    }
    first += steps;
    at.advance(steps);
  }
}

/// The running values of one chunk.
template <class Op>
class lane_values {
  using value_type = typename Op::value_type;

 public:
  explicit lane_values(const reduction<Op>& job) : job_{job} {
    for (int l = 0; l < reduction_lanes; ++l) ::new (in_place{data() + l}) value_type(job.identity);
  }

  value_type* data() { return room_.data(); }

  template <int Half = reduction_lanes / 2>
  const value_type& fold() {
    value_type* lanes = data();
    for (int l = 0; l < Half; ++l) lanes[l] = job_.op(lanes[l], lanes[l + Half]);
    if constexpr (Half > 1) fold<Half / 2>();
    return *lanes;
  }

  void deliver() {
    ::new (in_place{job_.result.value}) value_type(fold());
    if (job_.result.ready != nullptr) __atomic_store_n(job_.result.ready, 1U, __ATOMIC_RELEASE);
  }

 private:
  const reduction<Op> job_;
  uninitialised<value_type, reduction_lanes> room_;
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
    const size_t bytes = static_cast<size_t>(end - begin) * sizeof(value_type);
    if (context.values_are_ready) {
      __builtin_memcpy(static_cast<void*>(lanes.data()), values + begin, bytes);
    } else if (context.chooses_order()) {
      host::visit(context, begin, end, reduction_lanes,
                  [&](index_t from, index_t to) { accumulate(lanes.data(), from, to); });
    } else {
      accumulate(lanes.data(), begin, end);
    }
    if (by_index) {
      __builtin_memcpy(static_cast<void*>(values + begin), lanes.data() + begin % reduction_lanes, bytes);
      first = end;
      continue;
    }
    if (job.plan.chunks == 1) return lanes.deliver();
    ::new (in_place{static_cast<value_type*>(context.scratch) + first++}) value_type(lanes.fold());
  }
}

/// The last step of a reduction that has several chunks.
template <class Op>
void combine_chunks(const reduction<Op>& job, const host_context& context) {
  const auto* partials = static_cast<const typename Op::value_type*>(context.scratch);
  lane_values<Op> lanes{job};
  for (index_t row = 0; row < job.plan.chunks; row += reduction_lanes) {
    const index_t width = lesser(reduction_lanes, job.plan.chunks - row);
    for (index_t l = 0; l < width; ++l) lanes.data()[l] = job.op(lanes.data()[l], partials[row + l]);
  }
  lanes.deliver();
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
