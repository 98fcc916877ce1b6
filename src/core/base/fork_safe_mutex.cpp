#include "core/base/fork_safe_mutex.hpp"

#include <chrono>
#include <thread>

namespace heddle::detail {
namespace {

constinit std::mutex list_mutex;
constinit fork_safe_mutex* newest = nullptr;

}  // namespace

fork_safe_mutex::fork_safe_mutex() {
  const std::scoped_lock held{list_mutex};
  older_ = newest;
  if (older_ != nullptr) older_->newer_ = this;
  newest = this;
}

fork_safe_mutex::~fork_safe_mutex() {
  const std::scoped_lock held{list_mutex};
  (newer_ != nullptr ? newer_->older_ : newest) = older_;
  if (older_ != nullptr) older_->newer_ = newer_;
}

void fork_safe_mutex::lock_all() {
  for (;;) {
    list_mutex.lock();
    fork_safe_mutex* next = newest;
    while (next != nullptr && next->mutex_.try_lock()) next = next->older_;
    if (next == nullptr) return;
    // Its holder may need one of the others before it can let go.
    unlock_up_to(next);
    std::this_thread::sleep_for(std::chrono::microseconds{50});
  }
}

void fork_safe_mutex::unlock_all() { unlock_up_to(nullptr); }

void fork_safe_mutex::unlock_up_to(const fork_safe_mutex* end) {
  for (fork_safe_mutex* next = newest; next != end; next = next->older_) next->unlock();
  list_mutex.unlock();
}

}  // namespace heddle::detail
