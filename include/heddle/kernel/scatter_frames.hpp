// The frames that add up a scatter sum's terms, on a CPU and in a GPU's teams.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/scatter_layout.hpp"
#include "heddle/kernel/scatter_view.hpp"
#include "heddle/kernel/team_layout.hpp"

// A text has the frames of one side alone, which are quicker to compile.
#if !defined(HEDDLE_DETAIL_RUN_TIME) || !defined(HEDDLE_DETAIL_GPU_PASS)
#define HEDDLE_DETAIL_SCATTERS_ON_HOST
#include "heddle/kernel/host/loop.hpp"
#endif
#if !defined(HEDDLE_DETAIL_RUN_TIME) || defined(HEDDLE_DETAIL_GPU_PASS)
#define HEDDLE_DETAIL_SCATTERS_IN_TEAMS
#include "heddle/kernel/team.hpp"
#endif

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

template <class T, int CellRank, int Rank, class Kernel>
struct scatter_job {
  using value = T;
  using sum = running_sum<T>;
  using worker = scatter_worker<T, CellRank>;

  scatter_cells<CellRank> cells;
  Kernel kernel;
  numbered_box<Rank> range;
  scatter_sums<sum> sums;

#ifdef HEDDLE_DETAIL_SCATTERS_ON_HOST
  HEDDLE_INLINE void run_on_cpu(worker& own, index_t first, index_t last) const {
    const auto each = [&](auto... index) __attribute__((always_inline)) {
      call(indices<Rank>{index...}, own, dimensions_of<Rank>{});
    };
    if (first < last) host::run_loop<Kernel>(range, each, first, last);
    for (unsigned k = 0; own.ring != nullptr && k < own.ring_size; ++k) own.put(own.ring[k]);
    note_largest(own.has_excess ? ~uint64_t{0} : own.largest);
  }
#endif

  /// Runs item `own.item`'s positions below `last`. A team's items take `batch` each from `first`, and then
  /// again every `stride`. `batch` is 1 or `scatter_batch`.
  HEDDLE_FUNCTION HEDDLE_INLINE void run_in_team(worker own, int batch, index_t first, index_t last,
                                                 index_t stride) const {
    // An item's positions are a fixed step apart, which costs no registers.
    first += own.item / shuffle_group * shuffle_group * batch + own.item % shuffle_group;
    // Items that have copies of their own don't contend. Others look for runs again now and then.
    const bool contends = own.near.copies < 8;
    for (unsigned round = 0; batch > 1 && first + (scatter_batch - 1) * shuffle_group < last;
         first += stride) {
      own.seeks_runs |= contends && round++ % 8 == 0;
      run_batch(own, first);
    }
    own.can_hold = false;
    own.seeks_runs = contends;
    HEDDLE_DETAIL_ROLLED
    for (; first < last; first += batch > 1 ? shuffle_group : stride)
      call(range[first], own, dimensions_of<Rank>{});
    note_largest(own.largest);
    if (own.has_refused) own.refuse(own.refused);
  }

 private:
  HEDDLE_FUNCTION HEDDLE_INLINE void run_batch(worker& own, index_t first) const {
    typename worker::request held[scatter_batch];
    bool is_held[scatter_batch];
    HEDDLE_UNROLL
    for (int k = 0; k < scatter_batch; ++k) {
      own.can_hold = true;
      call(range[first + k * shuffle_group], own, dimensions_of<Rank>{});
      held[k] = own.held;
      is_held[k] = !own.can_hold;
    }
    typename worker::term terms[scatter_batch];
    HEDDLE_UNROLL
    for (int k = 0; k < scatter_batch; ++k)
      terms[k] = is_held[k] ? own.checked(held[k]) : typename worker::term{-1, {}};
    if (own.seeks_runs) {
      HEDDLE_UNROLL
      for (auto& each : terms) own.gather(each);
    }
    HEDDLE_UNROLL
    for (const auto& each : terms) own.put(each);
  }

  template <int... Dim>
  HEDDLE_FUNCTION HEDDLE_INLINE void call(const indices<Rank>& index, worker& own,
                                          dimensions<Dim...> /*dimensions*/) const {
    kernel(index_given<Kernel, Dim>(index)..., scatter_view<T, CellRank>{own});
  }

