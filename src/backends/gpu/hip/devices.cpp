// HIP's devices, and what its statuses mean.
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "backends/gpu/runtime.hpp"
#include "heddle/error.hpp"

#ifdef __HIP_PLATFORM_NVIDIA__
#include "backends/gpu/nvidia_card.hpp"
#endif

namespace heddle::detail::gpu {
namespace {

errc classify(hipError_t status) {
  switch (status) {
    case hipErrorOutOfMemory:
      return errc::out_of_memory;
    case hipErrorNoBinaryForGpu:
    case hipErrorInvalidDeviceFunction:
      return errc::no_kernel_image;
    case hipErrorNotSupported:
      return errc::unsupported;
    case hipErrorStreamCaptureUnsupported:
    case hipErrorStreamCaptureInvalidated:
      return errc::capturing;
    case hipErrorIllegalAddress:
    case hipErrorLaunchTimeOut:
    case hipErrorAssert:
    case hipErrorLaunchFailure:
    case hipErrorECCNotCorrectable:
      return errc::device_lost;
    default:
      return errc::vendor;
  }
}

/// Zero for an attribute that the platform lacks.
int attribute(hipDeviceAttribute_t which, int device) {
  int value = 0;
  return take_status(hipDeviceGetAttribute(&value, which, device)) == 0 ? value : 0;
}

#ifdef __HIP_PLATFORM_NVIDIA__

const char* explain(hipError_t status) { return gpu::explain(hipErrorToCudaError(status)); }

// hipDeviceGetUuid would link the driver, and the plug-in must load without one.
int identify(int device, const hipDeviceProp_t& /*card*/, device_properties& described) {
  cudaDeviceProp card{};
  const int status = take_status(hipCUDAErrorTohipError(cudaGetDeviceProperties(&card, device)));
  if (status == 0) gpu::identify(card, described);
  return status;
}

#else

// HIP 5's text for a status is only its name.
const char* explain(hipError_t status) {
  return status == hipErrorNoDevice ? "no AMD card was found" : hipGetErrorString(status);
}

int identify(int device, const hipDeviceProp_t& card, device_properties& described) {
  // Features follow the name, as in "gfx90a:sramecc+:xnack-".
  const auto length = static_cast<int>(std::strcspn(card.gcnArchName, ":"));
  std::snprintf(described.architecture, sizeof described.architecture, "%.*s", length, card.gcnArchName);
  // The bytes are already the digits that rocminfo prints.
  if (hipUUID uuid{}; take_status(hipDeviceGetUuid(&uuid, device)) == 0) {
    std::snprintf(described.uuid, sizeof described.uuid, "GPU-%.16s", uuid.bytes);
  }
  return 0;
}

#endif

}  // namespace

void describe(int status, status_description* description) {
  const auto code = static_cast<hipError_t>(status);
  *description = {.code = classify(code), .name = hipGetErrorName(code), .text = explain(code)};
}

int properties(int device, device_properties* described) {
  hipDeviceProp_t p{};
  HEDDLE_GPU_TRY(GetDeviceProperties, &p, device);
  const auto opt_in = static_cast<std::size_t>(attribute(hipDeviceAttributeSharedMemPerBlockOptin, device));
  *described = {
      .name = {},
      .uuid = {},
      .architecture = {},
      .compute_capability = {p.major, p.minor},
      .multiprocessors = p.multiProcessorCount,
      .warp_size = p.warpSize,
      .max_block_size = p.maxThreadsPerBlock,
      .max_grid_size = {p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2]},
      .shared_memory_per_block = p.sharedMemPerBlock,
      .max_shared_memory_per_block = std::max(p.sharedMemPerBlock, opt_in),
      .unified_memory = attribute(hipDeviceAttributeManagedMemory, device) != 0,
      .concurrent_unified_access = attribute(hipDeviceAttributeConcurrentManagedAccess, device) != 0,
      .pageable_memory_access = attribute(hipDeviceAttributePageableMemoryAccess, device) != 0};
  std::snprintf(described->name, sizeof described->name, "%s", p.name);
  describe_buses(p, attribute(hipDeviceAttributeMemoryClockRate, device), *described);
  return identify(device, p, *described);
}

// HIP's graphs have no loops, so the core replays the recorded calls.
void add_graphs(backend_table& /*table*/) {}
void add_ranges(backend_table& /*table*/) {}

}  // namespace heddle::detail::gpu
