#include "core/queue/timed_scope.hpp"

#include <atomic>
#include <chrono>
#include <memory>

#include "core/memory/closure_views.hpp"
#include "core/memory/place.hpp"
#include "core/queue/queue_state.hpp"

namespace heddle::detail {
namespace {

activity direction_of(const transfer& what, const device_state& device) {
  if (what.from.data == nullptr) return activity::fill;
  const bool from_host = locate(what.from.data, &device).host_alias != nullptr;
  const bool to_host = locate(what.to.data, &device).host_alias != nullptr;
  if (from_host) return to_host ? activity::host_copy : activity::upload;
  return to_host ? activity::download : activity::device_copy;
}

}  // namespace

double seconds_now() {
  static const auto first = std::chrono::steady_clock::now();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - first}.count();
}

std::uint64_t thread_number() {
  static std::atomic<std::uint64_t> threads{0};
  thread_local const std::uint64_t thread = ++threads;
  return thread;
}

void timed_scope::begin_kernel(queue_state& q, const site& kernel, const task_info& task, index_t indices) {
  begin(q, activity::kernel, &kernel,
        task.use_count == 0 ? bytes_moved(task.closure, task.closure_size, indices) : 0);
}

void timed_scope::begin_transfer(queue_state& q, const transfer& what) {
  if (q.device.usable()) begin(q, direction_of(what, q.device), nullptr, what.bytes());
}

void timed_scope::begin(queue_state& q, activity what, const site* kernel, std::size_t bytes) {
  // Events can't time what a vendor's graph records, in a capture that began before the profile did.
  if (!q.device.usable() || q.recording() != nullptr) return;
  const sample known{.what = what,
                     .device = &q.device,
                     .kernel = kernel,
                     .bytes = bytes,
                     .track = q.number,
                     .start = seconds_now(),
                     .seconds = 0};
  open_ =
      new measurement{.result = known,
                      .line = q.line(),
                      .stream = q.stream(),
                      .start = q.line() != nullptr ? record_event(q.device, q.stream(), true, {}) : nullptr};
}

void timed_scope::begin_wait(device_state& awaited) {
  open_ =
      new measurement{.result = {activity::wait, &awaited, nullptr, 0, thread_number(), seconds_now(), 0}};
}

void timed_scope::end() noexcept {
  const std::unique_ptr<measurement> done{open_};
  try {
    if (done->line != nullptr) {
      done->stop = record_event(*done->result.device, done->stream, true, {});
    } else {
      done->result.seconds = seconds_now() - done->result.start;
    }
    profiler.load()(std::move(*done));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the program's own next call reports it.
  }
}

}  // namespace heddle::detail
