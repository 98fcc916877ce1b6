// Views that pick out or gather up axes.
#pragma once

#include "tensor/rules.hpp"

namespace heddle::detail::fusion {

/// `x[:, ..., :, entry]`, with the entry at an axis counted from the front.
tensor index_along(const tensor& x, int axis, const tensors::subscript& entry);

/// The axes below `rank` that aren't in a set, in order.
dims other_axes(unsigned set, int rank);

/// A matrix whose rows run over some axes, and whose columns run over the rest. It is a view if it can be.
tensor as_matrix(const tensor& x, const dims& row_axes, const dims& column_axes);

}  // namespace heddle::detail::fusion
