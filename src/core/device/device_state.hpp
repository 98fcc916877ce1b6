// One device: its back end, and whether it still works.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string>
#include <string_view>

#include "backends/table.hpp"
#include "core/base/fork_safe_mutex.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/failure.hpp"
#include "heddle/memory.hpp"

namespace heddle::detail {

/// What the core is doing, for the message if it fails: "can't <action> on cuda:0".
struct attempt {
  std::string_view action;
  source_location where;
};

/// Lives as long as the process.
struct device_state {
  device_state(heddle::policy which, int position, const backend_table& backend,
               const device_properties& described);

  /// Calls the back end, and throws if that fails.
  template <class... Parameters, class... Arguments>
  void call(const attempt& what, int (*backend_table::*entry)(int, Parameters...), Arguments... arguments) {
    if (const int status = try_call(entry, arguments...); status != 0) throw failure(status, what);
  }

  /// The form for destructors: returns the status. A fault still marks the device as lost.
  template <class... Parameters, class... Arguments>
  int try_call(int (*backend_table::*entry)(int, Parameters...), Arguments... arguments) noexcept {
    if (!usable()) return refused;
    const int status = (table.*entry)(index, arguments...);
    if (status != 0) note_status(status);
    return status;
  }

  /// The error for a status that `try_call` returned.
  error failure(int status, const attempt& what, std::string_view remedy = {}, error_context context = {});
  errc code_of(int status) const;

  bool usable() const noexcept { return condition_.load(std::memory_order_acquire) == condition::working; }
  void require_usable(const attempt& what) {
    if (!usable()) throw failure(refused, what);
  }
  /// `usable`, asking the back end too. Call it before the host touches memory that the driver gave.
  bool alive() noexcept {
    return table.check_alive != nullptr ? try_call(&backend_table::check_alive) == 0 : usable();
  }
  void require_alive(const attempt& what) {
    if (!alive()) throw failure(refused, what);
  }
  /// Such memory outlasts a kernel's fault.
  void require_no_reset(const attempt& what) {
    if (table.check_alive != nullptr && !forked() && table.check_alive(index) != 0) require_alive(what);
  }
  bool forked() const noexcept { return condition_ == condition::forked; }
  /// Called in the child of a fork, where the vendor's runtime no longer works, or work was left half done.
  void disown() noexcept { condition_ = condition::forked; }

  /// Remembers a kernel, for the message if the device is lost.
  void note_launch(const site& kernel) noexcept {
    // Two threads may take the same slot, which costs less than an atomic addition and only loses a hint.
    const std::size_t count = launches_.load(std::memory_order_relaxed);
    recent_[count % recent_.size()].store(&kernel, std::memory_order_release);
    launches_.store(count + 1, std::memory_order_relaxed);
  }

  heddle::device handle();
  /// A CPU device: it finishes work before the call returns, and all its memory is the host's.
  bool synchronous() const noexcept { return table.stream_create == nullptr; }
  bool runs_host_code() const noexcept { return table.run != nullptr; }

  /// How many a process can have.
  static constexpr std::size_t most = 1024;

  /// Counts the devices of all back ends from 0.
  const std::size_t serial;
  const heddle::policy policy;
  const int index;
  const std::string name;
  const backend_table& table;
  const device_properties properties;

 private:
  enum class condition : std::uint8_t { working, lost, forked };
  /// The status of a call that wasn't made, because the device is lost or the parent's.
  static constexpr int refused = -0x7fffffff;

  void note_status(int status) noexcept;
  std::string recent_kernels() const;

  std::atomic<condition> condition_{condition::working};
  std::array<std::atomic<const site*>, 8> recent_{};
  std::atomic<std::size_t> launches_{0};

  fork_safe_mutex mutex_;
  error_context fault_;
};

}  // namespace heddle::detail
