// The algorithms that Heddle takes from CUB. library_amd.hpp has the same names.
#pragma once

#include <cstddef>

// Depending on what it inlines, g++ takes an empty member of CUB's for uninitialised.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#pragma GCC diagnostic pop

#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/launch/gpu/vendor.hpp"

namespace heddle::detail::gpu {
inline namespace HEDDLE_DETAIL_BUILD {

inline HEDDLE_DETAIL_GPU(Error_t) from_cub(cudaError_t status) {
#ifdef HEDDLE_DETAIL_HIP
  return hipCUDAErrorTohipError(status);
#else
  return status;
#endif
}

template <bool Exclusive, class T>
auto sum_scan(void* scratch, std::size_t& bytes, const T* from, T* to, index_t size, cudaStream_t stream) {
  if constexpr (Exclusive) {
    return from_cub(cub::DeviceScan::ExclusiveSum(scratch, bytes, from, to, size, stream));
  } else {
    return from_cub(cub::DeviceScan::InclusiveSum(scratch, bytes, from, to, size, stream));
  }
}

/// Leaves `job.home` pointing at the buffers that will hold the result.
template <bool Descending, class Key, class Value>
auto radix_sort(void* scratch, std::size_t& bytes, sort_job<Key, Value>& job, cudaStream_t stream) {
  using sorter = cub::DeviceRadixSort;
  constexpr int bits = 8 * sizeof(Key);
  cub::DoubleBuffer<Key> keys{job.home.keys, job.spare.keys};
  cudaError_t status{};
  if constexpr (has_values<Value>) {
    cub::DoubleBuffer<Value> values{job.home.values, job.spare.values};
    if constexpr (Descending) {
      status = sorter::SortPairsDescending(scratch, bytes, keys, values, job.size, 0, bits, stream);
    } else {
      status = sorter::SortPairs(scratch, bytes, keys, values, job.size, 0, bits, stream);
    }
    job.home.values = values.Current();
  } else if constexpr (Descending) {
    status = sorter::SortKeysDescending(scratch, bytes, keys, job.size, 0, bits, stream);
  } else {
    status = sorter::SortKeys(scratch, bytes, keys, job.size, 0, bits, stream);
  }
  job.home.keys = keys.Current();
  return from_cub(status);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail::gpu
