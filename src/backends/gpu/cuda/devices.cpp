// CUDA's devices, and what its statuses mean.
#include <cstdio>

#include "backends/gpu/nvidia_card.hpp"
#include "backends/gpu/runtime.hpp"
#include "heddle/error.hpp"

namespace heddle::detail::gpu {
namespace {

errc classify(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation:
      return errc::out_of_memory;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
      return errc::no_kernel_image;
    case cudaErrorNotSupported:
      return errc::unsupported;
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureInvalidated:
      return errc::capturing;
    // These leave the process's context unusable.
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorECCUncorrectable:
    case cudaErrorNvlinkUncorrectable:
    case cudaErrorContained:
    case cudaErrorTensorMemoryLeak:
    case cudaErrorExternalDevice:
    case cudaErrorMpsClientTerminated:
    case cudaErrorContextIsDestroyed:
      return errc::device_lost;
    default:
      return errc::vendor;
  }
}

}  // namespace

void describe(int status, status_description* description) {
  const auto code = static_cast<cudaError_t>(status);
  *description = {.code = classify(code), .name = cudaGetErrorName(code), .text = explain(code)};
  if (code == cudaErrorContextIsDestroyed)
    description->text = "another part of the program has reset the device";
}

int properties(int device, device_properties* described) {
  constexpr int first_with_loops_in_graphs = 12030;
  int driver = 0;
  HEDDLE_GPU_TRY(DriverGetVersion, &driver);
  cudaDeviceProp p{};
  HEDDLE_GPU_TRY(GetDeviceProperties, &p, device);
  *described = {.name = {},
                .uuid = {},
                .architecture = {},
                .compute_capability = {p.major, p.minor},
                .multiprocessors = p.multiProcessorCount,
                .warp_size = p.warpSize,
                .max_block_size = p.maxThreadsPerBlock,
                .max_grid_size = {p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2]},
                .shared_memory_per_block = p.sharedMemPerBlock,
                .max_shared_memory_per_block = p.sharedMemPerBlockOptin,
                .unified_memory = p.managedMemory != 0,
                .concurrent_unified_access = p.concurrentManagedAccess != 0,
                .pageable_memory_access = p.pageableMemoryAccess != 0,
                .integrated = p.integrated != 0,
                .lacks_native_graphs = driver < first_with_loops_in_graphs};
  std::snprintf(described->name, sizeof described->name, "%s", p.name);
  int kilohertz = 0;  // Not every system says.
  take_status(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device));
  describe_buses(p, kilohertz, *described);
  identify(p, *described);
  return 0;
}

}  // namespace heddle::detail::gpu
