// The plug-in's entry point, and its devices.
#include "backends/gpu/runtime.hpp"

namespace heddle::detail::gpu {
namespace {

int device_count(int* count) {
  HEDDLE_GPU_TRY(GetDeviceCount, count);
  return 0;
}

int call_back(int (*call)(void*), void* argument) { return call(argument); }

}  // namespace

void add_devices(backend_table& table) {
  table.describe = describe;
  table.device_count = device_count;
  table.properties = properties;
  table.check_alive = check_alive;
  table.with_device = entry<call_back>;
}

}  // namespace heddle::detail::gpu

const heddle::detail::backend_table* heddle_backend_entry() {
  namespace gpu = heddle::detail::gpu;
  using heddle::detail::backend_table;
  static const backend_table table = [] {
    backend_table made{};
    made.version = heddle::detail::backend_version;
    gpu::add_devices(made);
    gpu::add_memory(made);
    gpu::add_streams(made);
    gpu::add_transfers(made);
    gpu::add_graphs(made);
    gpu::add_ranges(made);
    gpu::add_compiler(made);
    gpu::add_functions(made);
    return made;
  }();
  return &table;
}
