// The index type, and the macros that mark code for devices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#define HEDDLE_API __attribute__((visibility("default")))

/// Makes the compiler inline a function.
#define HEDDLE_INLINE inline __attribute__((always_inline))

// On NVIDIA's platform HIP's compiler is nvcc, and only the build's definition tells the two apart.
#if defined(__HIP__) || (defined(__CUDACC__) && defined(__HIP_PLATFORM_NVIDIA__))
#define HEDDLE_DETAIL_COMPILER hip
#define HEDDLE_DETAIL_HIP
#define HEDDLE_DETAIL_GPU_COMPILER
#include "heddle/launch/hip_runtime.hpp"
#elif defined(__CUDACC__)
#define HEDDLE_DETAIL_COMPILER cuda
#define HEDDLE_DETAIL_GPU_COMPILER
#elif defined(SYCL_LANGUAGE_VERSION)
#define HEDDLE_DETAIL_COMPILER icpx
#define HEDDLE_DETAIL_SYCL
#else
#define HEDDLE_DETAIL_COMPILER host
#endif

// Defined where the compiler is a vendor's: the launch header of that name for it, such as gpu_loop.hpp.
#define HEDDLE_DETAIL_PATH(path) #path
// clang-format off
#if defined(HEDDLE_DETAIL_GPU_COMPILER)
#define HEDDLE_DETAIL_NATIVE_HEADER(name) HEDDLE_DETAIL_PATH(heddle/launch/gpu_##name.hpp)
#elif defined(HEDDLE_DETAIL_SYCL)
#define HEDDLE_DETAIL_NATIVE_HEADER(name) HEDDLE_DETAIL_PATH(heddle/launch/sycl_##name.hpp)
#endif
// clang-format on

// The pass that compiles kernels for the vendor's device. Under SYCL, that device may be a CPU too.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define HEDDLE_DETAIL_GPU_PASS
#endif

/// Marks a function that both kernels and the host can call.
#ifdef HEDDLE_DETAIL_GPU_COMPILER
#define HEDDLE_FUNCTION __host__ __device__
#else
#define HEDDLE_FUNCTION
#endif

/// Asks for the loop that follows to be unrolled on a GPU. Host compilers decide for themselves.
#ifdef HEDDLE_DETAIL_GPU_PASS
#define HEDDLE_UNROLL _Pragma("unroll")
#else
#define HEDDLE_UNROLL
#endif

// Code whose meaning depends on how a file is compiled sits in an inline namespace named after those
// settings. Otherwise the linker would keep one file's copy of a template and drop the other's.
#ifdef HEDDLE_CHECKED
#define HEDDLE_DETAIL_CHECKING checked
#else
#define HEDDLE_DETAIL_CHECKING unchecked
#endif
#ifdef HEDDLE_REPRODUCIBLE
#define HEDDLE_DETAIL_ROUNDING reproducible
#else
#define HEDDLE_DETAIL_ROUNDING contracted
#endif
#define HEDDLE_DETAIL_PASTE(a, b, c) a##_##b##_##c
#define HEDDLE_DETAIL_JOIN(a, b, c) HEDDLE_DETAIL_PASTE(a, b, c)
#define HEDDLE_DETAIL_BUILD \
  HEDDLE_DETAIL_JOIN(HEDDLE_DETAIL_COMPILER, HEDDLE_DETAIL_CHECKING, HEDDLE_DETAIL_ROUNDING)

namespace heddle {

/// The type of every index, extent and stride.
using index_t = std::int64_t;

/// The most dimensions that a box, array or view can have.
inline constexpr int max_rank = 4;

namespace detail {
/// True, or else it doesn't compile.
template <class T>
constexpr bool is_same_on_every_device() {
  static_assert(!std::is_same_v<std::remove_cv_t<std::remove_all_extents_t<T>>, long double>,
                "heddle: long double has another size on a GPU. Use double, or op::exact_sum for a sum");
  return true;
}

inline namespace HEDDLE_DETAIL_CHECKING {
#ifdef HEDDLE_CHECKED
inline constexpr bool is_checked = true;
#else
inline constexpr bool is_checked = false;
#endif
}  // namespace HEDDLE_DETAIL_CHECKING
}  // namespace detail

}  // namespace heddle
