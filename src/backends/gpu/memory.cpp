// Allocating, describing and moving a GPU's memory.
#include "heddle/memory.hpp"
#include "backends/gpu/runtime.hpp"
#include "heddle/copy.hpp"

namespace heddle::detail::gpu {
namespace {

int memory_size(std::size_t* free, std::size_t* total) {
  HEDDLE_GPU_TRY(MemGetInfo, free, total);
  return 0;
}

int allocate(memory kind, std::size_t bytes, void** pointer) {
  if (kind == memory::pinned) return allocate_pinned(bytes, pointer);
  if (kind == memory::unified) {
    HEDDLE_GPU_TRY(MallocManaged, pointer, bytes, HEDDLE_DETAIL_GPU(MemAttachGlobal));
  } else {
    HEDDLE_GPU_TRY(Malloc, pointer, bytes);
  }
  return 0;
}

int deallocate(memory kind, void* pointer, std::size_t /*bytes*/) {
  return kind == memory::pinned ? free_pinned(pointer) : take_status(HEDDLE_DETAIL_GPU(Free)(pointer));
}

int advise(const void* pointer, std::size_t bytes, advice how) {
  int device = 0;
  HEDDLE_GPU_TRY(GetDevice, &device);
  const bool prefers = how == advice::prefer_device || how == advice::prefer_host;
  const bool on_host = how == advice::prefer_host;
  const struct {
    advice_type what;
    int target;
  } steps[] = {
      {how == advice::read_mostly ? HEDDLE_DETAIL_GPU(MemAdviseSetReadMostly)
                                  : HEDDLE_DETAIL_GPU(MemAdviseUnsetReadMostly),
       device},
      {prefers ? HEDDLE_DETAIL_GPU(MemAdviseSetPreferredLocation)
               : HEDDLE_DETAIL_GPU(MemAdviseUnsetPreferredLocation),
       on_host ? the_host : device},
      {on_host ? HEDDLE_DETAIL_GPU(MemAdviseSetAccessedBy) : HEDDLE_DETAIL_GPU(MemAdviseUnsetAccessedBy),
       device}};
  for (const auto& [what, target] : steps) {
    if (const int status = give_advice(pointer, bytes, what, target); status != 0) return status;
  }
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
