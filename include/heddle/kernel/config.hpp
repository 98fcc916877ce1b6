// The index type, and the macros that mark code for devices.
//
// This folder is the kernel library: all that a kernel can use, and the frames that run it. It includes no
// standard header, since the compilers of texts and tensors take these very files while a program runs. They
// define HEDDLE_DETAIL_RUN_TIME.
#pragma once

#ifdef __CUDACC_RTC__
#define HEDDLE_API
#else
#define HEDDLE_API __attribute__((visibility("default")))
#endif

/// Makes the compiler inline a function.
#define HEDDLE_INLINE inline __attribute__((always_inline))

// On NVIDIA's platform HIP's compiler is nvcc, and only the build's definition tells the two apart.
#if defined(__HIP__) || (defined(__CUDACC__) && defined(__HIP_PLATFORM_NVIDIA__))
#define HEDDLE_DETAIL_COMPILER hip
#define HEDDLE_DETAIL_HIP
#define HEDDLE_DETAIL_GPU_COMPILER
#ifndef HEDDLE_DETAIL_RUN_TIME
#include "heddle/kernel/gpu/hip_runtime.hpp"
#endif
#elif defined(__CUDACC__)
#define HEDDLE_DETAIL_COMPILER cuda
#define HEDDLE_DETAIL_GPU_COMPILER
#elif defined(SYCL_LANGUAGE_VERSION)
#define HEDDLE_DETAIL_COMPILER icpx
#define HEDDLE_DETAIL_SYCL
#else
#define HEDDLE_DETAIL_COMPILER host
#endif

// Defined where the compiler is a vendor's: the launch header of that name for it, and the header of what its
// kernels need.
#define HEDDLE_DETAIL_PATH(path) #path
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is part of a path
// clang-format off
#if defined(HEDDLE_DETAIL_GPU_COMPILER)
#define HEDDLE_DETAIL_NATIVE_HEADER(name) HEDDLE_DETAIL_PATH(heddle/launch/gpu/name.hpp)
#define HEDDLE_DETAIL_DEVICE_HEADER(name) HEDDLE_DETAIL_PATH(heddle/kernel/gpu/name.hpp)
#elif defined(HEDDLE_DETAIL_SYCL)
#define HEDDLE_DETAIL_NATIVE_HEADER(name) HEDDLE_DETAIL_PATH(heddle/launch/sycl/name.hpp)
#define HEDDLE_DETAIL_DEVICE_HEADER(name) HEDDLE_DETAIL_NATIVE_HEADER(name)
#endif
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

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

/// Goes before the declaration of a `HEDDLE_FUNCTION` that another file defines. Only SYCL needs it.
#ifdef __SYCL_DEVICE_ONLY__
#define HEDDLE_EXTERN extern __attribute__((sycl_device))
#else
#define HEDDLE_EXTERN extern
#endif

/// Declares a `constexpr` table, outside any class or function, that both kernels and the host can read.
#if defined(__CUDA_ARCH__) && !defined(__clang__)
#define HEDDLE_CONSTANT [[maybe_unused]] static __device__ constexpr
#else
#define HEDDLE_CONSTANT [[maybe_unused]] static constexpr
#endif

/// Goes before a `HEDDLE_FUNCTION` template. Other compilers check a call only on the side that makes it.
#if defined(__NVCC__) && !defined(HEDDLE_DETAIL_RUN_TIME)
#define HEDDLE_DETAIL_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define HEDDLE_DETAIL_EITHER_SIDE
#endif

/// Goes before a deduction guide that kernels use. Under HIP, older clangs take one for a host function.
#if defined(__HIP__) && __clang_major__ < 22
#define HEDDLE_DETAIL_GUIDE __host__ __device__
#else
#define HEDDLE_DETAIL_GUIDE
#endif

/// Asks for the loop that follows to be unrolled on a GPU. Host compilers decide for themselves.
#ifdef HEDDLE_DETAIL_GPU_PASS
#define HEDDLE_UNROLL _Pragma("unroll")
#define HEDDLE_DETAIL_ROLLED _Pragma("unroll 1")
#else
#define HEDDLE_UNROLL
#define HEDDLE_DETAIL_ROLLED
#endif

/// Goes before a short host loop of a constant length. g++ would unroll it first, and seldom finds the
/// vectors again. nvcc doesn't know the pragma, but passes it on.
#if defined(__clang__) || defined(HEDDLE_DETAIL_GPU_PASS)
#define HEDDLE_DETAIL_VECTORISE_WHOLE
#elif defined(__NVCC__)
#define HEDDLE_DETAIL_VECTORISE_WHOLE _Pragma("nv_diag_suppress 1675") _Pragma("GCC unroll 1")
#else
#define HEDDLE_DETAIL_VECTORISE_WHOLE _Pragma("GCC unroll 1")
#endif

