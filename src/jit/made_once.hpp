// Values that are slow to make, and are kept for the life of the process.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/base/fork_safe_mutex.hpp"

namespace heddle::detail::jit {

/// Threads that want the same value wait for the one that makes it, and no others do.
template <class Value>
class made_once {
 public:
  /// `make()` returns a `std::unique_ptr` to the value. If it throws, the next caller tries again.
  template <class Make>
  const Value& get(std::string key, const Make& make) {
    std::unique_lock finding{mutex_};
    slot& found = slots_[std::move(key)];
    finding.unlock();
    const std::scoped_lock making{found.mutex};
    if (found.value == nullptr) found.value = make();
    return *found.value;
  }

 private:
  struct slot {
    fork_safe_mutex mutex;
    std::unique_ptr<const Value> value;
  };

  fork_safe_mutex mutex_;
  std::unordered_map<std::string, slot> slots_;
};

}  // namespace heddle::detail::jit
