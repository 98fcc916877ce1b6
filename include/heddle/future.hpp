// A value that queued work will deliver to the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/detail/buffer.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/queue.hpp"

namespace heddle {
namespace detail {

/// A slot in pinned memory, and the point in a queue at which it is filled.
class HEDDLE_API pending_value {
 public:
  pending_value() = default;
  pending_value(const queue& q, std::size_t size, source_location where);

  template <class T>
  destination<T> target() const {
    return {static_cast<T*>(slot_.data()), flag()};
  }

  /// To be called once the work that fills the slot is in the queue.
  void mark_submitted(source_location where);

  bool valid() const noexcept { return slot_.data() != nullptr; }
  bool ready(source_location where) const;
  const void* wait(source_location where) const;

 private:
  unsigned* flag() const { return static_cast<unsigned*>(slot_.data()) + words_; }
  bool filled() const;
  queue_state& owner(source_location where) const;

  std::shared_ptr<queue_state> queue_;
  buffer slot_;
  std::size_t words_ = 0;
  std::uint64_t step_ = 0;
  /// No other work came in meanwhile, so the flag also shows that the queue has reached `step_`.
  bool ends_step_ = false;
  event reached_;
  bool captured_ = false;
};

}  // namespace detail

/// Move-only. Dropping one doesn't wait. One made while capturing gives the value of the graph's latest
/// launch on that queue.
template <class T>
class future {
 public:
  future() = default;
  explicit future(detail::pending_value pending) : pending_{std::move(pending)} {}

  /// False for a default or moved-from future.
  bool valid() const noexcept { return pending_.valid(); }
  /// Whether `get` would return without blocking.
  bool ready(source_location where = source_location::current()) const { return pending_.ready(where); }

  /// Waits for the value and the work before it, and throws the first failure among that. Can be repeated.
  T get(source_location where = source_location::current()) const {
    return *static_cast<const T*>(pending_.wait(where));
  }

 private:
  detail::pending_value pending_;
};

}  // namespace heddle
