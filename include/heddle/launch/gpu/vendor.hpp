// The spellings that differ between GPU vendors. The launch headers and the plug-in share them.
#pragma once

#include "heddle/config.hpp"

/// The vendor's name for a runtime function, type or constant: `HEDDLE_DETAIL_GPU(Malloc)`.
#ifdef HEDDLE_DETAIL_HIP
#define HEDDLE_DETAIL_GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define HEDDLE_DETAIL_GPU(name) cuda##name
#endif

// The cards are a separate question, since HIP also runs on NVIDIA's.
#ifdef __HIP__
// The compiler has no such list, so heddle_kernels defines it.
#ifndef HEDDLE_DETAIL_GPU_ARCHITECTURES
#define HEDDLE_DETAIL_GPU_ARCHITECTURES "other cards"
#endif
#else
#define HEDDLE_DETAIL_QUOTE(...) #__VA_ARGS__
#define HEDDLE_DETAIL_TEXT(...) HEDDLE_DETAIL_QUOTE(__VA_ARGS__)

/// The architectures that this file is being compiled for, such as "800,900".
#ifdef __CUDA_ARCH_LIST__
#define HEDDLE_DETAIL_GPU_ARCHITECTURES HEDDLE_DETAIL_TEXT(__CUDA_ARCH_LIST__)
#else
#define HEDDLE_DETAIL_GPU_ARCHITECTURES ""
#endif
#endif

namespace heddle::detail::gpu {

/// Takes a failed call's status off the runtime's record, so that no later call finds it there.
inline int take_status(HEDDLE_DETAIL_GPU(Error_t) status) {
  if (status != HEDDLE_DETAIL_GPU(Success)) static_cast<void>(HEDDLE_DETAIL_GPU(GetLastError)());
  return static_cast<int>(status);
}

}  // namespace heddle::detail::gpu
