#include "core/biased_mutex.hpp"

#include <chrono>
#include <thread>

#include "core/os.hpp"

namespace heddle::detail {

biased_mutex::biased_mutex(bool biased)
    : favoured_{biased && os::can_fence_all_threads() ? __builtin_thread_pointer() : nullptr},
      biased_{favoured_ != nullptr} {}

void biased_mutex::lock_unbiased() {
  mutex_.lock();
  if (!biased_.load(std::memory_order_relaxed)) return;
  biased_.store(false);
  // After this, either the favoured thread will see that store, or this one sees its hold.
  os::fence_all_threads();
  while (holds_.load(std::memory_order_acquire) != 0)
    std::this_thread::sleep_for(std::chrono::microseconds{50});
}

}  // namespace heddle::detail
