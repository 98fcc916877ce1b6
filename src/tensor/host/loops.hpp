// A precompiled vector loop for each step that a program can have.
#pragma once

#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// Sets `count` results from operands that lie side by side. The results may replace an operand.
using vector_loop = void (*)(void* results, const void* a, const void* b, const void* c, index_t count);

vector_loop loop_for(tensors::op operation, tensors::dtype type);
vector_loop loop_for(tensors::dtype from, tensors::dtype to);

/// For `rows` rows of `width` values each, combines every run of `count` values into the row's own `count`
/// lanes. With no values, it folds each row's lanes pairwise, and leaves the results side by side at the
/// front.
using row_loop = void (*)(void* lanes, const void* values, index_t rows, index_t width, index_t count);

/// For `add`, `multiply`, `minimum` and `maximum`.
row_loop row_loop_for(tensors::op operation, tensors::dtype type);

}  // namespace heddle::detail::fusion
