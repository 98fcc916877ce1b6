// Kernels' names as NVTX ranges. With no profiler attached, a range is a test of a pointer.
#include <nvtx3/nvToolsExt.h>

#include "backends/gpu/runtime.hpp"

namespace heddle::detail::gpu {

void add_ranges(backend_table& table) {
  table.range_begin = [](const char* name) { nvtxRangePushA(name); };
  table.range_end = [] { nvtxRangePop(); };
}

}  // namespace heddle::detail::gpu
