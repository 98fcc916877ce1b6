// Running a kernel's host code so that its failures arrive at the queue's next wait, as a GPU's do.
#pragma once

#include <exception>
#include <string_view>

#include "core/base/ieee_mode.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/failure.hpp"

namespace heddle::detail {

class queue_state;

struct running_kernel {
  queue_state* queue;
  const site* kernel;
};

/// What `backend_table::run` is given. It lasts for the call, but the queue outlives all its work.
struct host_job {
  const host_task* task;
  void* scratch;
  running_kernel running;
};

/// The kernel that this thread is inside, or null.
inline const running_kernel*& current_kernel() {
  thread_local const running_kernel* current = nullptr;
  return current;
}

/// Keeps the exception in flight for the queue's next wait.
void defer_current_exception(const running_kernel& running) noexcept;

/// Calls `work()` as part of a kernel. Returns whether it ran to its end.
template <class Work>
bool run_as(const running_kernel& running, const Work& work) noexcept {
  const running_kernel*& current = current_kernel();
  const running_kernel* outer = current;
  current = &running;
  const ieee_mode same_on_every_thread;
  bool finished = false;
  try {
    work();
    finished = true;
  } catch (...) {
    defer_current_exception(running);
  }
  current = outer;
  return finished;
}

/// `in` is null outside a kernel.
error check_error(std::string_view condition, const running_kernel* in, source_location where);
error index_error(const bad_index& bounds, const running_kernel* in, source_location where);

}  // namespace heddle::detail
