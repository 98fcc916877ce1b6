// The core's way into the public handles.
#pragma once

#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "heddle/device.hpp"
#include "heddle/graph.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

struct internals {
  /// Null for `policy::none`.
  static device_state* state(const device& handle) { return handle.state_; }
  static const shared<queue_state>& state(const queue& handle) { return handle.state_; }
  static const shared<const event_state>& state(const event& handle) { return handle.state_; }

  using owner = std::shared_ptr<const void>;
  static owner& owner_in(shared_owner& of) { return *std::launder(reinterpret_cast<owner*>(of.owner_)); }
  static const owner& owner_in(const shared_owner& of) {
    return *std::launder(reinterpret_cast<const owner*>(of.owner_));
  }

  template <class T>
  static shared<T> hide(std::shared_ptr<T> state) {
    shared<T> hidden;
    hidden.owner.address_ = const_cast<std::remove_const_t<T>*>(state.get());
    owner_in(hidden.owner) = std::move(state);
    return hidden;
  }

  static std::shared_ptr<queue_state> share(const queue& handle) {
    return {owner_in(handle.state_.owner), handle.state_.get()};
  }

  template <class Handle, class State>
  static Handle wrap(State state) {
    Handle handle;
    handle.state_ = std::move(state);
    return handle;
  }

  static queue wrap_queue(shared<queue_state> state) { return queue{std::move(state)}; }
};

inline queue_state& state_of(const queue& handle) { return *internals::state(handle); }

/// As `queue::record`, but work that is held back stays so.
event record_added_work(const queue& q, source_location where = {});

/// Throws for `policy::none`.
device_state& state_of(const device& handle, source_location where);

}  // namespace heddle::detail
