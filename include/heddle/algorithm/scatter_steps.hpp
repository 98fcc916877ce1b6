// The two steps of a scatter sum: adding up the terms, and handing the sums to the user's cells.
#pragma once

#include <cstdint>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scatter_plan.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/scatter_view.hpp"
#include "heddle/launch/host/isa.hpp"
#include "heddle/team.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

/// The sums of a launch. On a CPU, thread `k` has row `k`.
template <class Sum>
struct scatter_sums {
  Sum* first_row;
  Sum* other_rows;
  index_t row_size;
  int rows;
  std::uint64_t* largest;  ///< The bits of the largest real term, in fixed point.

  HEDDLE_FUNCTION Sum* row(index_t k) const { return k == 0 ? first_row : other_rows + (k - 1) * row_size; }
};

template <class T, int CellRank, int Rank, class Kernel>
struct scatter_job {
  using value = T;
  using sum = running_sum<T>;
  using worker = scatter_worker<T, CellRank>;

  scatter_cells<CellRank> cells;
  Kernel kernel;
  numbered_box<Rank> range;
  scatter_sums<sum> sums;

  HEDDLE_INLINE void run_on_cpu(worker& own, index_t first, index_t last) const {
    const auto each = [&](auto... index) __attribute__((always_inline)) {
      call(indices<Rank>{index...}, own, dimensions_of<Rank>{});
    };
    if (first < last) host::run_loop<Kernel>(range, each, first, last);
    for (unsigned k = 0; own.ring != nullptr && k < own.ring_size; ++k) own.put(own.ring[k]);
    note_largest(own.has_excess ? ~std::uint64_t{0} : own.largest);
  }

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

  HEDDLE_FUNCTION HEDDLE_INLINE void note_largest([[maybe_unused]] std::uint64_t largest) const {
    if constexpr (is_scaled<T>) {
      const atomic_ref so_far{*sums.largest};
      if (largest > so_far.load()) so_far.fetch_max(largest);
    }
  }
};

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
    members.for_each(words, [=](index_t k) { near.words[k] = {}; });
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

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
namespace native {

template <class Job>
void add_terms(const algorithm_call& call, const Job& job, const scatter_plan& plan) {
  team_options options{.name = call.name, .block_size = plan.team_size};
  if (plan.copies == 0) {
    const index_t round = index_t{plan.team_size} * plan.batch;
    const index_t share = divide_up(job.range.bounds().size(), plan.teams * round) * round;
    return native::for_each_team<team>(call.q, box{plan.teams}, scatter_directly<Job>{job, plan, share},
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

/// A unit of the task is a row if there are rows, and otherwise a position.
template <class Job>
struct scatter_task {
  Job job;
  bool has_rows;
  bool clears_first_row;

  template <bool Prefetches>
  static void run(const void* closure, index_t first, index_t last, const host_context& /*context*/) {
    const scatter_task self = *static_cast<const scatter_task*>(closure);
    const Job& job = self.job;
    const bool has_rows = !Prefetches || self.has_rows;
    // All of them first, since a bad index ends the loop.
    for (index_t row = first; has_rows && row < last; ++row) {
      if (row > 0 || self.clears_first_row)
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

/// Adds each cell's sums to it. If a term was refused, it changes nothing.
template <class View>
struct hand_in_sums {
  using value = View::value_type;
  using sum = running_sum<value>;

  View target;
  numbered_box<View::rank> order;
  scatter_sums<sum> sums;
  int from_row;  ///< 1 if the first row is the target itself.
  fixed_scale scale;

  HEDDLE_FUNCTION void operator()(index_t position) const {
    sum total{};
    for (int k = from_row; k < sums.rows; ++k) total = detail::plus(total, sums.row(k)[position]);
    if constexpr (is_scaled<value>) {
      if (!terms_were_held()) return;
    }
    if (!(total == sum{})) add(total, cell_at(order[position], dimensions_of<View::rank>{}));
  }

 private:
  template <int... Dim>
  HEDDLE_FUNCTION value& cell_at(const indices<View::rank>& index,
                                 dimensions<0, Dim...> /*dimensions*/) const {
    return target(unlocated(index[0]), index[Dim]...);
  }

  HEDDLE_FUNCTION bool terms_were_held() const {
    const std::uint64_t largest = *sums.largest;
    // One rank's share of a sum may well have only tiny terms.
    const bool is_resolved = std::is_same_v<value, fixed_sum> || largest == 0 ||
                             largest + (std::uint64_t{fixed_scale::spare_bits} << 52U) >= scale.limit;
    return check_argument(largest <= scale.limit, "every term is a number no larger than largest_term") &&
           check_argument(is_resolved,
                          "largest_term is at most 2^26 times the largest term, or digits are lost");
  }

  HEDDLE_FUNCTION void add(sum total, value& cell) const {
    if constexpr (std::is_same_v<sum, value>) {
      cell = detail::plus(cell, total);
    } else if constexpr (std::is_same_v<value, fixed_sum>) {
      cell += fixed_sum_access::make(total, scale.exponent);
    } else if constexpr (std::is_integral_v<value>) {
      total = total + wide::of(cell);
      const auto result = static_cast<value>(total.low);
      if (check_argument(wide::of(result) == total, "every sum fits the type of its cell")) cell = result;
    } else {
      const auto result = static_cast<value>(cell + total.rounded(scale.exponent));
      const auto is_finite = [](value x) { return x - x == 0; };  // NOLINT(misc-redundant-expression)
      if (check_argument(total.has_room(), "every sum is below 2^46 times largest_term") &&
          check_argument(is_finite(result) || !is_finite(cell), "every sum fits the type of its cell"))
        cell = result;
    }
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
