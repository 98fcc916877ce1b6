// Inspecting elements whose type is known only at run time.
#pragma once

#include "heddle/detail/inspection.hpp"
#include "heddle/kernel/element_types.hpp"

namespace heddle::detail {

/// As `inspection::add`, but the type says where a NaN can be. Elements with no type are plain bytes.
void add_typed(const inspection& watch, const region& elements, tensors::dtype type, bool writes,
               const index_t* lower = nullptr);
void add_typed_result(const inspection& watch, const region& value, tensors::dtype type);

}  // namespace heddle::detail
