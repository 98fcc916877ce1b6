#include "backends/host/team.hpp"

#include <omp.h>

#include <atomic>

#include "core/os.hpp"
#include "heddle/detail/indexing.hpp"

namespace heddle::detail::host_team {
namespace {

// The child of a fork has none of its parent's threads, and OpenMP would wait for them for ever.
std::atomic<bool> started{false};
std::atomic<bool> orphaned{false};

[[gnu::constructor]] void watch_forks() {
  os::after_fork([] { orphaned = started.load(); });
}

}  // namespace

int size() {
  return orphaned.load(std::memory_order_relaxed) || omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
}

void split(index_t count, index_t alignment, share_function call, const void* work) {
  if (size() == 1) return call(work, 0, count);
  if (!started.load(std::memory_order_relaxed)) started = true;
#pragma omp parallel default(none) firstprivate(count, alignment, call, work)
  {
    const index_t threads = omp_get_num_threads();
    const index_t grain = count / threads >= 8 * alignment ? alignment : 1;
    const index_t grains = divide_up(count, grain);
    const auto start = [&](index_t thread) {
      return thread == threads
                 ? count
                 : lesser(count, (thread * (grains / threads) + lesser(thread, grains % threads)) * grain);
    };
    const index_t first = start(omp_get_thread_num());
    const index_t last = start(omp_get_thread_num() + 1);
    if (first < last) call(work, first, last);
  }
}

}  // namespace heddle::detail::host_team
