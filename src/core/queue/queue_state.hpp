// What the copies of a queue share, and the one path by which work reaches a back end.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string_view>
#include <vector>

#include "core/base/fork_safe_mutex.hpp"
#include "core/base/pausable_mutex.hpp"
#include "core/base/sites.hpp"
#include "core/device/device_state.hpp"
#include "core/device/timeline.hpp"
#include "core/memory/block.hpp"
#include "core/queue/body_watch.hpp"
#include "core/queue/checks.hpp"
#include "core/queue/monitor.hpp"
#include "core/queue/timed_scope.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

class graph_state;
struct allocation_request;

/// A recorded call, which adds its work to the queue that replays it.
using command = std::function<void(queue_state&)>;

/// Work that a higher layer has accepted for a queue and not yet added to it, in the hope of fusing it.
class held_back_work {
 public:
  virtual ~held_back_work() = default;
  /// Adds it to the queue. Work that has failed before is left alone unless `retry` is set.
  virtual void release(bool retry) = 0;
  /// Before an allocation: adds the work that holds much more memory than its results need. If `desperate`,
  /// all that holds any.
  virtual void shed(std::size_t bytes, bool desperate) = 0;
};

class queue_state {
 public:
  /// Makes a stream, unless it is given one to adopt.
  static std::shared_ptr<queue_state> create(device_state& on, heddle::priority urgency,
                                             std::optional<void*> adopted, source_location where);

  queue_state(device_state& on, heddle::priority urgency);
  queue_state(const queue_state&) = delete;
  queue_state& operator=(const queue_state&) = delete;
  ~queue_state();

  void* stream() const { return stream_; }
  bool has_adopted_stream() const { return line_ != nullptr && !owns_stream_; }
  /// Null on a CPU device.
  timeline* line() const { return line_; }

  /// Held while adding work, and for the whole of a capture. Throws inside a kernel.
  std::unique_lock<pausable_mutex> lock(source_location where = {}) {
    // The thread that launched the kernel holds the lock, and is waiting for this one.
    if (current_kernel() != nullptr) refuse_use_in_kernel(where);
    return std::unique_lock{mutex_};
  }

  /// For a fork or an exit, which may come from inside a kernel.
  pausable_mutex& mutex() { return mutex_; }

  block_hold allocate(memory kind, std::size_t bytes, std::string_view name, source_location where);
  /// Keeps a block from being reused until this queue, or the graph that it is recording, is done with it.
  void use(block& used, source_location where);

  void copy(const transfer& what, source_location where);
  void fill(const transfer& what, source_location where);

  /// Waits for all work, and leaves failed checks to `throw_failure`.
  void drain(source_location where);
  void throw_failure();
  void wait(source_location where) {
    drain(where);
    throw_failure();
  }

  /// `wait` for a queue that the program has finished with. A failure is printed, and fails the process.
  void report_unseen_failure() noexcept;

  /// Adds the work that is held back, before the caller marks a point in the queue.
  void release_held_back(bool retry = false);
  /// The same before a wait, which throws any failure only once the rest has finished.
  void release_for_wait();
  /// `allocate`, which first frees memory that only held-back work is keeping.
  block_hold allocate_for_user(memory kind, allocation_request&& request);
  bool holds_back() const { return holds_back_; }

  /// Keeps an error for the next wait, unless one is already kept.
  void defer(std::exception_ptr failure) noexcept;
  bool has_deferred() const noexcept { return has_deferred_.load(std::memory_order_acquire); }
  /// Whether the next wait is already known to throw.
  bool has_failed() const noexcept {
    return has_deferred() || (monitor_ && device.alive() && monitor_->failed());
  }
  /// Counts the kernels that an exception has cut short.
  void note_interruption() noexcept { ++interruptions_; }
  std::uint64_t interruptions() const noexcept { return interruptions_; }

  // The rest need the lock.

  /// `use` for every block that the object's words point into.
  void use_all_in(const void* object, std::size_t size, source_location where) {
    // While there has only ever been one timeline, it allocated every block that its kernels can reach.
    if (recording() == nullptr && (line_ == nullptr || timeline::newest()->previous() == nullptr)) return;
    scan_and_use(object, size, where);
  }
  const site& site_for(std::string_view name, source_location where) { return sites_.find(name, where); }
  /// The monitor for the next native kernel.
  const monitor& current_monitor() const;
  /// Call after giving the stream work.
  void count_work() noexcept {
    if (line_ != nullptr && recording() == nullptr) line_->count_work();
  }

  held_back_work* held_back() const { return held_back_.get(); }
  void hold_back(std::unique_ptr<held_back_work> work);

  graph_state* recording() const { return recording_.load(std::memory_order_relaxed); }
  void set_recording(graph_state* graph) { recording_ = graph; }
  /// Whether work must be kept as a command, and not given to the back end.
  bool keeps_commands() const { return recording() != nullptr && !records_natively(); }
  bool records_natively() const;
  bool has_native_graphs() const;
  void keep(command recorded) const;
  void require_not_capturing(const attempt& what) const;
  /// Throws if this thread is in the body of another queue's graph, which wouldn't record this queue's work.
  void require_outside_bodies(source_location where) const {
    if (body_watch::current() != nullptr && recording() == nullptr) refuse_work_in_body(where);
  }
  /// Excludes threads that are blocked on the stream, which a native capture would disturb.
  std::unique_lock<std::shared_mutex> exclude_waiters() { return std::unique_lock{waiters_}; }

  /// Keeps a native graph until its launch is over, and reports its failed checks.
  void watch(std::shared_ptr<graph_state> launched);

  device_state& device;
  const heddle::priority priority;
  /// Counts the process's queues from 1.
  const std::uint64_t number;

 private:
  struct launched_graph {
    std::shared_ptr<graph_state> graph;
    std::uint64_t step;
  };

  [[noreturn, gnu::cold]] static void refuse_use_in_kernel(source_location where);
  [[noreturn, gnu::cold]] void refuse_work_in_body(source_location where) const;
  void enqueue(int (*backend_table::*entry)(int, void*, const transfer*), const transfer& what,
               const attempt& doing);
  /// Gives it to the stream, even while a graph is being recorded.
  void issue(int (*backend_table::*entry)(int, void*, const transfer*), const transfer& what,
             const attempt& doing);
  block_hold take_block(memory kind, const allocation_request& request);
  /// Has finished when it returns, since the host may write to the block next.
  [[gnu::cold]] void clear(const block& taken, memory kind, const allocation_request& request);
  void scan_and_use(const void* object, std::size_t size, source_location where);
  void collect_failures();

  void* stream_ = nullptr;
  bool owns_stream_ = false;
  timeline* line_ = nullptr;

  pausable_mutex mutex_;
  std::shared_mutex waiters_;
  std::atomic<graph_state*> recording_{nullptr};
  std::optional<monitor> monitor_;
  std::vector<launched_graph> launched_;
  std::unique_ptr<held_back_work> held_back_;
  std::atomic<bool> holds_back_{false};
  site_cache sites_;
  std::vector<block*> scanned_;

  fork_safe_mutex deferred_mutex_;
  std::exception_ptr deferred_;
  std::atomic<bool> has_deferred_{false};
  std::atomic<std::uint64_t> interruptions_{0};
};

}  // namespace heddle::detail
