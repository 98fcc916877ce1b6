// Tensors: run-time shapes and types, with element-wise steps fused into one kernel.
#pragma once

#include "heddle/tensor/accumulate.hpp"
#include "heddle/tensor/arrays.hpp"
#include "heddle/tensor/compute.hpp"
#include "heddle/tensor/patterns.hpp"
#include "heddle/tensor/rearrange.hpp"
#include "heddle/tensor/search.hpp"
#include "heddle/tensor/tensor.hpp"
#include "heddle/tensor/types.hpp"

namespace heddle {
using tensors::dtype;
using tensors::tensor;
}  // namespace heddle
