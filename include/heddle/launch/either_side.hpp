// Letting a function for both sides call one that exists on only one.
#pragma once

/// Goes before a `HEDDLE_FUNCTION` template. Other compilers check a call only on the side that makes it.
#ifdef __NVCC__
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
