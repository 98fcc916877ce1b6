// The offsets of the elements that tensors of indices and masks pick. Each call takes the lock.
#pragma once

#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

/// The indices counted from the front, times `stride`. Waits, and throws if one is out of bounds.
tensor offsets_of_indices(const tensor& indices, int axis, index_t extent, index_t stride);
/// The offsets, under these strides, of a mask's true elements in index order. Waits for their number.
tensor offsets_of_mask(const tensor& mask, const dims& strides);
/// True for each offset that comes again later in index order.
tensor superseded(const tensor& offsets);

tensor gather(const tensor& from, const tensor& offsets);

}  // namespace heddle::detail::fusion
