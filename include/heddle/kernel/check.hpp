// Checking a condition in a kernel.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/failure.hpp"
#include "heddle/kernel/host/core.hpp"

#ifdef HEDDLE_DETAIL_DEVICE_HEADER
#include HEDDLE_DETAIL_DEVICE_HEADER(intrinsics)
#endif

/// If the condition is false, the queue's next wait throws `errc::check_failed`. The kernel goes on, and the
/// macro gives the condition's value: `if (!HEDDLE_CHECK(j < n)) return;`. Outside a kernel it throws at
/// once.
///
/// On a GPU it works only in kernels that Heddle launches.
#define HEDDLE_CHECK(...) \
  ::heddle::detail::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, {__FILE__, __LINE__})

namespace heddle::detail {

HEDDLE_FUNCTION HEDDLE_INLINE bool check(bool holds, const char* condition, source_location where) {
  if (holds) [[likely]] {
    return true;
  }
#ifdef HEDDLE_DETAIL_GPU_PASS
  gpu::report_failure(gpu::current_context(), condition, nullptr, where);
#else
  HEDDLE_DETAIL_CORE(host_check_failed)(condition, where);
#endif
  return false;
}

}  // namespace heddle::detail
