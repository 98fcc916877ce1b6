#include "core/profile.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "core/fork_safe_mutex.hpp"
#include "core/os.hpp"
#include "core/place.hpp"
#include "core/profile_table.hpp"
#include "core/queue_state.hpp"
#include "core/trace.hpp"

namespace heddle::detail {

struct timed_scope::measurement {
  sample result;
  device_state* device = nullptr;
  /// Null where the host's clock is the measure.
  timeline* line = nullptr;
  void* stream = nullptr;
  native_event start{};
  native_event stop{};
};

namespace {

const auto load_time = std::chrono::steady_clock::now();

double seconds_now() {
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - load_time}.count();
}

bool wants_table() {
  return !os::environment("HEDDLE_PROFILE").empty() && os::environment("HEDDLE_PROFILE") != "0";
}

/// The parent reports. Its child would repeat all that happened before the fork.
std::atomic<bool> in_child{false};

class collector {
 public:
  collector() {
    os::after_fork([] { in_child = true; });
    std::atexit([] { instance().report(); });
  }

  static collector& instance() {
    static auto* const one = new collector;
    return *one;
  }

  void add(timed_scope::measurement done) {
    if (in_child) return;
    const std::scoped_lock lock{mutex_};
    if (reported_) return;
    if (done.line == nullptr) return keep(done.result);
    // Handlers run in reverse order, so this one runs while the vendor's runtime, which is up by now, still
    // is.
    if (families_.insert(done.device->policy).second) std::atexit([] { instance().finish_all(); });
    track& own = tracks_[done.line];
    own.pending.push_back(std::move(done));
    if (own.pending.size() % 64 == 0) harvest(own, false);
  }

 private:
  struct track {
    std::deque<timed_scope::measurement> pending;
    /// Events give only differences, and coarse ones over long times, so each is placed after the last.
    native_event anchor;
    double anchor_time = 0;
  };

  void keep(const sample& done) {
    table_.add(done);
    trace_.add(done);
  }

  void harvest(track& own, bool wait) {
    for (; !own.pending.empty(); own.pending.pop_front()) {
      timed_scope::measurement& next = own.pending.front();
      device_state& device = *next.device;
      bool over = wait;
      const int status = wait ? device.try_call(&backend_table::event_wait, next.stop.get())
                              : device.try_call(&backend_table::event_query, next.stop.get(), &over);
      if (status != 0) continue;
      if (!over) return;
      double gap = 0;
      if (own.anchor)
        device.try_call(&backend_table::event_elapsed, own.anchor.get(), next.start.get(), &gap);
      device.try_call(&backend_table::event_elapsed, next.start.get(), next.stop.get(), &next.result.seconds);
      next.result.start = std::max(next.result.start, own.anchor_time + gap);
      own.anchor = next.stop;
      own.anchor_time = next.result.start + next.result.seconds;
      keep(next.result);
    }
  }

  void finish_all() {
    if (in_child) return;
    const std::scoped_lock lock{mutex_};
    for (auto& [line, own] : tracks_) harvest(own, true);
  }

  void report() {
    if (in_child) return;
    const std::scoped_lock lock{mutex_};
    reported_ = true;
    if (wants_table()) table_.print(seconds_now());
    trace_.finish();
  }

  fork_safe_mutex mutex_;
  bool reported_ = false;
  std::set<policy> families_;
  std::map<timeline*, track> tracks_;
  profile_table table_;
  trace_file trace_{os::environment("HEDDLE_TRACE")};
};

activity direction_of(const transfer& what, const device_state& device) {
  if (what.from.data == nullptr) return activity::fill;
  const bool from_host = locate(what.from.data, &device).host_alias != nullptr;
  const bool to_host = locate(what.to.data, &device).host_alias != nullptr;
  if (from_host) return to_host ? activity::host_copy : activity::upload;
  return to_host ? activity::download : activity::device_copy;
}

bool start_profiling() {
  const bool wanted = wants_table() || !os::environment("HEDDLE_TRACE").empty();
  if (wanted) collector::instance();
  return wanted;
}

}  // namespace

const bool profiling = start_profiling();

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
                      .device = &q.device,
                      .line = q.line(),
                      .stream = q.stream(),
                      .start = q.line() != nullptr ? record_event(q.device, q.stream(), true, {}) : nullptr};
}

void timed_scope::begin_wait(const device_state& awaited) {
  static std::atomic<std::uint64_t> threads{0};
  thread_local const std::uint64_t thread = ++threads;
  open_ = new measurement{.result = {activity::wait, &awaited, nullptr, 0, thread, seconds_now(), 0}};
}

void timed_scope::end() noexcept {
  const std::unique_ptr<measurement> done{open_};
  try {
    if (done->line != nullptr) {
      done->stop = record_event(*done->device, done->stream, true, {});
    } else {
      done->result.seconds = seconds_now() - done->result.start;
    }
    collector::instance().add(std::move(*done));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the program's own next call reports it.
  }
}

}  // namespace heddle::detail
