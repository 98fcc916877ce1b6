// What each thread holds of a task.
#pragma once

#include <atomic>
#include <cstddef>

#include "core/queue/checks.hpp"

namespace heddle::detail {

inline constexpr std::size_t cache_line = 64;

/// Runs a range of a task's units as part of its kernel.
struct range_runner {
  decltype(host_task::run) run;
  const void* closure;
  host_context context;
  running_kernel running;
  std::atomic<bool>* interrupted;

  void operator()(index_t first, index_t last) const {
    if (!run_as(running, [&] { run(closure, first, last, context); })) *interrupted = true;
  }
};

}  // namespace heddle::detail
