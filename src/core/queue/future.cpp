#include "heddle/future.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "core/base/internals.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {

pending_value::pending_value(const queue& q, std::size_t size, source_location where)
    : queue_{internals::state(q)},
      words_{static_cast<std::size_t>(divide_up(static_cast<index_t>(size), sizeof(unsigned)))} {
  slot_ = buffer{q, static_cast<index_t>(words_ + 1), sizeof(unsigned), {.kind = memory::pinned}, where};
  *flag() = 0;
  if (queue_->line() != nullptr) step_ = queue_->line()->now().step;
}

void pending_value::mark_submitted(source_location where) {
  const auto held = queue_->lock();
  captured_ = queue_->recording() != nullptr;
  if (captured_ || queue_->line() == nullptr) return;
  const std::uint64_t before = std::exchange(step_, queue_->line()->now().step);
  ends_step_ = step_ == before + 1;
  // Such a device gets on only when it is asked to, so watching the flag would never end.
  if (queue_->device.runs_host_code()) reached_ = record_added_work(internals::wrap_queue(queue_), where);
}

bool pending_value::filled() const { return __atomic_load_n(flag(), __ATOMIC_ACQUIRE) != 0; }

queue_state& pending_value::owner(source_location where) const {
  if (!valid())
    raise(errc::invalid_argument, "this future is empty", "It is a default or moved-from one.", where);
  const auto held = queue_->lock(where);
  queue_->require_not_capturing({"get a result", where});
  queue_->device.require_alive({"get a result", where});
  return *queue_;
}

bool pending_value::ready(source_location where) const {
  queue_state& q = owner(where);
  if (q.line() == nullptr) return true;
  if (captured_) return q.line()->poll(q.line()->now().step);
  if (q.device.runs_host_code()) return reached_.ready(where);
  return filled() || q.line()->poll(step_);
}

const void* pending_value::wait(source_location where) const {
  queue_state& q = owner(where);
  if (captured_) {
    q.drain(where);
  } else if (q.device.runs_host_code()) {
    reached_.wait(where);
  } else {
    // The flag arrives microseconds before the driver would wake us. A kernel that faults never sets it,
    // so a longer wait asks the driver too, and a long one gives up the core.
    using namespace std::chrono_literals;
    const timed_scope measured{q.device};
    if (q.device.properties.waiting_thread_works && !filled()) q.drain(where);
    const auto start = std::chrono::steady_clock::now();
    while (!filled()) {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited > 1ms && q.line()->poll(step_)) break;
      if (waited > 5ms) std::this_thread::sleep_for(20us);
    }
    q.device.require_usable({"get a result", where});
    if (ends_step_) q.line()->note_reached(step_);
  }
  q.throw_failure();
  if (!filled()) {
    raise(errc::invalid_argument, "this future has no value",
          captured_ ? "Launch its graph on the queue that captured it." : "Its kernel failed.", where);
  }
  return slot_.data();
}

}  // namespace heddle::detail
