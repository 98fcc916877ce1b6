// What views and checks need from a GPU compiler.
#pragma once

#include <cstddef>

#include "heddle/detail/failure.hpp"
#include "heddle/launch/vendor.hpp"

namespace heddle::detail::gpu {

__device__ __noinline__ inline void report_failure(const kernel_context* context, const char* condition,
                                                   const bad_index* bounds, source_location where) {
  if (*static_cast<volatile unsigned*>(context->claim) != 0 || atomicExch(context->claim, 1U) != 0) return;
  failure_report& report = *context->report;
  report.describe(context->kernel, condition, bounds, where);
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
