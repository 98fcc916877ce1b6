#include "core/device/timeline.hpp"

#include <map>
#include <utility>

namespace heddle::detail {
namespace {

// The lists of timelines. The first two only grow, and are read without the lock.
constinit std::atomic<timeline*> newest_line{nullptr};
constinit std::atomic<timeline*> newest_exposed_line{nullptr};
constinit timeline* first_reusing_line = nullptr;

fork_safe_mutex& lists_mutex() {
  static auto* const only = new fork_safe_mutex;
  return *only;
}

timeline*& first_spare(const device_state& device) {
  static auto* const spares = new std::map<const device_state*, timeline*>;
  return (*spares)[&device];
}

}  // namespace

native_event record_event(device_state& device, void* stream, bool timed, source_location where) {
  void* event = nullptr;
  device.call({"record an event", where}, &backend_table::event_record, stream, timed, &event);
  return {event, [&device](void* done) { device.try_call(&backend_table::event_destroy, done); }};
}

timeline* timeline::newest() noexcept { return newest_line.load(std::memory_order_acquire); }
timeline* timeline::newest_exposed() noexcept { return newest_exposed_line.load(std::memory_order_acquire); }

timeline& timeline::open(device_state& device, void* stream) {
  const std::scoped_lock lock{lists_mutex()};
  timeline*& spare = first_spare(device);
  if (spare == nullptr) newest_line = spare = new timeline{device, newest()};
  timeline* line = std::exchange(spare, spare->next_spare_);
  const std::scoped_lock own{line->mutex_};
  line->stream_ = stream;
  line->open_ = true;
  return *line;
}

void timeline::close() noexcept {
  {
    const std::scoped_lock lock{mutex_};
    exposed_ = false;
    marker_ = {};
    note_reached(submitted_);
    open_ = false;
  }
  const std::scoped_lock lock{lists_mutex()};
  next_spare_ = std::exchange(first_spare(device_), this);
}

void timeline::list_as_exposed() noexcept {
  if (ever_exposed_) return;
  const std::scoped_lock lock{lists_mutex()};
  if (ever_exposed_) return;
  previous_exposed_ = newest_exposed();
  newest_exposed_line = this;
  ever_exposed_ = true;
}

void timeline::expose() noexcept {
  list_as_exposed();
  exposed_ = true;
}

void timeline::add_table(bool by_main_pool) noexcept {
  list_as_exposed();
  if (by_main_pool) return main_tables_.store(main_tables_ + 1, std::memory_order_release);
  ++tables_;
}

void timeline::drop_table(bool by_main_pool) noexcept {
  raise_to(tables_until_, submitted_);
  if (by_main_pool) return main_tables_.store(main_tables_ - 1, std::memory_order_release);
  --tables_;
}

fence timeline::unseen_work() noexcept {
  return exposed() || main_tables_ > 0 || tables_ > 0 ? now() : fence{this, tables_until_};
}

void timeline::note_reuse(std::uint64_t step) noexcept {
  raise_to(reused_until_, step);
  if (is_listed_as_reusing_) return;
  const std::scoped_lock lock{lists_mutex()};
  if (!is_listed_as_reusing_.exchange(true)) next_reusing_ = std::exchange(first_reusing_line, this);
}

void timeline::follow_reuse(source_location where) {
  std::vector<timeline*> others;
  {
    const std::scoped_lock lock{lists_mutex()};
    for (timeline** link = &first_reusing_line; *link != nullptr;) {
      timeline& other = **link;
      // Cleared first, so that a step which is noted meanwhile is either seen here or lists it again.
      other.is_listed_as_reusing_ = false;
      if (other.reached(other.reused_until_)) {
        *link = other.next_reusing_;
        continue;
      }
      other.is_listed_as_reusing_ = true;
      link = &other.next_reusing_;
      if (&other != this && other.device_.policy == device_.policy) others.push_back(&other);
    }
  }
  for (timeline* other : others) other->precede(other->reused_until_, *this, where);
}

fence timeline::now() noexcept {
  if (exposed()) count_work();
  return {this, submitted_.load(std::memory_order_acquire)};
}

void timeline::raise_to(std::atomic<std::uint64_t>& mark, std::uint64_t step) noexcept {
  std::uint64_t known = mark.load(std::memory_order_relaxed);
  while (known < step && !mark.compare_exchange_weak(known, step)) {
  }
}

void timeline::mark(source_location where) {
  const std::uint64_t step = submitted_;  // Read first: the event then covers at least this much.
  marker_ = {record_event(device_, stream_, false, where), step};
}

bool timeline::poll(std::uint64_t step) {
  if (reached(step)) return true;
  const std::scoped_lock lock{mutex_};
  if (!open_) return true;
  const auto is_done = [&](auto query, void* asked) {
    bool done = false;
    const int status = device_.try_call(query, asked, &done);
    if (status != 0 && device_.usable()) throw device_.failure(status, {"ask how far a queue has got", {}});
    return done;
  };
  if (marker_.event && !reached(marker_.step) && is_done(&backend_table::event_query, marker_.event.get()))
    note_reached(marker_.step);
  if (!reached(step) && !capturing_) {
    const std::uint64_t submitted = submitted_;
    if (is_done(&backend_table::stream_query, stream_)) {
      note_reached(submitted);
    } else if (reached(marker_.step) && device_.usable()) {
      mark({});  // A stream that is never idle still passes its markers.
    }
  }
  return reached(step) || !device_.usable();
}

timeline::marker timeline::marker_after(std::uint64_t step, source_location where) {
  const std::scoped_lock lock{mutex_};
  if (reached(step) || !open_ || !device_.usable()) return {};
  if (marker_.step < step && !capturing_) mark(where);
  return marker_;
}

void timeline::wait(std::uint64_t step, source_location where) {
  const marker after = marker_after(step, where);
  if (!after.event) return;
  device_.call({"wait", where}, &backend_table::event_wait, after.event.get());
  note_reached(after.step);
}

void timeline::precede(std::uint64_t step, timeline& later, source_location where) {
  if (&later == this || reached(step)) return;
  if (later.device_.policy != device_.policy) return wait(step, where);
  const marker after = marker_after(step, where);
  if (!after.event) return;
  later.device_.call({"order two queues", where}, &backend_table::stream_wait_event, later.stream_,
                     after.event.get());
}

void timeline::begin_capture(source_location where) {
  const std::scoped_lock lock{mutex_};
  mark(where);
  capturing_ = true;
}

void timeline::end_capture() noexcept {
  const std::scoped_lock lock{mutex_};
  capturing_ = false;
}

}  // namespace heddle::detail
