// What kernels that write to a tensor share with those that fill a new one.
#pragma once

#include <string>

#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

/// What a profile calls the kernel that ends in this step.
std::string name_for(const node& value);

/// The packed elements that `value` is, or is a plain copy of. Otherwise null.
const node* packed_source(const node& value);
/// Between packed nodes of one type and size, which don't overlap.
void copy_whole(const node& from, const node& to);

}  // namespace heddle::detail::fusion
