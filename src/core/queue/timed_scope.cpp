#include "core/queue/timed_scope.hpp"

#include <atomic>
#include <chrono>
#include <memory>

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

void timed_scope::begin(queue_state& q, const site* kernel, const transfer* what) {
  if (!q.device.usable()) return;
  const sample known{.what = what != nullptr ? direction_of(*what, q.device) : activity::kernel,
                     .device = &q.device,
                     .kernel = kernel,
                     .bytes = what != nullptr ? what->bytes() : 0,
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
  static std::atomic<std::uint64_t> threads{0};
  thread_local const std::uint64_t thread = ++threads;
  open_ = new measurement{.result = {activity::wait, &awaited, nullptr, 0, thread, seconds_now(), 0}};
}

void timed_scope::end() noexcept {
  const std::unique_ptr<measurement> done{open_};
  try {
    if (done->line != nullptr) {
      done->stop = record_event(*done->result.device, done->stream, true, {});
    } else {
      done->result.seconds = seconds_now() - done->result.start;
    }
    profiler(std::move(*done));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the program's own next call reports it.
  }
}

}  // namespace heddle::detail
