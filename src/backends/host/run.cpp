// A loop's length can't tell whether it is worth waking the threads: a hundred indices may take a microsecond
// or a minute. So each kernel's cost for one unit is measured as it runs.
#include "backends/host/run.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/base/host_threads.hpp"

namespace heddle::detail {
namespace {

constexpr auto relaxed = std::memory_order_relaxed;
constexpr double time_slice = 1e6;

double nanoseconds_now() {
  return std::chrono::duration<double, std::nano>{std::chrono::steady_clock::now().time_since_epoch()}
      .count();
}

/// What starting and joining the threads costs. When other programs have the cores, a loop can lose a whole
/// time slice waiting for one thread, and for a while after that, shorter loops are better off alone.
class waking_cost {
 public:
  static double usual() { return 1500 + 100.0 * host_threads::size(); }
  double at(double now) const {
    return now < stalled_until_.load(relaxed) ? std::max(usual(), stall_.load(relaxed)) : usual();
  }
  /// Whether a loop has stalled so lately that the next stall mustn't be missed.
  bool watchful() const { return watch_until_.load(relaxed) != 0; }

  /// A loop took this much longer on all threads than it would have on one.
  void note_loss(double lost, double now) {
    if (lost < time_slice) {
      if (watchful() && now > watch_until_.load(relaxed)) watch_until_.store(0, relaxed);
      return;
    }
    const double stall = std::min(lost, 20 * time_slice);
    watch_until_.store(now + 30 * stall, relaxed);
    // One stall is a hiccup, or a loop whose first share is its cheapest.
    const double previous = last_stall_.exchange(now, relaxed);
    if (now - previous > 30 * lost) return;
    stall_.store(stall, relaxed);
    stalled_until_.store(now + 15 * stall, relaxed);
  }

 private:
  std::atomic<double> watch_until_{0};
  std::atomic<double> last_stall_{0};
  std::atomic<double> stall_{0};
  std::atomic<double> stalled_until_{0};
};

waking_cost waking;

/// One thread's part of a task.
struct share {
  decltype(host_task::run) run;
  const void* closure;
  host_context context;
  running_kernel running;
  std::atomic<bool>* interrupted;
  /// If it is set, the first part leaves its time for one unit here.
  double* unit_time;

  void operator()(index_t first, index_t last) const {
    const bool timed = first == 0 && unit_time != nullptr;
    const double start = timed ? nanoseconds_now() : 0;
    if (!run_as(running, [&] { run(closure, first, last, context); })) *interrupted = true;
    // The clock and the first cache misses take about this long, whatever the share's length. Scaled up from
    // a short share, they would keep a short loop on all threads for ever.
    constexpr double overhead = 300;
    if (timed) *unit_time = std::max(nanoseconds_now() - start - overhead, 1.0) / static_cast<double>(last);
  }
};

constexpr std::size_t cache_line = 64;

/// A task at an address that the threads already know. They fetch all of it at once, where on the caller's
/// stack they would follow three pointers in turn, each to another core's cache.
struct notice_board {
  alignas(closure_alignment) std::byte closure[512];
  share work;
  index_t count;
  index_t alignment;
} board;
alignas(cache_line) std::atomic_flag board_in_use;

/// Leaves alone what the last task left the same, so that it stays in the threads' caches.
void post(void* to, const void* from, std::size_t bytes) {
  if (std::memcmp(to, from, bytes) != 0) std::memcpy(to, from, bytes);
}

void run_on_all_threads(const host_task& task, const share& work) {
  const bool can_post = host_threads::size() > 1 && task.info.closure_size <= sizeof board.closure;
  if (!can_post || board_in_use.test_and_set(std::memory_order_acquire))
    return host_threads::split(task.count, task.alignment, work);
  share posted = work;
  posted.closure = board.closure;
  post(board.closure, work.closure, task.info.closure_size);
  post(&board.work, &posted, sizeof posted);
  post(&board.count, &task.count, sizeof board.count);
  post(&board.alignment, &task.alignment, sizeof board.alignment);
  host_threads::on_each_thread([] {
    for (std::size_t at = 0; at < sizeof board; at += cache_line)
      __builtin_prefetch(reinterpret_cast<const std::byte*>(&board) + at);
    host_threads::take_share(board.count, board.alignment, board.work);
  });
  board_in_use.clear(std::memory_order_release);
}

/// True one time in sixteen. The steps are the golden ratio, so no cycle of kernels leaves one of them out.
bool draw_sample() {
  thread_local std::uint32_t position = 0;
  position += 0x9e3779b9U;
  return position >> 28U == 0;
}

void run_adaptively(const host_task& task, share work) {
  const std::atomic_ref cost{*task.cost};
  const double known = cost.load(relaxed);
  const auto count = static_cast<double>(task.count);
  const double alone = known * count;
  // Reading the clock takes a few percent of a loop that is just worth the threads.
  const bool sampled = alone >= waking_cost::usual() && alone < time_slice && !waking.watchful();
  if (sampled && !draw_sample()) return run_on_all_threads(task, work);
  const double start = nanoseconds_now();
  if (known > 0 && alone < waking.at(start)) {
    work(0, task.count);
    cost.store(static_cast<float>((nanoseconds_now() - start) / count), relaxed);
    return;
  }
  double measured = 0;
  work.unit_time = &measured;
  run_on_all_threads(task, work);
  // The first share may be cheaper than the rest, so a lower figure is believed only slowly: 2% a launch.
  const double estimate = std::max(measured, (sampled ? 0.72 : 0.98) * known);
  cost.store(static_cast<float>(estimate), relaxed);
  const double end = nanoseconds_now();
  waking.note_loss(end - start - measured * count, end);
}

/// Returns whether every share ran to its end. It is out of line for the sake of short loops on one thread.
[[gnu::noinline]] bool run_in_shares(const host_job& job, const host_context& context) {
  const host_task& task = *job.task;
  std::atomic<bool> interrupted{false};
  const share work{.run = task.run,
                   .closure = task.info.closure,
                   .context = context,
                   .running = job.running,
                   .interrupted = &interrupted,
                   .unit_time = nullptr};
  task.cost != nullptr ? run_adaptively(task, work) : run_on_all_threads(task, work);
  return !interrupted;
}

}  // namespace

void run_on_host(const host_job& job, bool may_use_threads) {
  const host_task& task = *job.task;
  const host_context context{.scratch = job.scratch};
  bool finished = true;
  if (may_use_threads && task.count > 1) {
    finished = run_in_shares(job, context);
  } else if (task.count > 0) {
    finished = run_as(job.running, [&] { task.run(task.info.closure, 0, task.count, context); });
  }
  if (finished && task.finish != nullptr)
    run_as(job.running, [&] { task.finish(task.info.closure, context); });
}

}  // namespace heddle::detail
