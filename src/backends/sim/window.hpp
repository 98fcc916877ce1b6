// Opening memory for the work that is running, and for no one else.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "backends/sim/actor.hpp"
#include "backends/sim/memory.hpp"
#include "backends/sim/report.hpp"

namespace heddle::detail::sim {

/// The bug, if `who` may not use this address of `target`. Null stands for the host. Needs the memory lock.
std::optional<finding> refusal(const actor* who, const allocation& target, const std::byte* address);

/// Makes this thread the device while it lasts. Memory stays open from one piece of work to the next where
/// that is allowed, since closing it costs time for each page.
class window {
 public:
  window();
  window(const window&) = delete;
  window& operator=(const window&) = delete;
  ~window();

  /// This thread's window, or null on the host.
  static window* current();
  /// The window of a native call, whose library may have threads of its own, or null. Needs the memory lock.
  static window* shared();

  /// Hands the window to `who`, and closes what it may not use.
  void admit(const actor& who);
  const actor& user() const { return user_; }

  /// Needs the memory lock.
  void open(const allocation_ptr& target);

 private:
  actor user_;
  window* outer_;
  std::vector<allocation_ptr> opened_;
};

}  // namespace heddle::detail::sim
