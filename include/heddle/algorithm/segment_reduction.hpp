// Reducing segments: how a GPU's team or a CPU's thread gets through a window.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/chunk_batch.hpp"
#include "heddle/algorithm/lines.hpp"
#include "heddle/algorithm/row_order.hpp"
#include "heddle/algorithm/segment_windows.hpp"
#include "heddle/atomic.hpp"
#include "heddle/config.hpp"
#include "heddle/copy.hpp"
#include "heddle/team.hpp"

namespace heddle::detail {

HEDDLE_FUNCTION inline segment_part chunk_of(const segment_part& part, index_t number) {
  return {part.segment, part.first + number * row_chunk, lesser(row_chunk, part.size - number * row_chunk)};
}

inline namespace HEDDLE_DETAIL_BUILD {

/// A GPU's first launch. A warp takes `share` neighbouring segments, and reduces those of one chunk.
template <class Job>
struct reduce_short_in_team {
  using batch = chunk_batch<typename Job::value_type, 8>;
  using team_size = fixed_team<shuffle_group>;

  static constexpr std::size_t scratch_bytes = batch::scratch_bytes + sizeof(int);

  Job job;
  index_t share;
  int* has_long;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const index_t first = members.index() * share;
    const auto count = static_cast<int>(lesser(share, job.segments.count() - first));
    const batch lanes{members};
    int* const has_lanes = members.scratch<int>(1).data();
    const segment_part all = job.all_positions();
    const auto segment = [&](int g) {
      return job.segments.within(first + g, all.first, all.first + all.size);
    };
    members.single([&] { *has_lanes = 0; });
    members.for_each(int{batch::capacity}, [&](int g) {
      const index_t size = g < count ? segment(g).size : 0;
      if (size >= row_lanes) atomic_ref<int>{size > row_chunk ? *has_long : *has_lanes}.store(1);
    });
    if (*has_lanes != 0) {
      lanes.template fill_lanes<false>(members, job, count, [&](int g) {
        const segment_part own = segment(g);
        return own.size <= row_chunk ? own : segment_part{};
      });
    }
    members.for_each(int{batch::capacity}, [&](int g) {
      if (g >= count) return;
      if (const segment_part own = segment(g); own.size <= row_chunk)
        job.to.results[own.segment] = lanes.total(job, g, own);
    });
  }
};

/// The second launch. A team looks through its window's segments in rounds, and reduces each longer one.
template <class Job>
struct reduce_window_in_team {
  using value_type = typename Job::value_type;
  using batch = chunk_batch<value_type, row_lanes>;
  using team_size = fixed_team<64>;

  static constexpr int round = 512;

  /// What a team's items tell each other. The count only grows, so no phase has to clear it.
  struct notes {
    index_t edges[2];
    std::uint32_t long_count;
    short long_ones[round];
  };

  static constexpr std::size_t scratch_bytes =
      sizeof(notes) + batch::scratch_bytes + scratch_values<value_type>::bytes(pair_levels);

  Job job;
  const int* has_long;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const index_t window = members.index();
    if (*has_long == 0) return members.single([&] { job.to.splits[window] = {}; });
    const window_plan plan = job.plan();
    notes* const shared = members.scratch<notes>(1).data();
    const batch lanes{members};
    value_type* const waiting = scratch_values<value_type>::take(members, pair_levels);
    members.for_each(2, [&](index_t side) { shared->edges[side] = job.first_in(plan, window + side); });
    const index_t first = shared->edges[0];
    const index_t last = shared->edges[1];
    members.single([&] {
      job.note_split(plan, window, first, last);
      shared->long_count = 0;
    });
    if (window * plan.width >= plan.length) return;

    std::uint32_t long_done = 0;
    for (index_t base = first > 0 ? first - 1 : 0; base < last; base += round) {
      members.for_each(lesser(round, last - base), [&](int g) {
        if (job.whole(plan, base + g).size <= row_chunk) return;
        const std::uint32_t place = atomic_ref<std::uint32_t>{shared->long_count}.fetch_add(1);
        shared->long_ones[place - long_done] = static_cast<short>(g);
      });
      for (std::uint32_t k = 0; k < shared->long_count - long_done; ++k) {
        const index_t segment = base + shared->long_ones[k];
        const auto task = job.task_of(plan, window, job.whole(plan, segment), segment < first);
        if (task.total != nullptr) reduce_long(members, lanes, waiting, task);
      }
      long_done = shared->long_count;
    }
  }

  HEDDLE_FUNCTION void reduce_long(team& members, const batch& lanes, value_type* waiting,
                                   const typename Job::task& task) const {
    const index_t chunks = divide_up(task.part.size, row_chunk);
    for (index_t done = 0; done < chunks; done += batch::capacity) {
      const auto count = static_cast<int>(lesser(batch::capacity, chunks - done));
      const auto chunk_at = [&](index_t g) { return chunk_of(task.part, done + g); };
      lanes.template fill_lanes<false>(members, job, count, chunk_at);
      members.for_each(count, [&](index_t g) { lanes.spare(g) = lanes.total(job, g, chunk_at(g)); });
      members.single([&] {
        value_type total = job.identity;
        for (int g = 0; g < count; ++g)
          total = detail::pair_next(job.op, waiting, done + g, done + g + 1 == chunks, lanes.spare(g));
        if (done + count == chunks) *task.total = total;
      });
    }
  }
};