// Where each product must be rounded by itself. g++ makes one instruction of `a * b - c` and `d * e + f` that
// stand side by side, as in a complex product, whatever -ffp-contract says: before 12.3 on x86-64, and in
// releases 12 to 15 at least for Armv8.3 and later.
#if defined(__GNUC__) && !defined(__clang__) && !defined(HEDDLE_DETAIL_GPU_PASS) && \
    (defined(HEDDLE_REPRODUCIBLE) || defined(HEDDLE_DETAIL_RUN_TIME)) &&            \
    ((__GNUC__ == 12 && __GNUC_MINOR__ < 3) || defined(__ARM_FEATURE_COMPLEX) || defined(__ARM_FEATURE_SVE))
#define HEDDLE_DETAIL_FUSES_NEIGHBOURS
#endif

/// Gives a class `+=`, `-=`, `*=` and `/=`, for all that its four operators take.
// NOLINTBEGIN(bugprone-macro-parentheses): `sign` is an operator, and `type` a type
#define HEDDLE_DETAIL_COMPOUND_ASSIGNMENT(type, sign)               \
  template <class Other>                                            \
  HEDDLE_FUNCTION constexpr type& operator sign## = (Other other) { \
    return *this = *this sign other;                                \
  }
#define HEDDLE_DETAIL_COMPOUND_ASSIGNMENTS(type) \
  HEDDLE_DETAIL_COMPOUND_ASSIGNMENT(type, +)     \
  HEDDLE_DETAIL_COMPOUND_ASSIGNMENT(type, -)     \
  HEDDLE_DETAIL_COMPOUND_ASSIGNMENT(type, *)     \
  HEDDLE_DETAIL_COMPOUND_ASSIGNMENT(type, /)
// NOLINTEND(bugprone-macro-parentheses)

// Code whose meaning depends on how a file is compiled sits in an inline namespace named after those
// settings. Otherwise the linker would keep one file's copy of a template and drop the other's.
#ifdef HEDDLE_CHECKED
#define HEDDLE_DETAIL_CHECKING checked
#else
#define HEDDLE_DETAIL_CHECKING unchecked
#endif
// A text is compiled for one device, and is told when that is `sim`.
#if defined(HEDDLE_CHECKED) && !defined(HEDDLE_DETAIL_GPU_PASS) && !defined(HEDDLE_DETAIL_RUN_TIME)
#define HEDDLE_DETAIL_TELLS_SIM
#endif
#if defined(HEDDLE_FAST_MATH) || defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) ||                         \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#ifdef HEDDLE_REPRODUCIBLE
#error "heddle: REPRODUCIBLE excludes FAST_MATH, -ffast-math and its parts. Remove one or the other"
#endif
#define HEDDLE_DETAIL_FAST_MATH
#define HEDDLE_DETAIL_ROUNDING fast
#elif defined(HEDDLE_REPRODUCIBLE)
#define HEDDLE_DETAIL_ROUNDING reproducible
#else
#define HEDDLE_DETAIL_ROUNDING contracted
#endif
#define HEDDLE_DETAIL_PASTE(a, b, c) a##_##b##_##c
#define HEDDLE_DETAIL_JOIN(a, b, c) HEDDLE_DETAIL_PASTE(a, b, c)
#define HEDDLE_DETAIL_BUILD \
  HEDDLE_DETAIL_JOIN(HEDDLE_DETAIL_COMPILER, HEDDLE_DETAIL_CHECKING, HEDDLE_DETAIL_ROUNDING)

namespace heddle {

// The standard's types of these names.
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long;
using size_t = decltype(sizeof(int));
static_assert(sizeof(int64_t) == 8, "heddle: it needs a 64-bit system");

/// The type of every index, extent and stride.
using index_t = int64_t;

/// The most dimensions that a box, array or view can have.
inline constexpr int max_rank = 6;
/// The most in a kernel from text, whose indices are `i`, `j`, `k` and `l`.
inline constexpr int max_text_rank = 4;

namespace detail {
inline namespace HEDDLE_DETAIL_CHECKING {
#ifdef HEDDLE_CHECKED
inline constexpr bool is_checked = true;
#else
inline constexpr bool is_checked = false;
#endif
}  // namespace HEDDLE_DETAIL_CHECKING
}  // namespace detail

}  // namespace heddle
