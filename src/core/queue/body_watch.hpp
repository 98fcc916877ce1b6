// Noticing that a graph's body does what its recording won't repeat.
#pragma once

#include <atomic>
#include <unordered_map>
#include <unordered_set>

#include "heddle/error.hpp"

namespace heddle::detail {

class queue_state;

/// Lasts while a body runs on this thread. Memory is named by its address.
class body_watch {
 public:
  body_watch();
  body_watch(const body_watch&) = delete;
  body_watch& operator=(const body_watch&) = delete;
  ~body_watch();

  /// The innermost on this thread, if there is one.
  static body_watch* current() noexcept {
    return on_all_threads.load(std::memory_order_relaxed) > 0 ? innermost() : nullptr;
  }

  /// An array or a tensor has exchanged some memory for other memory. Null is none.
  void note_change(const void* variable, const void* from, const void* to);
  void note_destruction(const void* variable) noexcept;
  void note_allocation(const void* memory);

  /// Whether the work that `q` has recorded uses this memory, and the memory is older than the body.
  bool is_input(const queue_state& q, const void* memory) const;
  /// Throws if a variable that held such memory has been left with other memory.
  void require_same_variables(const queue_state& q, source_location where) const;

 private:
  struct change {
    const void* from;
    const void* to;
  };

  static body_watch*& innermost() noexcept;

  static inline std::atomic<int> on_all_threads{0};
  body_watch* outer_;
  std::unordered_map<const void*, change> changes_;
  std::unordered_set<const void*> allocated_;
};

}  // namespace heddle::detail
