// The algorithms that Heddle takes from rocPRIM. library_nvidia.hpp has the same names.
#pragma once

#include <cstddef>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_scan.hpp>

#include "heddle/algorithm/sort_order.hpp"
#include "heddle/config.hpp"
#include "heddle/launch/gpu/vendor.hpp"

namespace heddle::detail::gpu {

template <bool Exclusive, class T>
hipError_t sum_scan(void* scratch, std::size_t& bytes, const T* from, T* to, index_t size,
                    hipStream_t stream) {
  const auto count = static_cast<std::size_t>(size);
  if constexpr (Exclusive) {
    return rocprim::exclusive_scan(scratch, bytes, from, to, T{}, count, rocprim::plus<T>{}, stream);
  } else {
    return rocprim::inclusive_scan(scratch, bytes, from, to, count, rocprim::plus<T>{}, stream);
  }
}

template <bool Descending, class Key, class Value>
hipError_t radix_sort(void* scratch, std::size_t& bytes, sort_job<Key, Value>& job, hipStream_t stream) {
  constexpr unsigned bits = 8 * sizeof(Key);
  const auto count = static_cast<std::size_t>(job.size);
  rocprim::double_buffer<Key> keys{job.home.keys, job.spare.keys};
  hipError_t status{};
  if constexpr (has_values<Value>) {
    rocprim::double_buffer<Value> values{job.home.values, job.spare.values};
    if constexpr (Descending) {
      status = rocprim::radix_sort_pairs_desc(scratch, bytes, keys, values, count, 0, bits, stream);
    } else {
      status = rocprim::radix_sort_pairs(scratch, bytes, keys, values, count, 0, bits, stream);
    }
    job.home.values = values.current();
  } else if constexpr (Descending) {
    status = rocprim::radix_sort_keys_desc(scratch, bytes, keys, count, 0, bits, stream);
  } else {
    status = rocprim::radix_sort_keys(scratch, bytes, keys, count, 0, bits, stream);
  }
  job.home.keys = keys.current();
  return status;
}

}  // namespace heddle::detail::gpu
