// Choosing between the host's launcher and the one for the vendor that this file is compiled for.
#pragma once

#include "heddle/config.hpp"
#include "heddle/device.hpp"

/// Runs the statement and returns, if `q` belongs to the vendor that this file is compiled for. What follows
/// is the host's path, which reports a vendor's queue as an error. nvcc-checked's copy of a file's functions
/// for other files needs none of its kernels.
#if defined(HEDDLE_DETAIL_NATIVE_HEADER) && !defined(HEDDLE_DETAIL_FUNCTIONS_ONLY)
#define HEDDLE_DETAIL_IF_NATIVE(q, ...) \
  if ((q).policy() == ::heddle::detail::native_policy) return __VA_ARGS__
#else
#define HEDDLE_DETAIL_IF_NATIVE(q, ...) static_cast<void>(0)
#endif
