// Running the vendor's library of algorithms. A check in its kernels has no queue to report to, so a user's
// code runs there only as `in_context`.
#pragma once

#include <cstddef>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/launch/gpu/launch.hpp"
#include "heddle/launch/gpu/vendor.hpp"

#ifdef __HIP__
#include "heddle/launch/gpu/library_amd.hpp"
#else
#include "heddle/launch/gpu/library_nvidia.hpp"
#endif

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

using library_status = HEDDLE_DETAIL_GPU(Error_t);
using library_stream = HEDDLE_DETAIL_GPU(Stream_t);

inline library_stream stream_of(const native_context& context) {
  return static_cast<library_stream>(context.stream);
}

/// `work(scratch, bytes, context)` follows the libraries' custom: with no scratch, it only sets `bytes`.
template <class Work>
struct library_task {
  Work work;
  std::size_t bytes = 0;
  int sizing_status = 0;

  int start(const native_context& context) const {
    if (sizing_status != 0) return sizing_status;
    // The library takes the runtime's last error for that of its own launch.
    static_cast<void>(HEDDLE_DETAIL_GPU(GetLastError)());
    std::size_t size = bytes;
    return gpu::take_status(work(context.scratch, size, context));
  }
};

template <class Work>
void call_library(const algorithm_call& call, const Work& work) {
  library_task<Work> task{work};
  // The size depends on the card.
  with_device_current(call.q, call.where, [&] {
    task.sizing_status = gpu::take_status(work(nullptr, task.bytes, native_context{}));
  });
  native::submit_closure(call.q, task, task.bytes > 0 ? task.bytes : 1, {.name = call.name}, call.where);
}

/// The library's order of additions varies, so this is for integers.
template <bool Exclusive, class T>
void library_sum_scan(const algorithm_call& call, const T* from, T* to, index_t size) {
  native::call_library(call, [=](void* scratch, std::size_t& bytes, const native_context& context) {
    return gpu::sum_scan<Exclusive>(scratch, bytes, from, to, size, stream_of(context));
  });
}

template <class T>
library_status copy_home(T* home, const T* sorted, index_t size, library_stream stream) {
  if (sorted == home) return HEDDLE_DETAIL_GPU(Success);
  return HEDDLE_DETAIL_GPU(MemcpyAsync)(home, sorted, static_cast<std::size_t>(size) * sizeof(T),
                                        HEDDLE_DETAIL_GPU(MemcpyDefault), stream);
}

/// Stable, and takes the two zeros as equal. NaNs go by their bits: past the infinity of the same sign.
template <bool Descending, class Key, class Value>
void library_radix_sort(const algorithm_call& call, const sort_job<Key, Value>& job) {
  native::call_library(call, [=](void* scratch, std::size_t& bytes, const native_context& context) {
    const library_stream stream = stream_of(context);
    sort_job<Key, Value> sorted = job;
    library_status status = gpu::radix_sort<Descending>(scratch, bytes, sorted, stream);
    if constexpr (has_values<Value>) {
      if (status == HEDDLE_DETAIL_GPU(Success))
        status = native::copy_home(job.home.values, sorted.home.values, job.size, stream);
    }
    return status == HEDDLE_DETAIL_GPU(Success)
               ? native::copy_home(job.home.keys, sorted.home.keys, job.size, stream)
               : status;
  });
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
