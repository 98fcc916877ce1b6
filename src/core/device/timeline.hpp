// How far a queue has got, known without recording an event for each piece of work.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "core/base/fork_safe_mutex.hpp"
#include "core/device/device_state.hpp"

namespace heddle::detail {

class timeline;

/// A step of a timeline. All work up to it must finish before something else may happen.
struct fence {
  timeline* line = nullptr;
  std::uint64_t step = 0;
};

/// A back end's event, destroyed with its last owner.
using native_event = std::shared_ptr<void>;
native_event record_event(device_state& device, void* stream, bool timed, source_location where);

/// Counts the work given to a stream and the work known to be done. A timeline is never destroyed: it passes
/// to the device's next queue and goes on counting, so a fence can outlive its queue.
class timeline {
 public:
  static timeline& open(device_state& device, void* stream);
  /// The stream has finished all its work and is going away.
  void close() noexcept;

  /// The newest of all timelines, each of which links to the one before.
  static timeline* newest() noexcept;
  timeline* previous() const noexcept { return previous_; }
  /// The same for those that have ever been exposed or had a table.
  static timeline* newest_exposed() noexcept;
  timeline* previous_exposed() const noexcept { return previous_exposed_; }

  device_state& device() const noexcept { return device_; }

  /// Call after adding work, and never while capturing.
  void count_work() noexcept { submitted_.fetch_add(1, std::memory_order_acq_rel); }
  /// The fence behind all work so far.
  fence now() noexcept;

  /// The user has the stream, and may add work that we don't see, on any memory.
  void expose() noexcept;
  bool exposed() const noexcept { return exposed_.load(std::memory_order_relaxed); }

  // A kernel that uses a table of addresses may reach memory that its closure doesn't name.
  // `by_main_pool` says that the caller holds the lock of this device's pool of device memory.
  void add_table(bool by_main_pool) noexcept;
  /// The work so far may still be reading it.
  void drop_table(bool by_main_pool) noexcept;
  bool has_tables() const noexcept {
    return main_tables_.load(std::memory_order_relaxed) > 0 || tables_.load(std::memory_order_relaxed) > 0;
  }
  /// The fence behind all work that may touch a block of which this timeline isn't a known user.
  fence unseen_work() noexcept;

  /// A block has gone to a new owner while work up to `step` may still touch it for the old one.
  void note_reuse(std::uint64_t step) noexcept;
  /// Holds back this timeline's later work until other timelines have left the blocks that they handed on.
  void follow_reuse(source_location where);

  /// Answers from what is already known.
  bool reached(std::uint64_t step) const noexcept {
    return completed_.load(std::memory_order_acquire) >= step;
  }
  void note_reached(std::uint64_t step) noexcept { raise_to(completed_, step); }

  // These ask the back end, and throw if it can't answer. A lost device runs nothing more, so it has reached
  // every step.
  bool poll(std::uint64_t step);
  void wait(std::uint64_t step, source_location where);
  /// Holds back the later work of another timeline of the same back end.
  void precede(std::uint64_t step, timeline& later, source_location where);

  /// A capturing stream can't be queried or take an event, so one is recorded beforehand.
  void begin_capture(source_location where);
  void end_capture() noexcept;

 private:
  struct marker {
    native_event event;
    std::uint64_t step = 0;
  };

  timeline(device_state& device, timeline* previous) : device_{device}, previous_{previous} {}
  static void raise_to(std::atomic<std::uint64_t>& mark, std::uint64_t step) noexcept;
  void list_as_exposed() noexcept;
  void mark(source_location where);
  marker marker_after(std::uint64_t step, source_location where);

  device_state& device_;
  timeline* const previous_;
  timeline* previous_exposed_ = nullptr;
  std::atomic<bool> ever_exposed_{false};
  /// A third list has those whose `reused_until_` may not have been reached.
  timeline* next_reusing_ = nullptr;
  std::atomic<bool> is_listed_as_reusing_{false};
  /// While this one is closed, the device's next closed one.
  timeline* next_spare_ = nullptr;
  std::atomic<std::uint64_t> submitted_{0};
  std::atomic<std::uint64_t> completed_{0};
  std::atomic<bool> exposed_{false};
  /// One lock guards all changes to the first, which spares most allocations two atomic steps.
  std::atomic<int> main_tables_{0};
  std::atomic<int> tables_{0};
  std::atomic<std::uint64_t> tables_until_{0};
  std::atomic<std::uint64_t> reused_until_{0};

  fork_safe_mutex mutex_;
  bool open_ = false;
  void* stream_ = nullptr;
  bool capturing_ = false;
  marker marker_;
};

inline void drop_reached(std::vector<fence>& fences) {
  std::erase_if(fences, [](const fence& f) { return f.line->reached(f.step); });
}

}  // namespace heddle::detail
