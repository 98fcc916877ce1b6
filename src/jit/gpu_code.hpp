// Compiling and launching GPU code at run time, under CUDA and HIP.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "backends/table.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/device.hpp"
#include "heddle/tools.hpp"

namespace heddle::detail::jit {

struct gpu_image {
  std::string symbol;
  std::string code;
};

/// A kernel that is loaded on one device.
struct gpu_function {
  gpu_image image;
  const backend_table* table = nullptr;
  loaded_function loaded{};
};

/// Whose source it is.
struct origin {
  std::string_view subject = "generated code";
  source_location where{};
  /// It may use all that the vendor declares, such as textures. Leaving that out saves the compiler time.
  bool is_whole_cuda = false;
};

/// The `__global__` function `entry` of `source`, from the shipped kernels, the disk cache or the compiler.
/// The source is C++20, may include the kernel library, and is compiled without contraction. The result lasts
/// as long as the process, and a second call finds it at the cost of hashing the source. Throws
/// `errc::compile_failed`, with the compiler's log, or `errc::unsupported` if there is no compiler. A queue
/// may be capturing meanwhile.
const gpu_function& compile_for_gpu(const device& on, std::string_view source, std::string_view entry,
                                    const origin& from = {});

using detail::grid;

/// For a `native_task::launch`: returns the vendor's status.
inline int launch(const gpu_function& function, const grid& shape, void** arguments,
                  const native_context& context) {
  return function.table->launch_function(context.device, context.stream, function.loaded.handle, &shape,
                                         arguments);
}

tool_info describe_gpu_compiler(policy vendor);

// The last two need the vendor's plug-in and compiler, but no device and no driver. They are exported, so
// that a test with src/ on its include path can check that generated source compiles on a machine with no
// GPU.

/// Why nothing can be compiled for this vendor, or empty if it can.
HEDDLE_API std::string gpu_compiler_obstacle(policy vendor);

/// The first half of `compile_for_gpu`, for an architecture such as "sm_90" or "gfx90a".
HEDDLE_API gpu_image compile_image(policy vendor, std::string_view architecture, std::string_view source,
                                   std::string_view entry, const origin& from = {});

}  // namespace heddle::detail::jit
