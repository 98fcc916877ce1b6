// Recording work once and launching it many times.
#pragma once

#include <concepts>
#include <memory>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/future.hpp"
#include "heddle/queue.hpp"
#include "heddle/scalar.hpp"

namespace heddle {

namespace detail {
class graph_state;

/// A borrowed `void()` callable.
struct body_reference {
  template <std::invocable F>
  explicit body_reference(F& body) : self{&body}, call{[](void* f) { (*static_cast<F*>(f))(); }} {}

  void* self;
  void (*call)(void*);
};
}  // namespace detail

/// Recorded work. It keeps alive all of Heddle's memory that the work uses. Copies are the same graph, and
/// the default one does nothing.
class HEDDLE_API graph {
 public:
  graph() = default;

  /// Adds the work to `q`, which is on the device that it was captured on. One graph's launches never
  /// overlap.
  void launch(const queue& q, source_location where = source_location::current()) const;

 private:
  friend detail::internals;
  std::shared_ptr<detail::graph_state> state_;
};

namespace detail {
HEDDLE_API graph capture(const queue& q, body_reference body, source_location where);
HEDDLE_API future<index_t> repeat_while(const queue& q, const scalar<bool>& condition, index_t limit,
                                        body_reference body, source_location where);
}  // namespace detail

/// Calls `body()` once, and records the work that it adds to `q` without running any. Kernels keep the values
/// that they captured. Meanwhile, whatever needs a result on the host throws `errc::capturing`.
template <std::invocable Body>
[[nodiscard]] graph capture(const queue& q, Body body, source_location where = source_location::current()) {
  return detail::capture(q, detail::body_reference{body}, where);
}

/// Records `body()` as `capture` does, and runs it while `condition` is true, at most `limit` times. The
/// condition is read before each round, on the device where it can be. The future gives the rounds run.
template <std::invocable Body>
future<index_t> repeat_while(const queue& q, const scalar<bool>& condition, index_t limit, Body body,
                             source_location where = source_location::current()) {
  return detail::repeat_while(q, condition, limit, detail::body_reference{body}, where);
}

}  // namespace heddle
