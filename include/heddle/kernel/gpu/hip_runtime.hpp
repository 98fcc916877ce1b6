// HIP's runtime. nvcc includes CUDA's unasked, but under HIP even `__device__` comes from this header.
#pragma once

#include <hip/hip_runtime.h>
