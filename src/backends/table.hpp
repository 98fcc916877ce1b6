// The one interface between the core and a back end. Only plain data crosses it, and no exception.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel/box.hpp"
#include "support/strides.hpp"

namespace heddle {
// Declared again here, so that a plug-in needs none of the public headers that define them.
enum class memory : std::uint8_t;
enum class advice : std::uint8_t;
enum class priority : std::uint8_t;
}  // namespace heddle

namespace heddle::detail {

/// Changes with every change to this file. The core loads only plug-ins of its own version.
inline constexpr std::uint32_t backend_version = 6;

struct status_description {
  errc code = errc::vendor;
  const char* name = "";
  const char* text = "";
};

/// The parts of `device_info` that never change.
struct device_properties {
  char name[256];
  char uuid[48];
  char architecture[64];
  int compute_capability[2];
  int multiprocessors;
  int warp_size;
  int max_block_size;
  index_t max_grid_size[3];
  std::size_t shared_memory_per_block;
  std::size_t max_shared_memory_per_block;
  bool unified_memory;
  bool concurrent_unified_access;
  bool pageable_memory_access;
  /// A thread that waits through the driver runs part of the work, so one that spins leaves a core idle.
  bool waiting_thread_works = false;
  /// It has no memory of its own, and uses the host's.
  bool integrated = false;
  /// The driver is too old for the table's native graphs.
  bool lacks_native_graphs = false;
  char pci_address[32]{};
  std::size_t constant_memory = 0;
  double peak_bandwidth = 0;
};

struct pointer_properties {
  bool known;  ///< If false, the back end has nothing to say about the pointer.
  memory kind;
  int device;
  void* host_alias;
  void* device_alias;
};

/// One side of a transfer. Strides are in bytes.
struct strided {
  std::byte* data;
  index_t strides[max_rank];
};

struct running_kernel;

/// A copy or a fill. Its sides don't overlap, it isn't empty, and dimensions that can be merged have been, so
/// that a transfer without gaps has an extent of 1 in all but the last.
struct transfer {
  static constexpr std::size_t max_pattern = 64;

  strided from;  ///< Null for a fill.
  strided to;
  index_t extents[max_rank];
  std::size_t element_size;
  alignas(16) std::byte pattern[max_pattern];  ///< A fill's element.
  const running_kernel* origin =
      nullptr;  ///< The queue and the call, for a back end that has `assign_address`.

  box<max_rank> shape() const {
    return {extents[0], extents[1], extents[2], extents[3], extents[4], extents[5]};
  }
  index_t count() const { return shape().size(); }
  std::size_t bytes() const { return static_cast<std::size_t>(count()) * element_size; }
  bool is_packed(const strided& side) const {
    return lie_side_by_side(max_rank, extents, side.strides, static_cast<index_t>(element_size));
  }
  /// The largest power of two that divides the element's size and every element's address.
  std::size_t common_alignment(bool is_fill) const {
    std::uintptr_t bits = element_size;
    for (const strided* side : {&to, is_fill ? &to : &from}) {
      bits |= reinterpret_cast<std::uintptr_t>(side->data);
      for (const index_t stride : side->strides) bits |= static_cast<std::uintptr_t>(stride);
    }
    return bits & (~bits + 1);
  }
};

/// The addresses that drive a loop in a native graph. `rounds` is device memory, the last two are pinned.
struct graph_loop {
  const bool* condition;
  index_t limit;
  index_t* rounds;
  index_t* result;
  unsigned* ready;
  /// Null, or a flag in pinned memory that ends the loop. Then `rounds` has room for a second number.
  const unsigned* stop;
};

/// A part of an allocation that a pool is handing out.
struct block_description {
  memory kind;
  void* backing;
  std::size_t bytes;
  std::size_t element_size;
  const char* name;
  const char* file;
  int line;
};

/// The vendor's run-time compiler. The texts last as long as the process.
struct compiler_description {
  const char* obstacle;  ///< Why it can't be used, or empty.
  const char* library;   ///< The file that it was loaded from.
  const char* settings;  ///< Its name, its version, and the options that every compilation gets.
};

struct compile_job {
  const char* source;
  const char* entry;  ///< The kernel's name in the source, which need not be its symbol.
  const char* architecture;
  bool needs_all_builtins;
  /// What the source may include.
  int header_count;
  const char** header_names;
  const char** header_texts;
  void* state;
  /// Called once. `code` is null if the source doesn't compile.
  void (*deliver)(void* state, const char* log, const char* symbol, const char* code,
                  std::size_t bytes) noexcept;
};

/// A kernel that was compiled at run time, on one device. It is never unloaded.
struct loaded_function {
  void* handle;
  int max_block_size;
  std::size_t static_shared_bytes;
  int registers;
};

struct grid {
  unsigned blocks[3];
  unsigned threads[3];
  std::size_t shared_bytes;
};

struct host_job;

/// Every entry returns a status: zero, or a value that `describe` explains. An entry uses the device that it
/// is given, and leaves the thread's current device as it was. Entries that a back end has no use for are
/// null.
struct backend_table {
  std::uint32_t version;
  /// The texts last until the thread's next call.
  void (*describe)(int status, status_description* description);
  /// For a back end that runs work in a random order: a sentence for the end of its errors.
  const char* (*how_to_repeat)();

