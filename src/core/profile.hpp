// Measuring where a program's time goes, for HEDDLE_PROFILE and HEDDLE_TRACE.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "backends/table.hpp"
#include "core/device_state.hpp"
#include "heddle/kernel/failure.hpp"

namespace heddle::detail {

class queue_state;

/// Set once, as the library loads. When it is false, a timed scope costs a test of this flag.
extern const bool profiling;

enum class activity : std::uint8_t { kernel, upload, download, device_copy, host_copy, fill, wait };

/// One finished piece of work. Times are seconds since the library loaded.
struct sample {
  activity what;
  const device_state* device;
  const site* kernel;  ///< Null unless it is a kernel.
  std::size_t bytes;
  std::uint64_t track;  ///< The queue, or for a wait the host thread.
  double start;
  double seconds;
};

/// Measures what happens during its life: on the device, the work that is given to a queue, or on the host, a
/// wait. The queue is locked meanwhile, except for a wait.
class timed_scope {
 public:
  timed_scope(queue_state& q, const site& kernel) {
    if (profiling) begin(q, &kernel, nullptr);
  }
  timed_scope(queue_state& q, const transfer& what) {
    if (profiling) begin(q, nullptr, &what);
  }
  explicit timed_scope(const device_state& awaited) {
    if (profiling) begin_wait(awaited);
  }
  timed_scope(const timed_scope&) = delete;
  timed_scope& operator=(const timed_scope&) = delete;
  ~timed_scope() {
    if (open_ != nullptr) end();
  }

  struct measurement;

 private:
  void begin(queue_state& q, const site* kernel, const transfer* what);
  void begin_wait(const device_state& awaited);
  void end() noexcept;

  measurement* open_ = nullptr;
};

}  // namespace heddle::detail
