#include "core/biased_mutex.hpp"

#include <chrono>
#include <memory>
#include <thread>

#include "core/os.hpp"

namespace heddle::detail {
namespace {

using std::chrono::steady_clock;

void nap() { std::this_thread::sleep_for(std::chrono::microseconds{50}); }

}  // namespace

biased_mutex::biased_mutex(bool biased)
    : favoured_{biased && os::can_fence_all_threads() ? __builtin_thread_pointer() : nullptr},
      biased_{favoured_ != nullptr} {}

void biased_mutex::lock_unbiased() {
  mutex_.lock();
  while (depth_ == 0 && pauses_wanted_.load(std::memory_order_relaxed) > 0) {
    mutex_.unlock();
    nap();
    mutex_.lock();
  }
  ++depth_;
  end_favour(steady_clock::time_point::max());
}

bool biased_mutex::end_favour(steady_clock::time_point deadline) {
  if (!biased_.load(std::memory_order_relaxed)) return true;
  biased_.store(false);
  if (favoured_ == __builtin_thread_pointer()) return true;
  // After this, either the favoured thread will see that store, or this one sees its hold.
  os::fence_all_threads();
  for (; holds_.load(std::memory_order_acquire) != 0; nap()) {
    if (steady_clock::now() > deadline) return false;
  }
  return true;
}

bool biased_mutex::pause(steady_clock::time_point deadline) {
  ++pauses_wanted_;
  bool locked = mutex_.try_lock();
  for (; !locked && steady_clock::now() < deadline; locked = mutex_.try_lock()) nap();
  --pauses_wanted_;
  if (!locked) return false;
  ++depth_;
  biased_before_pause_ = biased_;
  if (end_favour(deadline)) return true;
  resume();
  return false;
}

void biased_mutex::resume() {
  biased_ = biased_before_pause_;
  --depth_;
  mutex_.unlock();
}

void biased_mutex::resume_in_child(bool paused) {
  // A recursive mutex knows its owner by a thread's number, which the fork has changed.
  std::construct_at(&mutex_);
  pauses_wanted_ = 0;
  if (favoured_ != __builtin_thread_pointer()) holds_ = 0;
  if (!paused) depth_ = 0;
  for (int held = 0; held < depth_; ++held) mutex_.lock();
  if (paused) resume();
}

}  // namespace heddle::detail
