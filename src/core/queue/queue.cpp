#include "heddle/queue.hpp"

#include <chrono>
#include <utility>

#include "core/base/internals.hpp"
#include "core/queue/process.hpp"
#include "core/queue/queue_state.hpp"

namespace heddle {

struct detail::event_state {
  device_state* device = nullptr;
  std::weak_ptr<queue_state> source;
  // On a CPU device an event is only a time. Elsewhere it is the back end's, at a step of the timeline.
  std::chrono::steady_clock::time_point time;
  native_event native;
  fence position;
};

using detail::backend_table;
using detail::internals;

queue::queue(std::shared_ptr<detail::queue_state> state)
    : state_{std::move(state)}, device_{state_->device.handle()}, policy_{state_->device.policy} {}

queue::queue(const heddle::device& on, queue_options options, source_location where)
    : queue{detail::queue_state::create(detail::state_of(on, where), options.priority, std::nullopt, where)} {
}

queue queue::adopt(const heddle::device& on, void* stream, source_location where) {
  detail::device_state& state = detail::state_of(on, where);
  if (state.synchronous() && stream != nullptr) {
    detail::raise(errc::invalid_argument, "a CPU device has no stream to adopt", "", where);
  }
  return queue{detail::queue_state::create(state, priority::normal, stream, where)};
}

priority queue::priority() const noexcept { return state_->priority; }

void queue::wait(source_location where) const {
  state_->release_for_wait();
  state_->wait(where);
}

void device::wait(source_location where) const {
  detail::device_state& state = detail::state_of(*this, where);
  state.require_usable({"wait", where});
  const auto queues = detail::queues_of(state);
  for (const auto& each : queues) each->release_for_wait();
  for (const auto& each : queues) each->drain(where);
  for (const auto& each : queues) each->throw_failure();
}

void* queue::expose() const {
  if (state_->line() != nullptr) state_->line()->expose();
  return state_->stream();
}

event queue::record(source_location where) const {
  state_->release_held_back();
  return detail::record_added_work(*this, where);
}

event detail::record_added_work(const queue& q, source_location where) {
  queue_state& state = state_of(q);
  auto made = std::make_shared<event_state>();
  made->device = &state.device;
  made->source = internals::state(q);
  const auto held = state.lock();
  state.require_not_capturing({"record an event", where});
  if (state.line() != nullptr) {
    made->position = state.line()->now();
    made->native = record_event(state.device, state.stream(), true, where);
  } else {
    made->time = std::chrono::steady_clock::now();
  }
  return internals::wrap<event>(std::move(made));
}

namespace {

void block_until(const detail::event_state& reached, source_location where) {
  if (!reached.native) return;
  const detail::timed_scope measured{*reached.device};
  reached.device->call({"wait", where}, &backend_table::event_wait, reached.native.get());
  reached.position.line->note_reached(reached.position.step);
}

}  // namespace

void queue::wait_for(const event& reached, source_location where) const {
  const detail::attempt what{"wait for an event", where};
  const auto held = state_->lock();
  state_->require_not_capturing(what);
  const auto& other = internals::state(reached);
  if (!other || !other->native) return;
  if (other->device->policy != policy_) return block_until(*other, where);
  state_->device.call(what, &backend_table::stream_wait_event, state_->stream(), other->native.get());
  state_->count_work();
}

bool event::ready(source_location where) const {
  if (!state_ || !state_->native) return true;
  bool reached = false;
  state_->device->call({"query an event", where}, &backend_table::event_query, state_->native.get(),
                       &reached);
  if (reached) state_->position.line->note_reached(state_->position.step);
  return reached;
}

void event::wait(source_location where) const {
  if (!state_) return;
  block_until(*state_, where);
  if (const auto source = state_->source.lock()) source->throw_failure();
}

double elapsed_seconds(const event& start, const event& stop, source_location where) {
  const auto& first = internals::state(start);
  const auto& second = internals::state(stop);
  if (!first || !second || first->device != second->device) {
    detail::raise(errc::invalid_argument, "elapsed_seconds needs two events recorded on one device", "",
                  where);
  }
  start.wait(where);
  stop.wait(where);
  if (!first->native) return std::chrono::duration<double>{second->time - first->time}.count();
  double seconds = 0;
  first->device->call({"time two events", where}, &backend_table::event_elapsed, first->native.get(),
                      second->native.get(), &seconds);
  return seconds;
}

}  // namespace heddle
