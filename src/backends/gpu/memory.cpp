// Allocating, describing and moving a GPU's memory.
#include "heddle/memory.hpp"
#include "backends/gpu/runtime.hpp"
#include "heddle/copy.hpp"

namespace heddle::detail::gpu {
namespace {

constexpr int the_host = -1;

int memory_size(std::size_t* free, std::size_t* total) {
  HEDDLE_GPU_TRY(MemGetInfo, free, total);
  return 0;
}

int allocate(memory kind, std::size_t bytes, void** pointer) {
  if (kind == memory::pinned) {
    HEDDLE_GPU_TRY(HostAlloc, pointer, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
  } else if (kind == memory::unified) {
    HEDDLE_GPU_TRY(MallocManaged, pointer, bytes, HEDDLE_GPU(MemAttachGlobal));
  } else {
    HEDDLE_GPU_TRY(Malloc, pointer, bytes);
  }
  return 0;
}

int deallocate(memory kind, void* pointer, std::size_t /*bytes*/) {
  return take_status(kind == memory::pinned ? HEDDLE_GPU(FreeHost)(pointer) : HEDDLE_GPU(Free)(pointer));
}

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

#if CUDART_VERSION >= 13000
cudaMemLocation location(int device) {
  return {.type = device == the_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice,
          .id = device == the_host ? 0 : device};
}
#else
int location(int device) { return device == the_host ? cudaCpuDeviceId : device; }
#endif

int prefetch(void* stream, const void* pointer, std::size_t bytes, int target) {
#if CUDART_VERSION >= 13000
  HEDDLE_GPU_TRY(MemPrefetchAsync, pointer, bytes, location(target), 0, as_stream(stream));
#else
  HEDDLE_GPU_TRY(MemPrefetchAsync, pointer, bytes, location(target), as_stream(stream));
#endif
  return 0;
}

int advise(const void* pointer, std::size_t bytes, advice how) {
  int device = 0;
  HEDDLE_GPU_TRY(GetDevice, &device);
  const bool prefers = how == advice::prefer_device || how == advice::prefer_host;
  const bool on_host = how == advice::prefer_host;
  HEDDLE_GPU_TRY(
      MemAdvise, pointer, bytes,
      how == advice::read_mostly ? HEDDLE_GPU(MemAdviseSetReadMostly) : HEDDLE_GPU(MemAdviseUnsetReadMostly),
      location(device));
  HEDDLE_GPU_TRY(
      MemAdvise, pointer, bytes,
      prefers ? HEDDLE_GPU(MemAdviseSetPreferredLocation) : HEDDLE_GPU(MemAdviseUnsetPreferredLocation),
      location(on_host ? the_host : device));
  HEDDLE_GPU_TRY(MemAdvise, pointer, bytes,
                 on_host ? HEDDLE_GPU(MemAdviseSetAccessedBy) : HEDDLE_GPU(MemAdviseUnsetAccessedBy),
                 location(device));
  return 0;
}

}  // namespace

void add_memory(backend_table& table) {
  table.memory_size = entry<memory_size>;
  table.query_pointer = query_pointer;
  table.allocate = entry<allocate>;
  table.deallocate = entry<deallocate>;
  table.prefetch = entry<prefetch>;
  table.advise = entry<advise>;
}

}  // namespace heddle::detail::gpu
