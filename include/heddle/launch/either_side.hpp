// Letting a function for both sides call one that exists on only one.
#pragma once

/// Goes before a `HEDDLE_FUNCTION` template. Other compilers check a call only on the side that makes it.
#ifdef __NVCC__
#define HEDDLE_DETAIL_EITHER_SIDE _Pragma("nv_exec_check_disable")
#else
#define HEDDLE_DETAIL_EITHER_SIDE
#endif