  HEDDLE_FUNCTION HEDDLE_INLINE void note_largest([[maybe_unused]] uint64_t largest) const {
    if constexpr (is_scaled<T>) {
      const atomic_ref so_far{*sums.largest};
      if (largest > so_far.load()) so_far.fetch_max(largest);
    }
  }
};

#ifdef HEDDLE_DETAIL_SCATTERS_IN_TEAMS

/// A GPU gives a team fewer threads than were asked for, if its kernel needs many registers.
HEDDLE_FUNCTION HEDDLE_INLINE int threads_in_team([[maybe_unused]] int asked) {
#if defined(HEDDLE_DETAIL_GPU_COMPILER) && defined(HEDDLE_DETAIL_GPU_PASS)
  return static_cast<int>(blockDim.x);
#else
  return asked;
#endif
}

/// Each team adds into copies in its scratch memory, and then adds those to the launch's sums.
template <class Job>
struct scatter_through_scratch {
  using team_size = fixed_team<0>;
  using scratch = scratch_sums<typename Job::value>;

  Job job;
  scatter_plan plan;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const scatter_through_scratch own = *this;
    const int copies = plan.copies;
    const index_t threads = threads_in_team(plan.team_size);
    const index_t first = members.index() * threads * plan.batch;
    const auto size = static_cast<int>(job.cells.bounds.size());
    const int words = size * copies * scratch::planes;
    const scratch near{members.scratch<typename scratch::word>(words).data(), size * copies, copies};
    members.for_each(words, [=](index_t k) { near.clear(k); });
    members.for_each(threads, [=](index_t item) {
      own.job.run_in_team(
          {own.job.cells, scatter_route::scratch, own.job.sums.first_row, near, static_cast<int>(item)},
          own.plan.batch, first, own.job.range.bounds().size(), own.plan.teams * threads * own.plan.batch);
    });
    members.for_each(size, [=](index_t cell) {
      const auto total = near.total(static_cast<int>(cell));
      if (!(total == typename Job::sum{})) detail::add_atomically(own.job.sums.first_row[cell], total);
    });
  }
};

/// Each team takes a run of positions, and adds straight into the launch's sums.
template <class Job>
struct scatter_directly {
  using team_size = fixed_team<0>;

  Job job;
  scatter_plan plan;
  index_t share;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const scatter_directly own = *this;
    const index_t first = members.index() * share;
    const index_t last = lesser(first + share, job.range.bounds().size());
    members.for_each(plan.team_size, [=](index_t item) {
      own.job.run_in_team(
          {own.job.cells, scatter_route::shared, own.job.sums.first_row, {}, static_cast<int>(item)},
          own.plan.batch, first, last, own.plan.team_size * own.plan.batch);
    });
  }
};

#endif
#ifdef HEDDLE_DETAIL_SCATTERS_ON_HOST

namespace host {

/// A unit is a row if there are rows, and otherwise a position.
template <bool Prefetches, class Job>
HEDDLE_INLINE void run_scatter(const Job& job, bool has_rows, bool clears_first_row, index_t first,
                               index_t last) {
  has_rows = !Prefetches || has_rows;
  // All of them first, since a bad index ends the loop.
  for (index_t row = first; has_rows && row < last; ++row) {
    if (row > 0 || clears_first_row)
      __builtin_memset(job.sums.row(row), 0, job.cells.bounds.size() * sizeof(typename Job::sum));
  }
  const index_t size = job.range.bounds().size();
  const index_t share = has_rows ? divide_up(size, job.sums.rows) : 1;
  const index_t step = has_rows ? 1 : last - first;
  for (index_t unit = first; unit < last; unit += step) {
    typename Job::worker own{job.cells, has_rows ? scatter_route::own : scatter_route::shared,
                             job.sums.row(has_rows ? unit : 0)};
    [[maybe_unused]] typename Job::worker::term ring[own.ring_size];
    if constexpr (Prefetches) {
      for (auto& each : ring) each = {-1, {}};
      own.ring = ring;
    }
    job.run_on_cpu(own, unit * share, lesser(size, (unit + step) * share));
  }
}

}  // namespace host

#endif

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
