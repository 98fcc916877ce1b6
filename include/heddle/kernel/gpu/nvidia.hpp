// What device code needs of NVIDIA's cards, under CUDA or HIP. gpu/amd.hpp has the same names.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/failure.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle::detail::gpu {

inline constexpr bool has_read_only_path = true;

/// Whether a warp, or a part of one, can be a team.
inline constexpr bool has_warp_teams = true;

/// The calling thread's group, where a warp is cut into groups of `threads`.
__device__ HEDDLE_INLINE unsigned group_mask(unsigned threads) {
  return threads == 32 ? ~0U : ~(~0U << threads) << (threadIdx.x & (32 - threads));
}

/// It serves a group too, and is quicker than one with a mask. Groups that take different paths meet at
/// different barriers, which the card allows, and none waits for a thread that has ended.
__device__ HEDDLE_INLINE void warp_barrier() { __syncwarp(); }

/// The same address, spelt as an offset from a constant, which costs no instruction. The compiler then knows
/// that no store changes what is there: it loads through the read-only path, and moves the load above stores
/// and out of loops. `__ldg` takes that path too, but is never hoisted and stops a loop from being unrolled.
/// `__restrict__` is lost in a kernel that has a check, and leaks into the plain launch.
///
/// A launch that may write what it reads has a grid two deep, and loads plainly. Each kernel states its depth
/// to the compiler, so that choice costs nothing either.
template <class T>
__device__ HEDDLE_INLINE const T* read_only(const T* address) {
#ifdef HEDDLE_PLAIN_LOADS
  return address;
#else
  // It holds an address, so the compiler can't fold a load into its bytes. It is larger than any one load.
  struct alignas(16) anchor {
    const void* text;
    const void* rest[7];
  };
  static const anchor origin{"", {}};
  if (gridDim.z != 1) return address;
  const uint64_t offset = reinterpret_cast<uint64_t>(address) - __cvta_generic_to_global(&origin);
  return reinterpret_cast<const T*>(reinterpret_cast<const char*>(&origin) + offset);
#endif
}

/// Nothing defines it. nvcc-checked sees the call, and compiles the file again with that macro.
extern "C" __device__ void heddle_as_const_in_a_kernel_needs_HEDDLE_PLAIN_LOADS();  // NOLINT(*-naming)

/// For a read-only view that a kernel makes of what it can write, which no launch can foresee.
__device__ HEDDLE_INLINE void require_plain_loads() {
#if !defined(HEDDLE_PLAIN_LOADS) && !defined(HEDDLE_DETAIL_RUN_TIME)
  heddle_as_const_in_a_kernel_needs_HEDDLE_PLAIN_LOADS();
#endif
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
