// What device code needs of NVIDIA's cards, under CUDA or HIP. vendor_amd.hpp has the same names.
#pragma once

#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/detail/failure.hpp"

#define HEDDLE_DETAIL_QUOTE(...) #__VA_ARGS__
#define HEDDLE_DETAIL_TEXT(...) HEDDLE_DETAIL_QUOTE(__VA_ARGS__)

/// The architectures that this file is being compiled for, such as "800,900".
#ifdef __CUDA_ARCH_LIST__
#define HEDDLE_DETAIL_GPU_ARCHITECTURES HEDDLE_DETAIL_TEXT(__CUDA_ARCH_LIST__)
#else
#define HEDDLE_DETAIL_GPU_ARCHITECTURES ""
#endif

namespace heddle::detail::gpu {

inline constexpr bool has_read_only_path = true;

/// Loads through the read-only path, which lets the assembler move the load above earlier stores. A launch
/// that may write what it reads has a grid two deep, and loads plainly. Each kernel states its depth to the
/// compiler, so the choice costs nothing.
template <class T>
__device__ HEDDLE_INLINE T load_read_only(const T* address) {
  using small = std::conditional_t<sizeof(T) == 1, unsigned char, unsigned short>;
  using large = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  using word = std::conditional_t<sizeof(T) <= 2, small, large>;
  if (gridDim.z != 1) return *address;
  return __builtin_bit_cast(T, __ldg(reinterpret_cast<const word*>(address)));
}

/// The same value, which the optimiser can't rewrite in terms of others. It costs no instruction.
__device__ HEDDLE_INLINE index_t opaque(index_t value) {
  asm("" : "+l"(value));
  return value;
}

/// Sets a flag in pinned memory. A host that sees it also sees all that this thread has written or seen.
__device__ HEDDLE_INLINE void signal_host(unsigned* flag) {
  asm volatile("st.release.sys.global.u32 [%0], 1;" : : "l"(flag) : "memory");
}

/// A kernel's body has no parameter for its context, and a GPU has no thread-local storage. So each warp
/// keeps a copy here.
__device__ HEDDLE_INLINE kernel_context* current_context() {
  __shared__ kernel_context of_warp[32];
  return &of_warp[threadIdx.x / 32];
}

/// All threads store the same value, since a branch that picked one would add 5% to a short kernel.
__device__ HEDDLE_INLINE void enter_kernel(const kernel_context& context) {
  *current_context() = context;
  __syncwarp();
}

[[noreturn]] __device__ HEDDLE_INLINE void end_thread() {
  asm volatile("exit;");
  __builtin_unreachable();
}

template <bool Greatest, class Integer>
__device__ HEDDLE_INLINE Integer atomic_extreme(Integer* at, Integer value) {
  return Greatest ? atomicMax(at, value) : atomicMin(at, value);
}

}  // namespace heddle::detail::gpu
