// What views and checks need from a GPU compiler.
#pragma once

#include "heddle/kernel/failure.hpp"
#include "heddle/kernel/traits.hpp"

#ifdef __HIP__
#include "heddle/kernel/gpu/amd.hpp"
#else
#include "heddle/kernel/gpu/nvidia.hpp"
#endif

namespace heddle::detail::gpu {

__device__ __noinline__ inline void report_failure(const kernel_context* context, const char* condition,
                                                   const bad_index* bounds, source_location where) {
  if (*static_cast<volatile unsigned*>(context->claim) != 0 || atomicExch(context->claim, 1U) != 0) return;
  failure_report& report = *context->report;
  report.describe(context->kernel, condition, bounds, where);
  // No fence follows: with one anywhere in a kernel, every atomic step in it waits for its result.
  signal_host(&report.complete);
}

/// Stands in for an element that is out of bounds, so that the kernel can finish and the device survives.
template <class T>
__device__ T* spare_element() {
  // A constant one leaves the compiler free to read the real ones through the read-only path.
  using byte = meta::conditional<meta::is_const<T>, const unsigned char, unsigned char>;
  alignas(T) static byte bytes[sizeof(T)]{};
  return reinterpret_cast<T*>(bytes);
}

}  // namespace heddle::detail::gpu
