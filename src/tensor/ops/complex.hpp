// Element-wise operations on complex numbers.
#pragma once

#include <span>

#include "tensor/ops/elementwise.hpp"

namespace heddle::detail::fusion {

// These need the queue's lock.

/// `combine`, for terms that promote to a complex `type`.
node_ptr combine_complex(const queue& q, op which, std::span<const term> terms, dtype type);

/// `as_type`, but a complex number is true if either part is, and is refused any other real type.
node_ptr converted(const node_ptr& x, dtype type);

/// The complex tensor with these parts, which are of one float type and one queue. It takes the lock.
tensor from_parts(const tensor& re, const tensor& im);

}  // namespace heddle::detail::fusion
