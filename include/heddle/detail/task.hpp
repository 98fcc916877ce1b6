// A launch with its types erased: what the loop headers hand to the core.
#pragma once

#include <cstddef>
#include <string_view>

#include "heddle/config.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/failure.hpp"
#include "heddle/kernel/host/core.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

/// Memory that a task uses. `end` is null if it may use all of the array that holds `begin`.
struct memory_use {
  const std::byte* begin;
  const std::byte* end;
  bool writes;
  bool exact;    ///< It uses every byte between them.
  bool watched;  ///< It tells `sim` of each access.
};

/// What every task has. The core may copy the closure's bytes and run them later, or many times.
struct task_info {
  const void* closure = nullptr;
  std::size_t closure_size = 0;
  std::size_t scratch_bytes = 0;  ///< Uninitialised device memory that lasts for one run.
  std::string_view name{};
  int block_size = 0;
  source_location where{};
  /// A lambda says nothing of its memory, so its closure is scanned for addresses. The library's own tasks
  /// declare theirs, and the bytes of the closure that the declaration covers aren't scanned.
  const memory_use* uses = nullptr;
  std::size_t use_count = 0;
  std::size_t declared_bytes = 0;
};

/// Closures are copied to addresses that are multiples of this.
inline constexpr std::size_t closure_alignment = 256;

/// What `threads` has learnt from one kernel's launches.
struct loop_cost {
  float nanoseconds = 0;  ///< For one unit, or one index of a reduction. Zero until it has been measured.
  int unevenness = 0;  ///< Rises with each launch whose shares took unequal times, and falls with the others.
};

/// Work for a device that runs host code: `count` independent units, and then `finish`.
struct host_task {
  task_info info;
  void (*run)(const void* closure, index_t first, index_t last, const host_context& context) = nullptr;
  void (*finish)(const void* closure, const host_context& context) = nullptr;
  index_t count = 0;
  /// Threads split the units at multiples of this, where there are enough.
  index_t alignment = 1;
  /// Kept for each kernel. With it, short loops skip waking the threads, and a thread may get several ranges.
  loop_cost* cost = nullptr;
  /// For a reduction, whose units are chunks: see `host_context::values`.
  index_t reduced_indices = 0;
  std::size_t value_size = 0;
  /// The task's views check their accesses.
  bool checked = false;
  /// False for host code that stands in for a vendor's library, and so may use host memory too.
  bool is_kernel = true;
};

/// Work for a vendor's device. `launch` runs in the user's file with the device current, and returns the
/// vendor's status.
struct native_task {
  task_info info;
  int (*launch)(const void* closure, const native_context& context) = nullptr;
  const char* architectures = "";
  index_t indices = 0;  ///< Of a loop or a reduction, for the profile.
};

/// What `native_task::launch` returns for a failure that the vendor gives as an exception, not as a status.
HEDDLE_API int launch_status(errc code, std::string_view vendor_name, std::string_view vendor_text);

/// Whether a kernel holds a read-only view of memory that it could also write.
HEDDLE_API bool may_write_what_it_reads(const void* kernel, std::size_t size) noexcept;

/// What a kernel's views suggest about its work. A GPU's shapes are chosen by this, and by the registers that
/// each needs. They aren't chosen by timing: the compiler may fuse different products in each shape, so a run
/// wouldn't repeat its last bits.
struct view_survey {
  index_t most_elements = 0;
  bool has_input = false;
};
HEDDLE_API view_survey survey_views(const void* kernel, std::size_t size) noexcept;

/// Calls `call(argument)` with the queue's card current on this thread, for a library that uses the current
/// one. Throws what the call throws.
HEDDLE_API void with_device_current(const queue& q, void (*call)(const void*), const void* argument,
                                    source_location where);

template <class F>
void with_device_current(const queue& q, source_location where, const F& call) {
  with_device_current(q, [](const void* self) { (*static_cast<const F*>(self))(); }, &call, where);
}

/// Throws `errc::no_kernel_image` on a vendor's queue, since the caller wasn't compiled for it.
HEDDLE_API void submit(const queue& q, const host_task& task);
HEDDLE_API void submit(const queue& q, const native_task& task);

}  // namespace heddle::detail
