// What device code needs of AMD's cards. gpu/nvidia.hpp has the same names, and says what each is for.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/failure.hpp"

namespace heddle::detail::gpu {

inline constexpr bool has_read_only_path = false;

/// A wavefront of 64 would hold two teams, which may take different paths.
inline constexpr bool has_warp_teams = false;
__device__ HEDDLE_INLINE void warp_barrier() {}

__device__ HEDDLE_INLINE void assume_grid_depth(unsigned /*depth*/) {}

template <class T>
__device__ HEDDLE_INLINE const T* read_only(const T* address) {
  return address;
}

/// Only NVIDIA's compiler is known to gain from hiding it.
__device__ HEDDLE_INLINE index_t opaque(index_t value) { return value; }

__device__ HEDDLE_INLINE void signal_host(unsigned* flag) {
  __hip_atomic_store(flag, 1U, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
}

/// A copy, because taking a parameter's address would put it in each thread's private memory.
__device__ HEDDLE_INLINE kernel_context* current_context() {
  __shared__ kernel_context context;
  return &context;
}

__device__ HEDDLE_INLINE void enter_kernel(const kernel_context& context) { *current_context() = context; }

/// Ends the whole wavefront. Barriers don't wait for one that has ended.
[[noreturn]] __device__ HEDDLE_INLINE void end_thread() {
  __builtin_amdgcn_endpgm();
  __builtin_unreachable();
}

/// HIP 5 has no atomicMax or atomicMin for signed 64-bit integers.
template <bool Greatest, class Integer>
__device__ HEDDLE_INLINE Integer atomic_extreme(Integer* at, Integer value) {
  return Greatest ? __hip_atomic_fetch_max(at, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)
                  : __hip_atomic_fetch_min(at, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

}  // namespace heddle::detail::gpu
