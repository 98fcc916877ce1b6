// A precompiled vector loop for each step that a program can have.
#pragma once

#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// Sets `count` results from operands that lie side by side. The results may replace an operand.
using vector_loop = void (*)(void* results, const void* a, const void* b, const void* c, index_t count);

vector_loop loop_for(tensors::op operation, tensors::dtype type);
vector_loop loop_for(tensors::dtype from, tensors::dtype to);

}  // namespace heddle::detail::fusion
