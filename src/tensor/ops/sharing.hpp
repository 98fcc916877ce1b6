// Checking a description of memory that comes from outside.
#pragma once

#include "tensor/rules.hpp"

namespace heddle::detail::fusion {

/// The same, with its strides filled in. Throws if no memory could have it.
layout checked(layout given);
bool is_aligned(const layout& elements);

}  // namespace heddle::detail::fusion
