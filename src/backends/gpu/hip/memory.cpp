// The calls on memory that are HIP's own.
#include "heddle/memory.hpp"
#include "backends/gpu/runtime.hpp"

namespace heddle::detail::gpu {
namespace {

int location(int device) { return device == the_host ? hipCpuDeviceId : device; }

}  // namespace

// Coherent, because the host watches flags that a running kernel sets.
int allocate_pinned(std::size_t bytes, void** pointer) {
  return take_status(
      hipHostMalloc(pointer, bytes, hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent));
}

int free_pinned(void* pointer) { return take_status(hipHostFree(pointer)); }

int query_pointer(const void* pointer, pointer_properties* properties) {
  hipPointerAttribute_t found{};
  // HIP 5 fails for memory that it doesn't know, which the core takes as "not mine".
  HEDDLE_GPU_TRY(PointerGetAttributes, &found, pointer);
#if HIP_VERSION_MAJOR >= 6
  const bool known = found.type != hipMemoryTypeUnregistered;
  const bool unified = found.isManaged != 0 || found.type == hipMemoryTypeManaged;
  const bool pinned = found.type == hipMemoryTypeHost;
#else
  const bool known = true;
  const bool unified = found.isManaged != 0;
  const bool pinned = found.memoryType == hipMemoryTypeHost;
#endif
  *properties = {.known = known,
                 .kind = pinned ? memory::pinned : memory::device,
                 .device = found.device,
                 .host_alias = pinned ? found.hostPointer : nullptr,
                 .device_alias = found.devicePointer};
  if (unified) {
    properties->kind = memory::unified;
    properties->host_alias = properties->device_alias = const_cast<void*>(pointer);
  }
  return 0;
}

int prefetch(void* stream, const void* pointer, std::size_t bytes, int target) {
  return take_status(hipMemPrefetchAsync(pointer, bytes, location(target), as_stream(stream)));
}

int give_advice(const void* pointer, std::size_t bytes, advice_type what, int target) {
  return take_status(hipMemAdvise(pointer, bytes, what, location(target)));
}

}  // namespace heddle::detail::gpu
