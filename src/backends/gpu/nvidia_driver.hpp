// NVIDIA's driver, which its cards use under HIP too. Calls are looked up, since the plug-in must load with
// no driver.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include "heddle/launch/gpu/vendor.hpp"

namespace heddle::detail::gpu {

template <class Function>
bool find(Function*& function, const char* name) {
  void* address = nullptr;
  const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableLegacyStream);
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
  function = reinterpret_cast<Function*>(address);
  return address != nullptr;
}

/// The driver's statuses have the runtime's numbers.
inline int from_driver(CUresult status) {
#ifdef HEDDLE_DETAIL_HIP
  return static_cast<int>(hipCUDAErrorTohipError(static_cast<cudaError_t>(status)));
#else
  return static_cast<int>(status);
#endif
}

}  // namespace heddle::detail::gpu
