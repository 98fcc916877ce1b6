// Sums into cells, which don't depend on the order of their terms. This needs the queue's lock.
#pragma once

#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

/// A vector of `cells` sums of the values at each offset, which is below that or `nowhere`. No cell gets more
/// than `most_terms`. Integers and bools give int64s, which wrap. Floats give float64s, and -0 where there
/// are none but zeros, which changes nothing that it is added to.
node_ptr sum_into_cells(const node_ptr& offsets, const node_ptr& values, index_t cells, index_t most_terms);

}  // namespace heddle::detail::fusion
