// Compiling and launching GPU code at run time, under CUDA and HIP.
#pragma once

#include <cstddef>
#include <string_view>

#include "heddle/detail/task.hpp"
#include "heddle/device.hpp"

namespace heddle::detail::jit {

/// A kernel that is loaded on one device.
struct gpu_function;

/// The `extern "C" __global__` function `entry` of `source`, from the disk cache or the vendor's compiler.
/// The source is C++17 with no headers, and is compiled without contraction. The result lasts as long as the
/// process. Throws `errc::compile_failed`, with the compiler's log.
const gpu_function& compile_for_gpu(const device& on, std::string_view source, std::string_view entry);

struct grid {
  unsigned blocks[3];
  unsigned threads[3];
  std::size_t shared_bytes;
};

/// For a `native_task::launch`: returns the vendor's status.
int launch(const gpu_function& function, const grid& shape, void** arguments, const native_context& context);

}  // namespace heddle::detail::jit
