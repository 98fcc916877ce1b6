// The plug-in's entry point, its devices, and what its statuses mean.
#include <cstdio>
#include <cstring>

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
      return errc::device_lost;
    default:
      return errc::vendor;
  }
}

void describe(int status, status_description* description) {
  const auto code = static_cast<cudaError_t>(status);
  *description = {.code = classify(code), .name = cudaGetErrorName(code), .text = cudaGetErrorString(code)};
  // With no driver at all, the runtime's own text says that the driver is too old.
  int driver = 0;
  if (code == cudaErrorInsufficientDriver && cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) {
    description->text = "no NVIDIA driver is installed";
  }
}

int device_count(int* count) {
  HEDDLE_GPU_TRY(GetDeviceCount, count);
  return 0;
}

/// As nvidia-smi prints it.
void write_uuid(const cudaUUID_t& uuid, char* text) {
  text += std::snprintf(text, 4, "GPU");
  for (int i = 0; i < 16; ++i) {
    const bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    text +=
        std::snprintf(text, 4, "%s%02x", starts_group ? "-" : "", static_cast<unsigned char>(uuid.bytes[i]));
  }
}

int properties(int device, device_properties* described) {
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
                .pageable_memory_access = p.pageableMemoryAccess != 0};
  std::snprintf(described->name, sizeof described->name, "%s", p.name);
  std::snprintf(described->architecture, sizeof described->architecture, "sm_%d%d", p.major, p.minor);
  write_uuid(p.uuid, described->uuid);
  return 0;
}

int call_back(int (*call)(void*), void* argument) { return call(argument); }

}  // namespace

void add_devices(backend_table& table) {
  table.describe = describe;
  table.device_count = device_count;
  table.properties = properties;
  table.with_device = entry<call_back>;
}

}  // namespace heddle::detail::gpu

const heddle::detail::backend_table* heddle_backend_entry() {
  using namespace heddle::detail;
  static const backend_table table = [] {
    backend_table made{};
    made.version = backend_version;
    gpu::add_devices(made);
    gpu::add_memory(made);
    gpu::add_streams(made);
    gpu::add_transfers(made);
    gpu::add_graphs(made);
    return made;
  }();
  return &table;
}
