#include "core/base/host_threads.hpp"

#include <omp.h>

#include <atomic>

#include "os/process.hpp"

namespace heddle::detail::host_threads {
namespace {

// The child of a fork has none of its parent's threads, and OpenMP would wait for them for ever. They may be
// the program's own, so any thread in the parent counts.
std::atomic<bool> orphaned{false};

[[gnu::constructor]] void watch_forks() {
  os::after_fork([] { orphaned = os::has_had_threads(); });
}

}  // namespace

int size() {
  return orphaned.load(std::memory_order_relaxed) || omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
}

}  // namespace heddle::detail::host_threads
