// A fork copies one thread, but every lock that the others hold. So a fork first takes all of these, and the
// child gets them free and what they guard whole.
#pragma once

#include <mutex>

namespace heddle::detail {

/// Its holder may not wait for a queue's lock or call the user's code, either of which may need the thread
/// that forks. A static one must never be destroyed, since objects are released during exit.
class fork_safe_mutex {
 public:
  fork_safe_mutex();
  fork_safe_mutex(const fork_safe_mutex&) = delete;
  fork_safe_mutex& operator=(const fork_safe_mutex&) = delete;
  ~fork_safe_mutex();

  void lock() { mutex_.lock(); }
  void unlock() { mutex_.unlock(); }

  /// Until `unlock_all`, no other can be made or destroyed either.
  static void lock_all();
  static void unlock_all();

 private:
  static void unlock_up_to(const fork_safe_mutex* end);

  std::mutex mutex_;
  fork_safe_mutex* newer_ = nullptr;
  fork_safe_mutex* older_ = nullptr;
};

}  // namespace heddle::detail
