// Showing tensors to HEDDLE_DIGEST and HEDDLE_TRAP_NAN.
#pragma once

#include "heddle/detail/inspection.hpp"
#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

/// Adds a stored node as one that is written.
void add_output(const inspection& watch, const node& stored);
/// Adds the stored nodes that a value comes from.
void add_inputs(const inspection& watch, const node& value);

}  // namespace heddle::detail::fusion
