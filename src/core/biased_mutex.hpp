// A recursive mutex that its first thread takes with no atomic step, until another thread wants it.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

namespace heddle::detail {

/// An atomic step waits for all earlier stores, which costs a short loop on a CPU a few percent. So the
/// favoured thread only counts its holds. The first other thread to come ends the favour for good, and from
/// then on all use an ordinary mutex.
class biased_mutex {
 public:
  /// Favours the calling thread if `biased` is set.
  explicit biased_mutex(bool biased);

  void lock() {
    if (favoured_ == __builtin_thread_pointer()) {
      // Acquire, since a new thread can inherit the address of one that has ended.
      const int held = holds_.load(std::memory_order_acquire);
      holds_.store(held + 1, std::memory_order_relaxed);
      // The processor may still swap that store and this load. `lock_unbiased` fences it on our behalf.
      std::atomic_signal_fence(std::memory_order_seq_cst);
      if (held > 0 || biased_.load(std::memory_order_relaxed)) return;
      holds_.store(0, std::memory_order_release);
    }
    lock_unbiased();
  }

  void unlock() {
    const int held = favoured_ == __builtin_thread_pointer() ? holds_.load(std::memory_order_relaxed) : 0;
    if (held > 0) return holds_.store(held - 1, std::memory_order_release);
    --depth_;
    mutex_.unlock();
  }

  /// Takes the lock ahead of a thread that keeps taking it again. Returns false if the deadline passes first.
  bool pause(std::chrono::steady_clock::time_point deadline);
  /// Ends a pause, and gives back the favour if the pause took it.
  void resume();
  /// The same in the child of a fork, where the other threads' holds end with them.
  void resume_in_child(bool paused);

 private:
  void lock_unbiased();
  bool end_favour(std::chrono::steady_clock::time_point deadline);

  const void* const favoured_;
  /// Only the favoured thread writes it.
  std::atomic<int> holds_{0};
  std::atomic<bool> biased_;
  std::atomic<int> pauses_wanted_{0};
  std::recursive_mutex mutex_;
  // `mutex_` guards these.
  int depth_ = 0;
  bool biased_before_pause_ = false;
};

}  // namespace heddle::detail
