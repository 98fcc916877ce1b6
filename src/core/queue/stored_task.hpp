// A task that outlives the call which submitted it.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <vector>

#include "heddle/detail/task.hpp"

namespace heddle::detail {

/// A `host_task` or `native_task` with its own copy of the closure, which copies of this share.
template <class Task>
class stored_task {
 public:
  explicit stored_task(const Task& original)
      : bytes_{::operator new(original.info.closure_size, alignment),
               [](void* bytes) { ::operator delete(bytes, alignment); }},
        task_{original} {
    std::memcpy(bytes_.get(), original.info.closure, original.info.closure_size);
    task_.info.closure = bytes_.get();
    if (original.info.use_count > 0) {
      uses_ = std::make_shared<std::vector<memory_use>>(original.info.uses,
                                                        original.info.uses + original.info.use_count);
      task_.info.uses = uses_->data();
    }
    task_.info.name = {};  // The caller's text is gone by now, and the site has a copy.
  }

  const Task& task() const { return task_; }
  void* closure() const { return bytes_.get(); }

 private:
  static constexpr std::align_val_t alignment{closure_alignment};

  std::shared_ptr<void> bytes_;
  std::shared_ptr<std::vector<memory_use>> uses_;
  Task task_;
};

}  // namespace heddle::detail
