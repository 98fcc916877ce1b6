#include "backends/host/balanced_shares.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <memory_resource>
#include <span>
#include <thread>
#include <vector>

#include "core/base/host_threads.hpp"

namespace heddle::detail {
namespace {

/// Differences below this are the threads' own jitter.
constexpr double jitter = 2000;

/// Whether a share that takes `time` is worth helping, where another takes `usual`.
bool is_late(double time, double usual) { return time > usual * 1.125 + jitter; }

struct alignas(cache_line) progress {
  std::atomic<index_t> taken{0};   ///< Units that some thread has claimed.
  std::atomic<double> started{0};  ///< Zero until the owner has woken.
  std::atomic<double> busy{0};
};

/// Each piece costs an atomic step, which also waits for the thread's stores. So a loop that seems even gets
/// only a few, in case it isn't.
index_t piece_size(const host_task& task, index_t threads, double alone, bool uneven) {
  const index_t share = divide_up(task.count, threads);
  const double time = alone / static_cast<double>(threads);
  const double pieces = alone == 0 ? 256
                        : uneven   ? std::clamp(time / 4000, 8.0, 1024.0)
                                   : std::clamp(time / 100'000, 1.0, 64.0);
  // A piece fills a vector, unless that would leave too few to balance.
  const index_t vector = divide_up(task.alignment, 4);
  const index_t grain = share >= (uneven || alone == 0 ? 8 : 1) * vector ? vector : 1;
  return divide_up(divide_up(share, static_cast<index_t>(pieces)), grain) * grain;
}

struct balanced_loop {
  range_runner work;
  index_t count;
  index_t alignment;
  index_t piece;
  bool uneven;
  std::span<progress> all;

  void operator()() const {
    const host_threads::shares shares{count, alignment};
    const int threads = omp_get_num_threads();
    const int own = omp_get_thread_num();
    const double start = nanoseconds_now();
    all[own].started.store(start, std::memory_order_relaxed);
    const double own_time = run_rest(all[own], shares.start(own), shares.start(own + 1), start);
    if (piece * threads >= count) return;
    for (int step = 1; step < threads; ++step) {
      const int other = (own + step) % threads;
      const index_t first = shares.start(other);
      const index_t last = shares.start(other + 1);
      if (needs_help(all[other], last - first, own_time))
        run_rest(all[other], first, last, nanoseconds_now());
    }
  }

  /// Runs what nobody has claimed of a share, and returns the time since `start`.
  double run_rest(progress& share, index_t first, index_t last, double start) const {
    while (!work.interrupted->load(std::memory_order_relaxed)) {
      const index_t from = first + share.taken.fetch_add(piece, std::memory_order_relaxed);
      if (from < last) work(from, lesser(from + piece, last));
      if (from + piece >= last) break;
    }
    const double time = nanoseconds_now() - start;
    share.busy.fetch_add(time, std::memory_order_relaxed);
    return time;
  }

  /// Waits until the share is all claimed, or late.
  bool needs_help(const progress& share, index_t length, double own_time) const {
    const double since = nanoseconds_now();
    for (double now = since; share.taken.load(std::memory_order_relaxed) < length; now = nanoseconds_now()) {
      const double started = share.started.load(std::memory_order_relaxed);
      if (uneven || (started > 0 && is_late(now - started, own_time))) return true;
      if (now - since > 5 * jitter) std::this_thread::yield();  // Its owner may need this core.
    }
    return false;
  }
};

}  // namespace

balance run_balanced(const host_task& task, const range_runner& work, double alone, evenness expected) {
  const int threads = host_threads::size();
  if (threads == 1) {
    const double start = nanoseconds_now();
    work(0, task.count);
    return {nanoseconds_now() - start, false};
  }
  alignas(progress) std::array<std::byte, 256 * sizeof(progress)> room;  // NOLINT(*-member-init)
  std::pmr::monotonic_buffer_resource on_stack{room.data(), room.size()};
  std::pmr::vector<progress> all(static_cast<std::size_t>(threads), &on_stack);
  const index_t piece = piece_size(task, threads, alone, expected != evenness::even);
  host_threads::on_each_thread(
      balanced_loop{work, task.count, task.alignment, piece, expected == evenness::uneven, all});

  // The clock and the first cache misses take about this long, whatever the share's length. Counted for each
  // thread, they would keep a short loop on all of them for ever.
  constexpr double overhead = 300;
  double total = 0;
  double longest = 0;
  for (const progress& share : all) {
    const double busy = std::max(share.busy.load(std::memory_order_relaxed) - overhead, 1.0);
    total += busy;
    longest = std::max(longest, busy);
  }
  return {total, task.count > threads && is_late(longest, total / threads)};
}

}  // namespace heddle::detail
