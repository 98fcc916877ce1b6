// Timing the work of queues, if a profiler is listening.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "backends/table.hpp"
#include "core/device/device_state.hpp"
#include "core/device/timeline.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/failure.hpp"

namespace heddle::detail {

class queue_state;

enum class activity : std::uint8_t { kernel, upload, download, device_copy, host_copy, fill, wait, region };

/// A name under the regions around it. These last as long as the process.
struct region_node;

/// The innermost region that this thread is in, or null.
inline const region_node*& current_region() {
  thread_local const region_node* current = nullptr;
  return current;
}

/// One finished piece of work. Times are seconds since the library loaded.
struct sample {
  activity what;
  device_state* device;  ///< Null for a region.
  const site* kernel;    ///< Null unless it is a kernel.
  std::size_t bytes;
  std::uint64_t track;  ///< The queue, or for a wait or a region the host thread.
  double start;
  double seconds;
  const region_node* region = current_region();
};

struct measurement {
  sample result;
  /// Null where the host's clock is the measure. Otherwise the events are, which may not have been reached
  /// yet.
  timeline* line = nullptr;
  void* stream = nullptr;
  native_event start{};
  native_event stop{};
};

/// Set once, or never. While it is null, a timed scope costs only a test of it.
inline std::atomic<void (*)(measurement done)> profiler{nullptr};

/// The calling thread's track.
std::uint64_t thread_number();

/// The clock of samples, which starts when it is first read.
double seconds_now();

/// Measures what happens during its life: on the device, the work that is given to a queue, or on the host, a
/// wait. The queue is locked meanwhile, except for a wait.
class timed_scope {
 public:
  timed_scope(queue_state& q, const site& kernel, const task_info& task, index_t indices) {
    if (profiler != nullptr) begin_kernel(q, kernel, task, indices);
  }
  timed_scope(queue_state& q, const transfer& what) {
    if (profiler != nullptr) begin_transfer(q, what);
  }
  explicit timed_scope(device_state& awaited) {
    if (profiler != nullptr) begin_wait(awaited);
  }
  timed_scope(const timed_scope&) = delete;
  timed_scope& operator=(const timed_scope&) = delete;
  ~timed_scope() {
    if (open_ != nullptr) end();
  }

 private:
  void begin(queue_state& q, activity what, const site* kernel, std::size_t bytes);
  void begin_kernel(queue_state& q, const site& kernel, const task_info& task, index_t indices);
  void begin_transfer(queue_state& q, const transfer& what);
  void begin_wait(device_state& awaited);
  void end() noexcept;

  measurement* open_ = nullptr;
};

}  // namespace heddle::detail
