#include "core/base/pausable_mutex.hpp"

#include <memory>
#include <thread>

namespace heddle::detail {
namespace {

void nap() { std::this_thread::sleep_for(std::chrono::microseconds{50}); }

}  // namespace

void pausable_mutex::give_way() {
  while (pauses_wanted_.load(std::memory_order_relaxed) > 0) {
    mutex_.unlock();
    nap();
    mutex_.lock();
  }
}

bool pausable_mutex::pause(std::chrono::steady_clock::time_point deadline) {
  ++pauses_wanted_;
  bool locked = mutex_.try_lock();
  for (; !locked && std::chrono::steady_clock::now() < deadline; locked = mutex_.try_lock()) nap();
  --pauses_wanted_;
  if (locked) ++depth_;
  return locked;
}

void pausable_mutex::resume_in_child(bool paused) {
  // A recursive mutex knows its owner by a thread's number, which the fork has changed.
  std::construct_at(&mutex_);
  pauses_wanted_ = 0;
  depth_ = paused ? depth_ - 1 : 0;
  for (int held = 0; held < depth_; ++held) mutex_.lock();
}

}  // namespace heddle::detail
