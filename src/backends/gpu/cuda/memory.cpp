// The calls on memory that are CUDA's own.
#include "heddle/memory.hpp"
#include "backends/gpu/runtime.hpp"

namespace heddle::detail::gpu {
namespace {

#if CUDART_VERSION >= 13000
cudaMemLocation location(int device) {
  return {.type = device == the_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
          .id = device == the_host ? 0 : device};
}
#else
int location(int device) { return device == the_host ? cudaCpuDeviceId : device; }
#endif

}  // namespace

int allocate_pinned(std::size_t bytes, void** pointer) {
  return take_status(cudaHostAlloc(pointer, bytes, cudaHostAllocPortable | cudaHostAllocMapped));
}

int free_pinned(void* pointer) { return take_status(cudaFreeHost(pointer)); }

int query_pointer(const void* pointer, pointer_properties* properties) {
  cudaPointerAttributes found{};
  HEDDLE_GPU_TRY(PointerGetAttributes, &found, pointer);
  memory kind = memory::device;
  if (found.type == cudaMemoryTypeHost) kind = memory::pinned;
  if (found.type == cudaMemoryTypeManaged) kind = memory::unified;
  *properties = {.known = found.type != cudaMemoryTypeUnregistered,
                 .kind = kind,
                 .device = found.device,
                 .host_alias = found.hostPointer,
                 .device_alias = found.devicePointer};
  return 0;
}

int prefetch(void* stream, const void* pointer, std::size_t bytes, int target) {
#if CUDART_VERSION >= 13000
  HEDDLE_GPU_TRY(MemPrefetchAsync, pointer, bytes, location(target), 0, as_stream(stream));
#else
  HEDDLE_GPU_TRY(MemPrefetchAsync, pointer, bytes, location(target), as_stream(stream));
#endif
  return 0;
}

int give_advice(const void* pointer, std::size_t bytes, advice_type what, int target) {
  return take_status(cudaMemAdvise(pointer, bytes, what, location(target)));
}

}  // namespace heddle::detail::gpu
