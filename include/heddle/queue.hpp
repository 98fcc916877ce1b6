// Ordered queues of work, and the events that order one queue after another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"

namespace heddle {

namespace detail {
class queue_state;
struct event_state;
}  // namespace detail

/// A point in a queue's work. It never changes, and a default one has already been reached.
class HEDDLE_API event {
 public:
  event() = default;

  bool ready(source_location where = source_location::current()) const;
  void wait(source_location where = source_location::current()) const;

 private:
  friend detail::internals;
  std::shared_ptr<const detail::event_state> state_;
};

/// The device's time between two events of one device. Waits for both.
HEDDLE_API double elapsed_seconds(const event& start, const event& stop,
                                  source_location where = source_location::current());

/// A hint for choosing among queues that all have work ready.
enum class priority : std::uint8_t { normal, high, low };

struct queue_options {
  heddle::priority priority = priority::normal;
};

/// Work on a queue runs in order, and may finish after the call that added it returns. Copies of a queue are
/// the same queue. Destroying the last one waits for its work.
class HEDDLE_API queue {
 public:
  explicit queue(const heddle::device& on, queue_options options = {},
                 source_location where = source_location::current());

  // Moving copies, so that there is no empty state to check for.
  queue(const queue&) = default;
  queue& operator=(const queue&) = default;
  ~queue() = default;

  /// A queue on the vendor's `stream`, which belongs to `on` and must outlive the queue.
  static queue adopt(const heddle::device& on, void* stream,
                     source_location where = source_location::current());

  const heddle::device& device() const noexcept { return device_; }
  heddle::policy policy() const noexcept { return policy_; }
  heddle::priority priority() const noexcept;

  /// Blocks until all work so far has finished, and throws the first failure among it.
  void wait(source_location where = source_location::current()) const;
  /// A new event, reached when all work so far has finished.
  event record(source_location where = source_location::current()) const;
  /// Holds later work back until `reached`, which may belong to any device.
  void wait_for(const event& reached, source_location where = source_location::current()) const;

  /// The vendor's stream, as in `q.native<cudaStream_t>()`. Null on a CPU device.
  template <class Stream = void*>
  Stream native() const {
    return static_cast<Stream>(expose());
  }

  /// Calls `add_work(void* stream)` in the queue's order, with its device current, to add work through the
  /// vendor's own libraries. A graph may keep a copy of `add_work` and call it at each launch.
  template <class F>
    requires std::is_invocable_v<F&, void*>
  void enqueue_native(F add_work, source_location where = source_location::current()) const {
    enqueue(
        new F(std::move(add_work)), sizeof(F), [](void* f) { delete static_cast<F*>(f); },
        [](void* f, void* stream) { (*static_cast<F*>(f))(stream); }, where);
  }

  friend bool operator==(const queue& a, const queue& b) noexcept { return a.state_.get() == b.state_.get(); }

 private:
  friend detail::internals;
  explicit queue(std::shared_ptr<detail::queue_state> state);

  void* expose() const;
  /// Takes over `owned`.
  void enqueue(void* owned, std::size_t size, void (*destroy)(void*), void (*call)(void*, void*),
               source_location where) const;

  std::shared_ptr<detail::queue_state> state_;
  heddle::device device_;
  heddle::policy policy_;
};

}  // namespace heddle