  int (*device_count)(int* count);
  int (*properties)(int device, device_properties* properties);
  int (*memory_size)(int device, std::size_t* free, std::size_t* total);
  /// Fails if another library has reset the device, which unmaps its pinned and unified memory.
  int (*check_alive)(int device);
  int (*query_pointer)(const void* pointer, pointer_properties* properties);

  /// Asked for `memory::host` only if there is `assign_address`. The result is aligned to 256 bytes.
  int (*allocate)(int device, memory kind, std::size_t bytes, void** pointer);
  int (*deallocate)(int device, memory kind, void* pointer, std::size_t bytes);
  // For a back end that gives each array an address of its own. What `allocate` returns is then only a
  // position, which nothing reads or writes. Queued work may still use an address that has been revoked.
  int (*assign_address)(int device, const block_description* what, void** address);
  int (*revoke_address)(int device, void* address);

  // A back end without streams finishes all work before it returns, and has no events either.
  int (*stream_create)(int device, priority urgency, void** stream);
  int (*stream_destroy)(int device, void* stream);
  int (*stream_query)(int device, void* stream, bool* idle);
  int (*stream_wait)(int device, void* stream);
  /// Waits for other libraries' streams too.
  int (*wait_for_all)(int device);
  /// The event is of the same back end, and may be destroyed as soon as this returns.
  int (*stream_wait_event)(int device, void* stream, void* event);

  int (*event_record)(int device, void* stream, bool timed, void** event);
  int (*event_destroy)(int device, void* event);
  int (*event_query)(int device, void* event, bool* reached);
  int (*event_wait)(int device, void* event);
  int (*event_elapsed)(int device, void* start, void* stop, double* seconds);

  /// If both sides are packed, they may be host memory or on any of the back end's devices. Otherwise the
  /// device can reach both.
  int (*copy)(int device, void* stream, const transfer* what);
  int (*fill)(int device, void* stream, const transfer* what);
  /// A target of -1 is the host.
  int (*prefetch)(int device, void* stream, const void* pointer, std::size_t bytes, int target);
  int (*advise)(int device, const void* pointer, std::size_t bytes, advice how);

  // A back end has one of these two: it runs host code, or it lets the user's file launch native kernels.
  int (*run)(int device, void* stream, const host_job* job);
  int (*with_device)(int device, int (*call)(void* argument), void* argument);

  // Brackets a named launch or a region for the vendor's profiler.
  void (*range_begin)(const char* name);
  void (*range_end)();

  // Native graphs. Without them, the core replays the recorded calls.
  int (*capture_begin)(int device, void* stream, void** capture);
  /// Always ends the capture. A null `graph` throws the recording away.
  int (*capture_end)(int device, void* capture, void** graph);
  /// What is captured between these two is the loop's body. Loops nest.
  int (*capture_loop_begin)(int device, void* capture, const graph_loop* loop);
  int (*capture_loop_end)(int device, void* capture);
  int (*capture_graph)(int device, void* capture, void* graph);
  /// A loop's body can copy only host memory that is pinned.
  int (*pin)(int device, void* pointer, std::size_t bytes);
  int (*unpin)(int device, void* pointer);
  int (*graph_launch)(int device, void* stream, void* graph);
  int (*graph_destroy)(int device, void* graph);

  // Kernels from text. The first two need no device, and `compile` needs a compiler with no obstacle.
  void (*describe_compiler)(compiler_description* description);
  void (*compile)(const compile_job* job);
  /// `code` must last as long as the process.
  int (*load_function)(int device, const void* code, const char* symbol, loaded_function* function);
  /// Called from within `with_device`.
  int (*launch_function)(int device, void* stream, void* handle, const grid* shape, void** arguments);
};

}  // namespace heddle::detail

/// The only symbol that a plug-in exports.
extern "C" HEDDLE_API const heddle::detail::backend_table* heddle_backend_entry();
