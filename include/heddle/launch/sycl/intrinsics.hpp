// What views and checks need from a SYCL compiler: the twin of gpu/intrinsics.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <sycl/ext/oneapi/work_group_static.hpp>
#include <sycl/sycl.hpp>

#include "heddle/config.hpp"
#include "heddle/kernel/failure.hpp"

namespace heddle::detail::gpu {
inline namespace HEDDLE_DETAIL_COMPILER {

template <class T>
HEDDLE_INLINE const T* read_only(const T* address) {
  return address;
}

/// The upper half of the product.
HEDDLE_INLINE std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) { return sycl::mul_hi(a, b); }

/// Uninitialised elements that a work-group shares, one piece for each set of arguments.
template <class T, int Count = 1, class Purpose = void>
HEDDLE_INLINE T* group_room() {
  struct room {
    alignas(T) unsigned char bytes[sizeof(T) * Count];
  };
  sycl::ext::oneapi::experimental::work_group_static<room> shared;  // Its type makes it static.
  return reinterpret_cast<T*>(&shared);
}

/// Sets a flag in pinned memory. A host that sees it also sees all that this work-item has written or seen.
HEDDLE_INLINE void signal_host(unsigned* flag) {
  // Not every device has atomics on the host's memory.
  sycl::atomic_fence(sycl::memory_order::release, sycl::memory_scope::system);
  *static_cast<volatile unsigned*>(flag) = 1;
}

/// A kernel's body has no parameter for its context, and a device global would be shared by all queues. So
/// every work-item stores the same value here before it starts, and needs no barrier to read it back.
/// Each file has a `group_room` of its own, but a function that another file defines must find this too.
struct context_room {
  alignas(kernel_context) unsigned char bytes[sizeof(kernel_context)];
};
inline sycl::ext::oneapi::experimental::work_group_static<context_room> shared_context;
HEDDLE_INLINE kernel_context* current_context() { return reinterpret_cast<kernel_context*>(&shared_context); }

/// It takes the context's values: given its address in local memory, the CPU driver's vector copy crashes.
__attribute__((noinline, cold)) inline void write_report(failure_report* report, unsigned* claimed,
                                                         const site* kernel, const char* condition,
                                                         const bad_index* bounds, const char* file,
                                                         int line) {
  const sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device> claim{*claimed};
  if (claim.load() != 0 || claim.exchange(1) != 0) return;
  report->describe(kernel, condition, bounds, {file, line});
  signal_host(&report->complete);
}

HEDDLE_INLINE void report_failure(const kernel_context* context, const char* condition,
                                  const bad_index* bounds, source_location where) {
  write_report(context->report, context->claim, context->kernel, condition, bounds, where.file_name(),
               where.line());
}

/// Stands in for an element that is out of bounds, so that the kernel can finish and the device survives.
template <class T>
HEDDLE_INLINE T* spare_element() {
  return group_room<T, 1, bad_index>();
}

}  // namespace HEDDLE_DETAIL_COMPILER
}  // namespace heddle::detail::gpu
