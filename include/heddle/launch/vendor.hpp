// The spellings that differ between GPU vendors. The launch headers and the plug-in share them.
#pragma once

#include <cuda_runtime.h>

/// The vendor's name for a runtime function, type or constant: `HEDDLE_GPU(Malloc)`.
#define HEDDLE_GPU(name) cuda##name

#define HEDDLE_DETAIL_QUOTE(...) #__VA_ARGS__
#define HEDDLE_DETAIL_TEXT(...) HEDDLE_DETAIL_QUOTE(__VA_ARGS__)

/// The architectures that this file is being compiled for, such as "800,900".
#ifdef __CUDA_ARCH_LIST__
#define HEDDLE_GPU_ARCHITECTURES HEDDLE_DETAIL_TEXT(__CUDA_ARCH_LIST__)
#else
#define HEDDLE_GPU_ARCHITECTURES ""
#endif

/// Lets a kernel take a parameter's address without copying it.
#define HEDDLE_GPU_IN_PLACE __grid_constant__

namespace heddle::detail::gpu {

/// The word held by the thread `distance` further on, within groups of 32 threads on every vendor's hardware.
__device__ inline unsigned shuffle_word_down(unsigned word, unsigned distance) {
  return __shfl_down_sync(0xffffffffU, word, distance);
}

/// Takes a failed call's status off the runtime's record, so that no later call finds it there.
inline int take_status(HEDDLE_GPU(Error_t) status) {
  if (status != HEDDLE_GPU(Success)) static_cast<void>(HEDDLE_GPU(GetLastError)());
  return static_cast<int>(status);
}

}  // namespace heddle::detail::gpu
