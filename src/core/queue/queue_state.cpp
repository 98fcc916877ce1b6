#include "core/queue/queue_state.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <utility>

#include "core/memory/pool.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/checks.hpp"
#include "core/queue/graph_state.hpp"
#include "core/queue/process.hpp"
#include "heddle/detail/inspection.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {

namespace {
std::atomic<std::uint64_t> queues_made{0};
}  // namespace

queue_state::queue_state(device_state& on, heddle::priority urgency)
    : device{on}, priority{urgency}, number{++queues_made} {}

std::shared_ptr<queue_state> queue_state::create(device_state& on, heddle::priority urgency,
                                                 std::optional<void*> adopted, source_location where) {
  auto made = std::make_shared<queue_state>(on, urgency);
  if (!on.synchronous()) {
    if (adopted) {
      made->stream_ = *adopted;
    } else {
      on.call({"create a queue", where}, &backend_table::stream_create, urgency, &made->stream_);
      made->owns_stream_ = true;
    }
    made->line_ = &timeline::open(on, made->stream_);
    if (adopted) made->line_->expose();
    if (!on.runs_host_code()) made->monitor_.emplace(*made, where);
  }
  enrol(made);
  return made;
}

void queue_state::report_unseen_failure() noexcept {
  const bool was_usable = device.alive();  // Many programs end with a reset, which is no failure.
  try {
    // At exit the vendor's runtime may be gone already, and with it the memory that holds a kernel's report.
    const bool drained = line_ == nullptr || device.try_call(&backend_table::stream_wait, stream_) == 0;
    if (was_usable) device.require_usable({"finish a queue's work", {}});
    if (drained && !device.forked()) throw_failure();
  } catch (const std::exception& unseen) {
    std::fprintf(stderr, "%s\nheddle: nothing waited for the queue after this error.\n", unseen.what());
    fail_at_exit();
  } catch (...) {
    std::fputs("heddle: a kernel threw, and nothing waited for its queue.\n", stderr);
    fail_at_exit();
  }
}

queue_state::~queue_state() {
  report_unseen_failure();
  if (line_ == nullptr) return;
  // Collecting a failure adds work.
  if (!line_->reached(line_->now().step)) device.try_call(&backend_table::stream_wait, stream_);
  line_->close();
  if (owns_stream_) device.try_call(&backend_table::stream_destroy, stream_);
}

void queue_state::refuse_use_in_kernel(source_location where) {
  raise(errc::invalid_argument, "a kernel can't use a queue",
        "Launch, copy and wait before or after the loop.", where);
}

void queue_state::refuse_work_in_body(source_location where) const {
  throw error{errc::capturing,
              formatted("can't add work to a queue of {} in the body of another queue's graph", device.name),
              "A graph records one queue, and this work would run only once. Capture on the queue that holds "
              "the data, or move the work out of the body.",
              {.where = where}};
}

inline block_hold queue_state::take_block(memory kind, const allocation_request& request) {
  block_hold taken = pool_for(device, kind).allocate(request);
  if (recording() != nullptr) use(*taken, request.where);
  if (body_watch* watch = body_watch::current()) watch->note_allocation(taken->address);
  if (is_inspecting) clear(*taken, kind, request);
  return taken;
}

void queue_state::clear(const block& taken, memory kind, const allocation_request& request) {
  const attempt doing{"clear new memory", request.where};
  const auto finish = [&] {
    if (line_ != nullptr) device.call(doing, &backend_table::stream_wait, stream_);
  };
  if (line_ == nullptr || kind == memory::host) {
    finish();
    std::memset(taken.address, 0, request.bytes);
  } else if (request.bytes > 0) {
    const auto held = lock(request.where);
    issue(&backend_table::fill, zeroing(taken.address, request.bytes), doing);
    finish();
  }
}

block_hold queue_state::allocate(memory kind, std::size_t bytes, std::string_view name,
                                 source_location where) {
  return take_block(kind, {.bytes = bytes, .line = line_, .name = name, .where = where});
}

block_hold queue_state::allocate_for_user(memory kind, allocation_request&& request) {
  request.line = line_;
  if (!holds_back_ || body_watch::current() != nullptr || current_kernel() != nullptr)
    return take_block(kind, request);
  const auto held = lock(request.where);
  held_back_->shed(request.bytes, false);
  try {
    return take_block(kind, request);
  } catch (const error& failure) {
    if (failure.code() != errc::out_of_memory) throw;
  }
  held_back_->shed(request.bytes, true);
  return take_block(kind, request);
}

void queue_state::use(block& used, source_location where) {
  if (recording() == nullptr && (line_ == nullptr || used.latest_user == line_)) return;
  const auto held = lock();
  if (recording() != nullptr) {
    recording()->hold(used);
  } else if (line_ != nullptr) {
    used.owner.add_user(used, *line_, where);
  }
}

