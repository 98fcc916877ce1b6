// A loop's length can't tell whether it is worth waking the threads: a hundred indices may take a microsecond
// or a minute. So each kernel's cost for one unit is measured as it runs.
#include "backends/host/run.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "backends/host/balanced_shares.hpp"
#include "backends/host/fixed_shares.hpp"
#include "core/base/host_threads.hpp"
#include "heddle/kernel/reduction_plan.hpp"

namespace heddle::detail {
namespace {

constexpr double time_slice = 1e6;

/// What starting and joining the threads costs. When other programs have the cores, a loop can lose a whole
/// time slice waiting for one thread, and for a while after that, shorter loops are better off alone.
class waking_cost {
 public:
  static double usual() { return 1500 + 100.0 * host_threads::size(); }
  double at(double now) const {
    return now < stalled_until_.load(std::memory_order_relaxed)
               ? std::max(usual(), stall_.load(std::memory_order_relaxed))
               : usual();
  }
  /// Whether a loop has stalled so lately that the next stall mustn't be missed.
  bool watchful() const { return watch_until_.load(std::memory_order_relaxed) != 0; }

  /// A loop took this much longer on all threads than it would have on one.
  void note_loss(double lost, double now) {
    if (lost < time_slice) {
      if (watchful() && now > watch_until_.load(std::memory_order_relaxed))
        watch_until_.store(0, std::memory_order_relaxed);
      return;
    }
    const double stall = std::min(lost, 20 * time_slice);
    watch_until_.store(now + 30 * stall, std::memory_order_relaxed);
    // One stall is a hiccup.
    const double previous = last_stall_.exchange(now, std::memory_order_relaxed);
    if (now - previous > 30 * lost) return;
    stall_.store(stall, std::memory_order_relaxed);
    stalled_until_.store(now + 15 * stall, std::memory_order_relaxed);
  }

 private:
  std::atomic<double> watch_until_{0};
  std::atomic<double> last_stall_{0};
  std::atomic<double> stall_{0};
  std::atomic<double> stalled_until_{0};
};

waking_cost waking;

/// True one time in sixteen. The steps are the golden ratio, so no cycle of kernels leaves one of them out.
bool draw_sample() {
  thread_local std::uint32_t position = 0;
  position += 0x9e3779b9U;
  return position >> 28U == 0;
}

/// What a kernel's launches have shown, applied to this one.
class forecast {
 public:
  explicit forecast(const host_task& task)
      : cost_{task.cost->nanoseconds},
        unevenness_{task.cost->unevenness},
        size_{static_cast<double>(task.reduced_indices > 0 ? task.reduced_indices : task.count)},
        alone_{cost_.load(std::memory_order_relaxed) * size_} {}

  /// The time on one thread, or zero before the first launch.
  double alone() const { return alone_; }
  evenness shares() const {
    return static_cast<evenness>(std::min(unevenness_.load(std::memory_order_relaxed), 2));
  }

  void note_time(double busy) const {
    cost_.store(static_cast<float>(busy / size_), std::memory_order_relaxed);
  }
  void note_balance(bool uneven) const {
    unevenness_.store(std::clamp(unevenness_.load(std::memory_order_relaxed) + (uneven ? 1 : -1), 0, 3),
                      std::memory_order_relaxed);
  }

 private:
  std::atomic_ref<float> cost_;
  std::atomic_ref<int> unevenness_;
  double size_;
  double alone_;
};

/// Whether a reduction is better shared out by indices than by chunks, which may leave threads idle.
bool splits_chunks(const host_task& task, const forecast& expected) {
  if (task.reduced_indices == 0 || task.reduced_indices > task.count * reduction_lanes) return false;
  const index_t threads = host_threads::size();
  if (threads == 1 || task.count >= 8 * threads) return false;
  if (expected.alone() == 0) return true;
  const auto indices = static_cast<double>(task.reduced_indices);
  const double longest_share =
      std::min(static_cast<double>(divide_up(task.count, threads) * reduction_lanes), indices);
  const double by_chunks =
      expected.alone() * longest_share / indices * (expected.shares() == evenness::uneven ? 2 : 1);
  constexpr double to_collect_a_value = 2;
  return expected.alone() / static_cast<double>(threads) + indices * to_collect_a_value < by_chunks;
}

/// Runs the units on all threads, and learns from the launch where that costs little.
void share_out(const host_task& task, const range_runner& work, const forecast& expected) {
  const double alone = expected.alone();
  // Reading the clocks takes a few percent of a loop that is just worth the threads.
  const bool sampled =
      alone > 0 && alone < time_slice && expected.shares() == evenness::even && !waking.watchful();
  if (sampled && !draw_sample()) return run_in_fixed_shares(task, work);
  const double start = nanoseconds_now();
  const balance found = run_balanced(task, work, alone, expected.shares());
  const double end = nanoseconds_now();
  // A kernel's launches may be light and heavy in turn, so a lower figure is believed only slowly: 2% a
  // launch.
  expected.note_time(std::max(found.busy, (sampled ? 0.72 : 0.98) * alone));
  expected.note_balance(found.is_uneven);
  waking.note_loss(end - start - found.busy, end);
}

void share_out_indices(const host_task& task, range_runner work, const forecast& expected) {
  host_task indices = task;
  indices.count = task.reduced_indices;
  indices.alignment = 64;
  work.context.values = host_scratch(static_cast<std::size_t>(indices.count) * task.value_size);
  share_out(indices, work, expected);
  work.context.values_are_ready = true;
  if (!*work.interrupted) work(0, task.count);
}

void run_adaptively(const host_task& task, const range_runner& work) {
  const forecast expected{task};
  const bool by_indices = splits_chunks(task, expected);
  const bool can_share = by_indices || task.count > 1;
  const bool is_worth_waking = expected.alone() >= waking_cost::usual() && !waking.watchful();
  if (!can_share || !is_worth_waking) {
    const double start = nanoseconds_now();
    if (!can_share || (expected.alone() > 0 && expected.alone() < waking.at(start))) {
      work(0, task.count);
      return expected.note_time(nanoseconds_now() - start);
    }
  }
  by_indices ? share_out_indices(task, work, expected) : share_out(task, work, expected);
}

/// Returns whether every share ran to its end. It is out of line for the sake of short loops on one thread.
[[gnu::noinline]] bool run_in_shares(const host_job& job, const host_context& context) {
  const host_task& task = *job.task;
  std::atomic<bool> interrupted{false};
  const range_runner work{.run = task.run,
                          .closure = task.info.closure,
                          .context = context,
                          .running = job.running,
                          .interrupted = &interrupted};
  task.cost != nullptr ? run_adaptively(task, work) : run_in_fixed_shares(task, work);
  return !interrupted;
}

}  // namespace

void run_on_host(const host_job& job, bool may_use_threads) {
  const host_task& task = *job.task;
  const host_context context{.scratch = job.scratch};
  bool finished = true;
  if (may_use_threads && (task.count > 1 || task.reduced_indices > 1)) {
    finished = run_in_shares(job, context);
  } else if (task.count > 0) {
    finished = run_as(job.running, [&] { task.run(task.info.closure, 0, task.count, context); });
  }
  if (finished && task.finish != nullptr)
    run_as(job.running, [&] { task.finish(task.info.closure, context); });
}

}  // namespace heddle::detail
