// The reduction tree on the host: the twin of gpu_reduce.hpp, with vector lanes in place of threads.
#pragma once

#include <new>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/indexing.hpp"
#include "heddle/detail/reduction_plan.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/launch/host_isa.hpp"
#include "heddle/launch/host_loop.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

/// The part of a reduction that doesn't depend on its kernel, and so is compiled once for each operation.
template <class Op>
struct tree {
  using value_type = typename Op::value_type;

  /// What `accumulate` is given: the whole closure, and the lanes to add into.
  struct chunk_state {
    const void* closure;
    value_type* lanes;
  };

  reduction<Op> job;
  host_context::piece_function accumulate;

  static void run(const void* closure, index_t first, index_t last, const host_context& context) {
    const tree self = *static_cast<const tree*>(closure);
    const reduction_plan& plan = self.job.plan;
    uninitialised<value_type, reduction_lanes> lanes;
    chunk_state state{closure, lanes.data()};
    for (index_t chunk = first; chunk < last; ++chunk) {
      self.clear(lanes.data());
      const index_t begin = chunk * plan.chunk_size();
      const index_t end = begin + lesser(plan.chunk_size(), plan.size - begin);
      if (context.visit != nullptr) {
        context.visit(context, begin, end, reduction_lanes, self.accumulate, &state);
      } else {
        self.accumulate(&state, begin, end);
      }
      self.template fold<reduction_lanes / 2>(lanes.data());
      if (plan.chunks == 1) {
        self.deliver(*lanes.data());
      } else {
        new (static_cast<value_type*>(context.scratch) + chunk) value_type(*lanes.data());
      }
    }
  }

  static void finish(const void* closure, const host_context& context) {
    const tree self = *static_cast<const tree*>(closure);
    const auto* partials = static_cast<const value_type*>(context.scratch);
    uninitialised<value_type, reduction_lanes> room;
    value_type* lanes = room.data();
    self.clear(lanes);
    for (index_t row = 0; row < self.job.plan.chunks; row += reduction_lanes) {
      const index_t width = lesser(reduction_lanes, self.job.plan.chunks - row);
      for (index_t l = 0; l < width; ++l) lanes[l] = self.job.op(lanes[l], partials[row + l]);
    }
    self.template fold<reduction_lanes / 2>(lanes);
    self.deliver(*lanes);
  }

  void clear(value_type* lanes) const {
    for (int l = 0; l < reduction_lanes; ++l) new (lanes + l) value_type(job.identity);
  }

  template <int Half>
  void fold(value_type* lanes) const {
    for (int l = 0; l < Half; ++l) lanes[l] = job.op(lanes[l], lanes[l + Half]);
    if constexpr (Half > 1) fold<Half / 2>(lanes);
  }

  void deliver(const value_type& value) const {
    new (job.result.value) value_type(value);
    if (job.result.ready != nullptr) __atomic_store_n(job.result.ready, 1U, __ATOMIC_RELEASE);
  }
};

template <class Op, class Kernel, int Rank>
struct reducer {
  tree<Op> shared;  // First, so that `tree` can read the same closure.
  numbered_box<Rank> range;
  Kernel kernel;

  static void accumulate(void* state, index_t first, index_t last) {
    const auto& chunk = *static_cast<const typename tree<Op>::chunk_state*>(state);
    const reducer& self = *static_cast<const reducer*>(chunk.closure);
    if (first < last) add_rows(self.shared.job.op, self.kernel, self.range, chunk.lanes, first, last);
  }

  // Copies and `__restrict` tell the compiler that the lanes are apart from all that the kernel uses.
  static void add_rows(const Op op, const Kernel kernel, const numbered_box<Rank>& range,
                       typename Op::value_type* __restrict lanes, index_t first, index_t last) {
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
                   .checked = is_checked});
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