namespace host {

template <class Job>
struct reduce_window {
  Job job;

  void operator()(index_t window) const {
    const window_plan plan = job.plan();
    const index_t first = job.first_in(plan, window);
    const index_t last = job.first_in(plan, window + 1);
    job.note_split(plan, window, first, last);
    if (window * plan.width >= plan.length) return;
    uninitialised<typename Job::value_type, pair_levels> waiting;
    for (index_t segment = first > 0 ? first - 1 : 0; segment < last; ++segment) {
      segment_part part = job.whole(plan, segment);
      // Tiny segments have a loop of their own, whose few variables stay in registers.
      while (part.size < row_lanes && segment >= first && segment + 1 < last) {
        job.to.results[segment] = detail::with_leftovers(job, part, job.identity);
        part = job.whole(plan, ++segment);
      }
      auto* result = job.to.results + segment;
      // A long segment's last chunk shares the code of the short ones, which is slow to compile.
      index_t before = 0;
      if (part.size > row_chunk) [[unlikely]] {
        const auto task = job.task_of(plan, window, part, segment < first);
        if (task.total == nullptr) continue;
        for (part = task.part; part.size > row_chunk; part.first += row_chunk, part.size -= row_chunk) {
          const auto total = host::chunk_total(job, segment_part{segment, part.first, row_chunk});
          detail::pair_next(job.op, waiting.data(), before++, false, total);
        }
        result = task.total;
      } else if (segment < first) {
        continue;
      }
      const auto total = host::chunk_total(job, part);
      *result = before == 0 ? total : detail::pair_next(job.op, waiting.data(), before, true, total);
    }
  }
};

}  // namespace host

/// There is a segment at least.
template <class Offset, class Op, class Kernel>
void reduce_each_segment(const algorithm_call& call, const segment_list<Offset>& segments,
                         index_t first_index, const Op& op, typename Op::value_type* results,
                         const Kernel& kernel, int block_size) {
  using value_type = typename Op::value_type;
  constexpr bool takes_segment = kernel_of_rank<Kernel, 2>;
  using result = result_of_kernel<Kernel, takes_segment ? 2 : 1>;
  static_assert(!std::is_void_v<result>, "heddle: a reduction's kernel must return the value for its index");
  using own = host_half<Kernel>;
  const index_t highest = lesser(longest_row, limits<index_taken<own, 0>>::max());
  detail::checked_size_for<own>(box<2>::between({0, first_index}, {1, first_index + segments.count()}),
                                call.where);

  // A large card holds about 2000 teams, and a window should give each thread of a team a few dozen values.
  // With few and narrow windows, `sim` meets every case in a small input.
  const bool on_cores = runs_on_cores(call.q);
  const bool on_card = !on_cores && call.q.policy() != policy::sim;
  const index_t threads = on_card ? 0 : host_parts(call.q, longest_row, 1);
  const index_t windows = on_card ? 4096 : threads == 1 ? 1 : 8 * threads;
  auto slots = call.temporary<value_type>(2 * windows);
  auto splits = call.temporary<split_segment>(windows);
  const segment_totals<Op> totals{results, slots.data(), splits.data()};
  const auto job = detail::build_around<result>(kernel, [&]<class Side>(const Side& side) {
    return segment_job<Offset, Op, Side, takes_segment>{op,          static_cast<value_type>(op.identity()),
                                                        side,        segments,
                                                        first_index, highest,
                                                        windows,     on_card ? 4096 : 1,
                                                        totals};
  });
  using host_job = host_half<decltype(job)>;
  if (on_cores) {
    host::for_each(call.q, box{windows}, host::reduce_window<host_job>{detail::on_host(job)},
                   {call.name, block_size}, call.where);
  } else {
    using in_warp = reduce_short_in_team<host_job>;
    auto has_long = call.temporary<int>(1);
    heddle::fill(call.q, has_long, 0, call.where);
    const index_t share = lesser(divide_up(segments.count(), windows * 8) * 4, in_warp::batch::capacity);
    heddle::for_each_team(call.q, divide_up(segments.count(), share),
                          detail::for_gpu_or_sim<reduce_short_in_team>(job, share, has_long.data()),
                          {call.name, block_size, in_warp::scratch_bytes}, call.where);
    heddle::for_each_team(
        call.q, windows, detail::for_gpu_or_sim<reduce_window_in_team>(job, has_long.data()),
        {call.name, block_size, reduce_window_in_team<host_job>::scratch_bytes}, call.where);
  }
  if (windows > 1)
    heddle::for_each_team(call.q, windows, detail::compiled_once(pair_pieces<Op>{op, totals}), {call.name},
                          call.where);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
