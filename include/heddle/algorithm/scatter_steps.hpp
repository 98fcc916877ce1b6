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

/// Whether the terms for cells of `T` are reals that are added in fixed point.
template <class T>
inline constexpr bool is_scaled = !std::is_integral_v<T> && std::is_same_v<running_sum<T>, wide>;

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
  using sum = running_sum<T>;

  scatter_cells<CellRank> cells;
  Kernel kernel;
  numbered_box<Rank> range;
  scatter_sums<sum> sums;

  /// Runs the positions from `first` up to `last`, `stride` apart.
  HEDDLE_FUNCTION HEDDLE_INLINE void run(index_t first, index_t last, index_t stride, sum* into, int spacing,
                                         bool is_shared) const {
    std::uint64_t largest = 0;
    const scatter_view<T, CellRank> view{cells, {into, spacing, is_shared, &largest}};
    for (index_t position = first; position < last; position += stride)
      call(range[position], view, dimensions_of<Rank>{});
    if constexpr (is_scaled<T>) {
      const atomic_ref so_far{*sums.largest};
      if (largest > so_far.load()) so_far.fetch_max(largest);
    }
  }

 private:
  template <int... Dim>
  HEDDLE_FUNCTION HEDDLE_INLINE void call(const indices<Rank>& index, const scatter_view<T, CellRank>& view,
                                          dimensions<Dim...> /*dimensions*/) const {
    kernel(index[Dim]..., view);
  }
};

/// Each team adds into copies in its scratch memory, and then adds those to the launch's sums.
template <class Job>
struct scatter_through_scratch {
  Job job;
  scatter_plan plan;

  HEDDLE_FUNCTION void operator()(team& members) const {
    using sum = Job::sum;
    const Job own = job;
    const int copies = plan.copies;
    const index_t first = members.index() * plan.team_size;
    const index_t stride = plan.teams * plan.team_size;
    const index_t size = own.cells.bounds.size();
    sum* const near = members.scratch<sum>(size * copies).data();
    members.for_each(size * copies, [=](index_t k) { near[k] = sum{}; });
    members.for_each(plan.team_size, [=](index_t item) {
      own.run(first + item, own.range.bounds().size(), stride, near + (item & (copies - 1)), copies, true);
    });
    members.for_each(size, [=](index_t cell) {
      sum total{};
      // Each thread starts at another copy, so that they read different banks.
      for (int k = 0; k < copies; ++k)
        total = detail::plus(total, near[cell * copies + ((cell + k) & (copies - 1))]);
      if (!(total == sum{})) detail::add_atomically(own.sums.first_row[cell], total);
    });
  }
};

/// Each team takes a run of positions, and adds straight into the launch's sums.
template <class Job>
struct scatter_directly {
  Job job;
  index_t share;
  int team_size;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const Job own = job;
    const index_t first = members.index() * share;
    const index_t last = lesser(first + share, own.range.bounds().size());
    const index_t stride = team_size;
    members.for_each(stride,
                     [=](index_t item) { own.run(first + item, last, stride, own.sums.first_row, 1, true); });
  }
};

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
namespace native {

template <class Job>
void add_terms(const algorithm_call& call, const Job& job, const scatter_plan& plan) {
  team_options options{.name = call.name, .block_size = plan.team_size};
  if (plan.copies == 0) {
    const index_t share = divide_up(job.range.bounds().size(), plan.teams * plan.team_size) * plan.team_size;
    return native::for_each_team<team>(
        call.q, box{plan.teams}, scatter_directly<Job>{job, share, plan.team_size}, options, call.where);
  }
  options.scratch_bytes = heddle::scratch_size<typename Job::sum>(job.cells.bounds.size() * plan.copies);
  native::for_each_team<team>(call.q, box{plan.teams}, scatter_through_scratch<Job>{job, plan}, options,
                              call.where);
}

}  // namespace native
#endif

namespace host {

template <class Job>
struct scatter_in_rows {
  Job job;
  bool clears_first_row;

  static void run(const void* closure, index_t first, index_t last, const host_context& /*context*/) {
    const scatter_in_rows self = *static_cast<const scatter_in_rows*>(closure);
    const Job& job = self.job;
    // All of them first, since a bad index ends the loop.
    for (index_t row = first; row < last; ++row) {
      if (row > 0 || self.clears_first_row)
        __builtin_memset(job.sums.row(row), 0, job.cells.bounds.size() * sizeof(typename Job::sum));
    }
    const index_t size = job.range.bounds().size();
    const index_t share = divide_up(size, job.sums.rows);
    for (index_t row = first; row < last; ++row)
      job.run(row * share, lesser(size, (row + 1) * share), 1, job.sums.row(row), 1, false);
  }
};

template <class Job>
void run_atomically(const void* closure, index_t first, index_t last, const host_context& /*context*/) {
  const Job job = static_cast<const scatter_in_rows<Job>*>(closure)->job;
  job.run(first, last, 1, job.sums.first_row, 1, true);
}

template <class Job>
void add_terms(const algorithm_call& call, const Job& job, const scatter_plan& plan, bool clears_first_row) {
  const scatter_in_rows<Job> body{job, clears_first_row};
  // The cells' name comes first. It is host memory that only an error reads.
  const task_info info{.closure = &body,
                       .closure_size = sizeof body,
                       .name = call.name,
                       .where = call.where,
                       .declared_bytes = sizeof job.cells};
  if (plan.copies == 0) {
    return submit(call.q, host_task{.info = info,
                                    .run = vectorised<&run_atomically<Job>>::best(),
                                    .count = job.range.bounds().size(),
                                    .cost = &cost_of<Job>,
                                    .checked = is_checked});
  }
  submit(call.q, host_task{.info = info,
                           .run = vectorised<&scatter_in_rows<Job>::run>::best(),
                           .count = plan.copies,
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
