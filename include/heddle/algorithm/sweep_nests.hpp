// The loop nests of a sweep: one for a GPU, and two for a CPU.
#pragma once

#include <utility>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/lines.hpp"
#include "heddle/config.hpp"
#include "heddle/for_each.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/team_plan.hpp"

namespace heddle::detail {

template <int Dim, int Rank, bool Backward>
struct sweep_plan {
  static constexpr int axis = Dim;
  static constexpr int rank = Rank;

  explicit sweep_plan(const box<Rank>& range)
      : starts{detail::with_extent<Dim>(range, 1)},
        lines{starts.bounds().size()},
        steps{range.extent(Dim)},
        origin{Backward ? range.upper(Dim) - 1 : range.lower(Dim)} {}

  /// `line`, after so many steps.
  HEDDLE_FUNCTION HEDDLE_INLINE indices<Rank> at(indices<Rank> line, index_t step) const {
    line[Dim] = Backward ? origin - step : origin + step;
    return line;
  }

  numbered_box<Rank> starts;
  index_t lines;
  index_t steps;
  index_t origin;
};

inline namespace HEDDLE_DETAIL_BUILD {

template <class Plan, class Kernel>
struct sweep_job {
  Plan plan;
  Kernel kernel;
};

/// A thread for each line. It is one iteration to `sim`, which therefore sees races between lines alone.
template <class Job>
struct walk_line {
  Job job;

  HEDDLE_FUNCTION void operator()(index_t number) const {
    const auto& plan = job.plan;
    const auto line = plan.starts[number];
    // A GPU's compiler does better with a 32-bit counter.
    constexpr index_t most = index_t{1} << 30;
    for (index_t done = 0; done < plan.steps; done += most) {
      const auto count = static_cast<int>(lesser(most, plan.steps - done));
      for (int k = 0; k < count; ++k) detail::call_phase(job.kernel, plan.at(line, done + k));
    }
  }
};

namespace host {

/// Each step goes across `width` neighbouring lines, so that it vectorises and reads memory in order.
template <class Plan, class Kernel>
struct sweep_strip {
  Plan plan;
  Kernel kernel;
  index_t width;

  void operator()(index_t strip) const {
    const index_t first = strip * width;
    const index_t count = lesser(width, plan.lines - first);
    for (index_t step = 0; step < plan.steps; ++step) {
      host::for_each_run(plan.starts, first, count, [&](const auto& at, index_t /*place*/, index_t run) {
        at.template along_row<row_counter<Kernel, Plan::rank>>(
            run, [&](const auto& line, index_t /*k*/) { host::call(kernel, plan.at(line, step)); });
      });
    }
  }
};

/// Along the last axis each step waits for the one before, so a few lines take turns. A bundle is `ways`
/// streams of `depth` consecutive lines.
template <class Plan, class Kernel>
struct sweep_bundle {
  static constexpr int ways = 4;

  Plan plan;
  Kernel kernel;
  index_t depth;

  void operator()(index_t bundle) const {
    const index_t first = bundle * ways * depth;
    const index_t last = lesser(plan.lines, first + ways * depth);
    const index_t apart = (last - first) / ways;
    for (index_t line = first; line < first + apart; ++line) interleave(line, apart);
    for (index_t line = first + ways * apart; line < last; ++line) walk(plan.starts[line], 0, plan.steps);
  }

  void walk(const indices<Plan::rank>& line, index_t step, index_t end) const {
    for (; step < end; ++step) host::call(kernel, plan.at(line, step));
  }

  void interleave(index_t first, index_t apart) const {
    // In step, lines a power of two apart would all compete for one set of the cache.
    const index_t lead = lesser(16, plan.steps / 32);
    const index_t together = plan.steps - (ways - 1) * lead;
    indices<Plan::rank> lines[ways];
    for (int k = 0; k < ways; ++k) lines[k] = plan.starts[first + k * apart];
    for (int k = 1; k < ways; ++k) walk(lines[k], 0, k * lead);
    for (index_t step = 0; step < together; ++step) {
      [&]<int... K>(std::integer_sequence<int, K...> /*ways*/) {
        (host::call(kernel, plan.at(lines[K], step + K * lead)), ...);
      }(std::make_integer_sequence<int, ways>{});
    }
    for (int k = 0; k < ways - 1; ++k) walk(lines[k], together + k * lead, plan.steps);
  }
};

template <class Plan, class Kernel>
void sweep(const queue& q, const Plan& plan, const Kernel& kernel, const launch_options& options,
           source_location where) {
  if constexpr (Plan::axis == Plan::rank - 1) {
    using nest = sweep_bundle<Plan, Kernel>;
    const index_t share = divide_up(plan.lines, host_parts(q, plan.lines, 1));
    // Streams that are long enough to prefetch, and odd for the same reason as the lead.
    const index_t depth = lesser(4096 / plan.steps, share / (8 * nest::ways)) | 1;
    host::for_each(q, box{divide_up(plan.lines, nest::ways * depth)}, nest{plan, kernel, depth}, options,
                   where);
  } else {
    // What a step leaves for the next stays in the cache, and threads share few cache lines.
    constexpr index_t widest = 2048;
    constexpr index_t unit = 16;
    const index_t threads = host_parts(q, plan.lines, unit);
    const index_t strips = threads * divide_up(plan.lines, threads * widest);
    index_t width = divide_up(plan.lines, strips * unit) * unit;
    // Lines with another index before the axis are far away in memory, and each would be one more stream.
    const index_t side_by_side = detail::size_after<Plan::axis>(plan.starts.bounds());
    if (side_by_side < width) width = side_by_side * divide_up(unit, side_by_side);
    host::for_each(q, box{divide_up(plan.lines, width)}, sweep_strip<Plan, Kernel>{plan, kernel, width},
                   options, where);
  }
}

}  // namespace host

template <class Plan, class Kernel>
void sweep_in_threads(const queue& q, const Plan& plan, const Kernel& kernel, launch_options options,
                      source_location where) {
  // Small blocks spread a few long lines over all of a card's multiprocessors.
  if (options.block_size == 0 && plan.lines < index_t{1} << 16) options.block_size = 64;
  const auto job = detail::build_around<void>(
      kernel, [&]<class Side>(const Side& side) { return sweep_job<Plan, Side>{plan, side}; });
  heddle::for_each(q, plan.lines, detail::for_gpu_or_sim<walk_line>(job), options, where);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
