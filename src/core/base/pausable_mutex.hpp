// A queue's lock, which a fork or an exit can take from threads that keep using the queue.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

namespace heddle::detail {

/// It is recursive.
class pausable_mutex {
 public:
  void lock() {
    mutex_.lock();
    if (depth_ == 0 && pauses_wanted_.load(std::memory_order_relaxed) > 0) give_way();
    ++depth_;
  }

  void unlock() {
    --depth_;
    mutex_.unlock();
  }

  /// Takes the lock ahead of a thread that keeps taking it again. Returns false if the deadline passes first.
  bool pause(std::chrono::steady_clock::time_point deadline);
  /// Ends a pause in the child of a fork, where the other threads' holds end with them.
  void resume_in_child(bool paused);

 private:
  void give_way();

  std::atomic<int> pauses_wanted_{0};
  std::recursive_mutex mutex_;
  /// `mutex_` guards this.
  int depth_ = 0;
};

}  // namespace heddle::detail
