// Element-wise operations on complex numbers.
#pragma once

#include <span>

#include "tensor/ops/elementwise.hpp"

namespace heddle::detail::fusion {

/// `combine`, for terms that promote to a complex `type`. It needs the queue's lock.
node_ptr combine_complex(const queue& q, op which, std::span<const term> terms, dtype type);

/// The complex tensor with these parts, which are of one float type and one queue. It takes the lock.
tensor from_parts(const tensor& re, const tensor& im);

}  // namespace heddle::detail::fusion
