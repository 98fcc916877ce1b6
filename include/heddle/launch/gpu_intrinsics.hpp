// What views and checks need from a GPU compiler.
#pragma once

#include <cstddef>

#include "heddle/detail/failure.hpp"
#include "heddle/launch/vendor.hpp"

namespace heddle::detail::gpu {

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
