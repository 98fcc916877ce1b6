// Collecting the timed work of all queues, for HEDDLE_PROFILE, HEDDLE_TRACE and the program itself.
#include "heddle/profile.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <set>

#include "core/base/fork_safe_mutex.hpp"
#include "core/profile/profile_table.hpp"
#include "core/profile/trace.hpp"
#include "core/queue/timed_scope.hpp"
#include "os/process.hpp"

namespace heddle::detail {
namespace {

bool wants_table() { return os::is_switched_on("HEDDLE_PROFILE"); }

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

  void add(measurement done) {
    if (in_child) return;
    const std::scoped_lock lock{mutex_};
    if (reported_) return;
    if (done.line == nullptr) return keep(done.result);
    // Handlers run in reverse order, so this one runs while the vendor's runtime, which is up by now, still
    // is.
    if (families_.insert(done.result.device->policy).second) std::atexit([] { instance().finish_all(); });
    track& own = tracks_[done.line];
    own.pending.push_back(std::move(done));
    if (own.pending.size() % 64 == 0) harvest(own, false);
  }

  profile_totals totals() {
    if (in_child) return {};
    finish_all();
    const std::scoped_lock lock{mutex_};
    return table_.totals();
  }

 private:
  struct track {
    std::deque<measurement> pending;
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
      measurement& next = own.pending.front();
      device_state& device = *next.result.device;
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

[[gnu::constructor]] void start_profiling() {
  if (wants_table() || !os::environment("HEDDLE_TRACE").empty()) start_profile();
}

}  // namespace
}  // namespace heddle::detail

namespace heddle {

void start_profile() {
  detail::seconds_now();
  detail::collector::instance();
  detail::profiler = +[](detail::measurement done) { detail::collector::instance().add(std::move(done)); };
}

profile_totals read_profile(source_location where) {
  if (detail::profiler == nullptr) {
    detail::raise(errc::invalid_argument, "can't read the profile: nothing has been timed",
                  "Call heddle::start_profile() first, or set HEDDLE_PROFILE=1.", where);
  }
  return detail::collector::instance().totals();
}

}  // namespace heddle
