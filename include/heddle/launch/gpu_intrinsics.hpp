// What views and checks need from a GPU compiler.
#pragma once

#include <cstddef>
#include <type_traits>

#include "heddle/detail/failure.hpp"
#include "heddle/launch/vendor.hpp"

namespace heddle::detail::gpu {

/// Loads through the read-only path, which lets the assembler move the load above earlier stores.
template <class T>
__device__ HEDDLE_INLINE T load_read_only(const T* address) {
  using small = std::conditional_t<sizeof(T) == 1, unsigned char, unsigned short>;
  using large = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  using word = std::conditional_t<sizeof(T) <= 2, small, large>;
  return __builtin_bit_cast(T, __ldg(reinterpret_cast<const word*>(address)));
}

/// Counts up to `limit` and then wraps to zero, and returns the old count. The thread sees all that was
/// written before earlier tickets were taken. This is cheaper than a fence on each side.
__device__ HEDDLE_INLINE unsigned take_ticket(unsigned* counter, unsigned limit) {
  unsigned old = 0;
  asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
               : "=r"(old)
               : "l"(counter), "r"(limit)
               : "memory");
  return old;
}

/// Sets a flag in pinned memory. A host that sees it also sees all that this thread has written or seen.
__device__ HEDDLE_INLINE void signal_host(unsigned* flag) {
  asm volatile("st.release.sys.global.u32 [%0], 1;" : : "l"(flag) : "memory");
}

/// A kernel's body has no parameter for its context, and a GPU has no thread-local storage. So every thread
/// stores the same address here before it starts, and needs no barrier to read it back.
__device__ HEDDLE_INLINE const kernel_context*& current_context() {
  __shared__ const kernel_context* context;
  return context;
}

/// Keeps the end of a long text, which for a path is the part that matters.
__device__ inline void copy_text(const char* from, char* to) {
  std::size_t length = 0;
  while (from[length] != '\0') ++length;
  if (length >= failure_report::text_size) from += length - (failure_report::text_size - 1);
  while ((*to++ = *from++) != '\0') {
  }
}

__device__ __noinline__ inline void report_failure(const kernel_context* context, const char* condition,
                                                   const bad_index* bounds, source_location where) {
  if (*static_cast<volatile unsigned*>(context->claim) != 0 || atomicExch(context->claim, 1U) != 0) return;
  failure_report& report = *context->report;
  report.line = where.line();
  report.kernel = context->kernel;
  report.bounds = bounds != nullptr ? *bounds : bad_index{};
  copy_text(where.file_name(), report.file);
  copy_text(condition, report.condition);
  signal_host(&report.complete);
  __threadfence_system();
}

/// Stands in for an element that is out of bounds, so that the kernel can finish and the device survives.
template <class T>
__device__ T* spare_element() {
  alignas(T) static unsigned char bytes[sizeof(T)];
  return reinterpret_cast<T*>(bytes);
}

}  // namespace heddle::detail::gpu