void queue_state::scan_and_use(const void* object, std::size_t size, source_location where) {
  if (recording() != nullptr) recording()->note_words(object, size);
  scanned_.clear();
  block_index::scan(object, size, recording() != nullptr ? nullptr : line_, scanned_);
  for (block* used : scanned_) use(*used, where);
  if (recording() == nullptr && line_->has_tables()) line_->follow_reuse(where);
}

void queue_state::enqueue(int (*backend_table::*entry)(int, void*, const transfer*), const transfer& what,
                          const attempt& doing) {
  const auto held = lock();
  require_outside_bodies(doing.where);
  if (recording() != nullptr) recording()->note_words(&what, offsetof(transfer, extents));
  if (keeps_commands()) return keep([=](queue_state& q) { q.enqueue(entry, what, doing); });
  issue(entry, what, doing);
}

void queue_state::issue(int (*backend_table::*entry)(int, void*, const transfer*), const transfer& what,
                        const attempt& doing) {
  const timed_scope measured{*this, what};
  if (device.table.assign_address == nullptr) {
    device.call(doing, entry, stream_, &what);
  } else {
    const running_kernel origin{.queue = this, .kernel = &site_for(doing.action, doing.where)};
    transfer traced = what;
    traced.origin = &origin;
    device.call(doing, entry, stream_, &traced);
  }
  count_work();
}

void queue_state::copy(const transfer& what, source_location where) {
  enqueue(&backend_table::copy, what, {"copy", where});
}

void queue_state::fill(const transfer& what, source_location where) {
  enqueue(&backend_table::fill, what, {"fill", where});
}

void queue_state::drain(source_location where) {
  auto held = lock();
  require_not_capturing({"wait", where});
  if (line_ == nullptr) return;
  const std::shared_lock waiting{waiters_};
  held.unlock();
  const timed_scope measured{device};
  const fence all = line_->now();
  device.call({"wait", where}, &backend_table::stream_wait, stream_);
  line_->note_reached(all.step);
}

void queue_state::hold_back(std::unique_ptr<held_back_work> work) {
  held_back_ = std::move(work);
  holds_back_ = true;
}

void queue_state::release_held_back(bool retry) {
  if (!holds_back_) return;
  const auto held = lock();
  held_back_->release(retry);
}

void queue_state::release_for_wait() {
  if (!holds_back_) return;
  const auto held = lock();
  if (recording() != nullptr) return;
  try {
    held_back_->release(false);
  } catch (const error&) {
    if (device.usable()) defer(std::current_exception());
  }
}

void queue_state::collect_failures() {
  const auto held = lock();
  if (recording() != nullptr) return;
  if (monitor_) defer(monitor_->take_failure(*this));
  std::erase_if(launched_, [&](const launched_graph& launch) {
    const bool over = line_->reached(launch.step);
    launch.graph->collect_failures(*this);
    return over;
  });
}

void queue_state::throw_failure() {
  if (monitor_) collect_failures();
  if (!has_deferred()) return;
  std::exception_ptr failure;
  {
    const std::scoped_lock held{deferred_mutex_};
    failure = std::exchange(deferred_, nullptr);
    has_deferred_ = false;
  }
  if (failure) std::rethrow_exception(failure);
}

void queue_state::defer(std::exception_ptr failure) noexcept {
  if (!failure) return;
  const std::scoped_lock held{deferred_mutex_};
  if (!deferred_) deferred_ = std::move(failure);
  has_deferred_ = true;
}

const monitor& queue_state::current_monitor() const {
  const monitor* of_graph = recording() != nullptr ? recording()->own_monitor() : nullptr;
  return of_graph != nullptr ? *of_graph : monitor_.value();
}

bool queue_state::records_natively() const { return recording()->own_monitor() != nullptr; }

bool queue_state::has_native_graphs() const {
  // The kernels of a replay can be timed and inspected, but not those inside a vendor's graph.
  static const bool wanted = !is_inspecting && os::environment("HEDDLE_NATIVE_GRAPHS") != "0";
  return wanted && profiler == nullptr && device.table.capture_begin != nullptr &&
         !device.properties.lacks_native_graphs;
}

void queue_state::keep(command recorded) const { recording()->keep(std::move(recorded)); }

void queue_state::require_not_capturing(const attempt& what) const {
  if (recording() == nullptr) return;
  throw error{
      errc::capturing,
      formatted("can't {} on {} while its queue is capturing", what.action, device.name),
      "Recorded work hasn't run yet. Keep values on the device in a heddle::scalar or array, and move "
      "this call out of the capture.",
      {.where = what.where}};
}

void queue_state::watch(std::shared_ptr<graph_state> launched) {
  const std::uint64_t step = line_->now().step;
  const auto known = std::ranges::find(launched_, launched, &launched_graph::graph);
  if (known != launched_.end()) {
    known->step = step;
    return;
  }
  // A program that launches ever new graphs and never waits must not keep them all.
  if (!launched_.empty()) line_->poll(launched_.front().step);
  collect_failures();
  launched_.push_back({std::move(launched), step});
}

}  // namespace heddle::detail
