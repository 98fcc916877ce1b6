// The core's way into the public handles.
#pragma once

#include <memory>
#include <utility>

#include "heddle/device.hpp"
#include "heddle/graph.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

struct internals {
  /// Null for `policy::none`.
  static device_state* state(const device& handle) { return handle.state_; }
  static const std::shared_ptr<queue_state>& state(const queue& handle) { return handle.state_; }
  static const std::shared_ptr<const event_state>& state(const event& handle) { return handle.state_; }

  template <class Handle, class State>
  static Handle wrap(State state) {
    Handle handle;
    handle.state_ = std::move(state);
    return handle;
  }

  static queue wrap_queue(std::shared_ptr<queue_state> state) { return queue{std::move(state)}; }
};

inline queue_state& state_of(const queue& handle) { return *internals::state(handle); }

/// As `queue::record`, but work that is held back stays so.
event record_added_work(const queue& q, source_location where = {});

/// Throws for `policy::none`.
device_state& state_of(const device& handle, source_location where);

}  // namespace heddle::detail
