// What device code needs of NVIDIA's cards, under CUDA or HIP. gpu/amd.hpp has the same names.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/failure.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle::detail::gpu {

inline constexpr bool has_read_only_path = true;

/// Whether a group of 32 threads can be a team, and `warp_barrier` its barrier.
inline constexpr bool has_warp_teams = true;
__device__ HEDDLE_INLINE void warp_barrier() { __syncwarp(); }

/// Loads through the read-only path, which lets the assembler move the load above earlier stores. A launch
/// that may write what it reads has a grid two deep, and loads plainly. Each kernel states its depth to the
/// compiler, so the choice costs nothing.
template <class T>
__device__ HEDDLE_INLINE T load_read_only(const T* address) {
  using small = detail::meta::conditional<sizeof(T) == 1, unsigned char, unsigned short>;
  using large = detail::meta::conditional<sizeof(T) == 4, unsigned, unsigned long long>;
  using word = detail::meta::conditional<sizeof(T) <= 2, small, large>;
  if (gridDim.z != 1) return *address;
  return __builtin_bit_cast(T, __ldg(reinterpret_cast<const word*>(address)));
}

__device__ HEDDLE_INLINE void assume_grid_depth(unsigned depth) { __builtin_assume(gridDim.z == depth); }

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
