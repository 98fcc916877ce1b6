// The reduction tree on a SYCL device: a work-group for each chunk, and then one for the chunks' values.
#pragma once

#include <new>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/launch/sycl/launch.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// Calls `f(k)` for this work-item's share of [0, count). All go round the same number of times, so that a
/// CPU keeps them together in a vector.
template <class F>
HEDDLE_INLINE void share_out(index_t count, const F& f) {
  index_t first = 0;
  for (; first + members() <= count; first += members()) f(first + member());
  if (first + member() < count) f(first + member());
}

/// `share_out` of a whole row, for a CPU's group of one vector. With a known width and no mask, a row takes
/// so few instructions that the core keeps enough loads in flight.
template <int Members, class F>
HEDDLE_INLINE void share_row(const F& f) {
  constexpr int batch = 32 / Members;
  for (index_t first = 0; first < reduction_lanes; first += index_t{batch} * Members) {
    HEDDLE_UNROLL
    for (index_t k = 0; k < batch; ++k) f(first + k * Members + member());
  }
}

/// Run by a whole group of any size: combines `value_at` over [begin, end) into `lanes[0]`, in the order of
/// one chunk. Only the first `width` lanes take part.
template <class Op, class T, class Source>
HEDDLE_INLINE void combine_chunk(const Op& op, const T& identity, T* lanes, index_t width, index_t begin,
                                 index_t end, const Source& value_at) {
  native::share_out(width, [&](index_t l) { new (lanes + l) T(identity); });
  index_t row = begin;
  const auto add = [&](index_t l) {
    const T value = value_at(row + l);
    lanes[l] = op(lanes[l], value);
  };
  // Two rows at once keep more loads in flight, and a lane is stored less often.
  constexpr index_t band = 2 * reduction_lanes;
  const auto add_band = [&](index_t l) {
    T total = lanes[l];
    HEDDLE_UNROLL
    for (index_t down = 0; down < band; down += reduction_lanes) total = op(total, value_at(row + down + l));
    lanes[l] = total;
  };
  for (; row + band <= end && (members() == 8 || members() == 16); row += band) {
    members() == 8 ? native::share_row<8>(add_band) : native::share_row<16>(add_band);
  }
  for (; row < end; row += reduction_lanes) native::share_out(lesser(reduction_lanes, end - row), add);
  for (index_t half = reduction_lanes / 2; half > 0; half /= 2) {
    // Lanes that are a multiple of the group's size apart belong to one work-item.
    if (half % members() != 0) barrier();
    native::share_out(lesser(half, width - half),
                      [&](index_t l) { lanes[l] = op(lanes[l], lanes[l + half]); });
  }
}

/// Group `k` leaves the value of chunk `k` in `to.value[k]`.
template <class Op, class Source>
struct chunk_reducer {
  using value_type = typename Op::value_type;

  Op op;
  value_type identity;
  index_t size;
  index_t chunk_size;
  destination<value_type> to;
  Source source;

  HEDDLE_INLINE void operator()(plane at) const {
    auto* lanes = gpu::group_room<value_type, reduction_lanes>();
    const index_t begin = at.rows * chunk_size;
    native::combine_chunk(op, identity, lanes, reduction_lanes, begin,
                          begin + lesser(chunk_size, size - begin),
                          [&](index_t position) { return source(op, position); });
    if (member() != 0) return;
    new (to.value + at.rows) value_type(*lanes);
    if (to.ready != nullptr) gpu::signal_host(to.ready);
  }

  void start(index_t chunks, const native_context& context) const {
    const int items = cooperating_items(context);
    native::launch(*this, {chunks, items}, {1, items}, context);
  }
};

template <class Kernel, int Rank>
struct kernel_values {
  numbered_box<Rank> range;
  Kernel kernel;

  template <class Op>
  HEDDLE_INLINE typename Op::value_type operator()(const Op& op, index_t position) const {
    const indices<Rank> index = range[position];
    return detail::lift(op, native::call(kernel, index), reported_index(index, position));
  }
};

template <class T>
struct stored_values {
  const T* values;

  template <class Op>
  HEDDLE_INLINE T operator()(const Op& /*op*/, index_t position) const {
    return values[position];
  }
};

template <class Op, class Source>
struct reducer {
  using value_type = typename Op::value_type;

  reduction<Op> job;
  Source source;

  void start(const native_context& context) const {
    const reduction_plan& plan = job.plan;
    auto* partials = static_cast<value_type*>(context.scratch);
    const auto first_stop = plan.chunks > 1 ? destination<value_type>{partials, nullptr} : job.result;
    chunk_reducer<Op, Source>{job.op, job.identity, plan.size, plan.chunk_size(), first_stop, source}.start(
        plan.chunks, context);
    if (plan.chunks == 1) return;
    using finisher = chunk_reducer<Op, stored_values<value_type>>;
    finisher{job.op, job.identity, plan.chunks, plan.chunks, job.result, {partials}}.start(1, context);
  }
};

template <class Op, class Kernel, int Rank>
void reduce(const queue& q, const box<Rank>& range, const reduction<Op>& job, const Kernel& kernel,
            const launch_options& options, source_location where) {
  native::submit_closure(q,
                         reducer<Op, kernel_values<Kernel, Rank>>{job, {numbered_box<Rank>{range}, kernel}},
                         job.scratch_bytes(), options, where, job.plan.size);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
