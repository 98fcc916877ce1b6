// What a kernel on the host is given by the core, and what it asks of it.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/failure.hpp"
#include "heddle/kernel/source_location.hpp"

namespace heddle::detail {

/// A text is compiled for one device. Without the code for `sim`, its closures stay in registers.
#if defined(HEDDLE_DETAIL_RUN_TIME) && !defined(HEDDLE_DETAIL_FOR_SIM)
inline constexpr bool order_may_be_chosen = false;
#else
inline constexpr bool order_may_be_chosen = true;
#endif

struct host_context {
  using piece_function = void (*)(void* state, index_t first, index_t last);

  void* scratch = nullptr;
  /// Set by a device that chooses the order of indices. A unit that spans many indices then has them run
  /// through this: it covers [first, last) with calls to `piece`, and any index runs before the one `period`
  /// further on.
  void (*visit)(const host_context& self, index_t first, index_t last, index_t period, piece_function piece,
                void* state) = nullptr;
  /// A value for each index of a reduction that has too few chunks for the threads. It then runs twice: on
  /// ranges of indices, to store these, and once they are ready on its chunks, to combine them.
  void* values = nullptr;
  bool values_are_ready = false;

  bool chooses_order() const { return order_may_be_chosen && visit != nullptr; }
};

/// What `sim` needs to know of a view's elements.
struct element_traits {
  enum class family : uint8_t { integer, floating, compound };

  uint32_t size;
  uint16_t alignment;
  family kind;
  bool read_only;
};

#if !defined(HEDDLE_DETAIL_RUN_TIME) || !defined(HEDDLE_DETAIL_GPU_PASS)

/// In a kernel, keeps the failure for the next wait. Elsewhere, throws it.
[[gnu::cold]] HEDDLE_API void host_check_failed(const char* condition, source_location where);
/// Throws. In a kernel, that ends the loop and the error arrives at the next wait.
[[noreturn, gnu::cold]] HEDDLE_API void host_index_failed(const bad_index& bounds, source_location where);

/// Tells `sim` that a checked view is handing out an element. Throws if that shows a bug.
HEDDLE_API void note_access(const void* element, element_traits traits, source_location where);
/// Tells `sim` that the element which a checked view has just handed out is used atomically at `address`.
HEDDLE_API void note_atomic(const void* address);

/// For `sim`: calls `run(state)`, which is a phase with this closure, or whole teams if `closure` is null. It
/// fails a check for what only a GPU would get wrong, where every thread runs the code between phases.
HEDDLE_API void watch_team(const void* closure, size_t size, void (*run)(const void*), const void* state);

/// The calling thread's scratch memory, which its next call replaces.
HEDDLE_API void* host_scratch(size_t bytes);

/// Reports the failure at the queue's next wait, and leaves the kernel.
[[noreturn]] HEDDLE_API void abandon_team(const char* why, source_location where);

/// Code that is compiled at run time isn't linked with the core, and is given these functions as it is
/// loaded.
struct core_functions {
  decltype(detail::host_check_failed)* host_check_failed;
  decltype(detail::host_index_failed)* host_index_failed;
  decltype(detail::note_access)* note_access;
  decltype(detail::note_atomic)* note_atomic;
  decltype(detail::watch_team)* watch_team;
  decltype(detail::host_scratch)* host_scratch;
  decltype(detail::abandon_team)* abandon_team;
};

/// What such code exports. `addresses` has those of the frame, the count of indices, and each argument.
struct compiled_functions {
  void (*run)(void* const* addresses, index_t first, index_t last, const host_context& context);
  void (*finish)(const void* frame, const host_context& context);
  core_functions* core;  ///< For the core to fill in.
};

#ifdef HEDDLE_DETAIL_RUN_TIME
#define HEDDLE_DETAIL_CORE(name) ::heddle::detail::core.name
inline core_functions core;
#else
#define HEDDLE_DETAIL_CORE(name) ::heddle::detail::name
#endif

#endif

}  // namespace heddle::detail
