// The quickest way that a vendor has of launching one kernel again and again.
#pragma once

#include <cstddef>

#include "heddle/launch/gpu/vendor.hpp"

namespace heddle::detail::gpu {
inline namespace HEDDLE_DETAIL_BUILD {

#ifdef HEDDLE_DETAIL_HIP

struct kernel_handle {
  static int launch(const void* kernel, int /*device*/, dim3 blocks, dim3 threads, void** arguments,
                    std::size_t shared_bytes, void* stream) {
    return take_status(
        hipLaunchKernel(kernel, blocks, threads, arguments, shared_bytes, static_cast<hipStream_t>(stream)));
  }
};

#else

/// The runtime looks a kernel up at every launch, which costs as much as all that Heddle does. So after the
/// first launch on a device, the kernel goes straight to the driver.
class kernel_handle {
 public:
  /// With `device` current. Returns the runtime's status. A copy for each kernel would be slow to compile.
  __attribute__((noinline)) int launch(const void* kernel, int device, dim3 blocks, dim3 threads,
                                       void** arguments, std::size_t shared_bytes, void* stream) {
    cudaFunction_t* slot = device < most_devices ? &functions_[device] : nullptr;
    cudaFunction_t function = slot != nullptr ? __atomic_load_n(slot, __ATOMIC_ACQUIRE) : nullptr;
    if (function != nullptr &&
        driver_launch()(function, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
                        static_cast<unsigned>(shared_bytes), stream, arguments, nullptr) == 0) {
      return 0;
    }
    // The runtime also sets up a thread that is new to the device, and gives a failure its usual name.
    const int status = take_status(cudaLaunchKernel(kernel, blocks, threads, arguments, shared_bytes,
                                                    static_cast<cudaStream_t>(stream)));
    if (status == 0 && slot != nullptr && driver_launch() != nullptr &&
        take_status(cudaGetFuncBySymbol(&function, kernel)) == 0) {
      __atomic_store_n(slot, function, __ATOMIC_RELEASE);
    }
    return status;
  }

 private:
  static constexpr int most_devices = 16;
  using launch_function = int (*)(cudaFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                                  unsigned, void*, void**, void**);

  static launch_function driver_launch() {
    static const auto found = [] {
      void* address = nullptr;
      take_status(
          cudaGetDriverEntryPointByVersion("cuLaunchKernel", &address, 12000, cudaEnableLegacyStream));
      return reinterpret_cast<launch_function>(address);
    }();
    return found;
  }

  cudaFunction_t functions_[most_devices]{};
};

#endif

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail::gpu
