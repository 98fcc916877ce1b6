// The elements that tensors of indices and masks pick. All of this needs the queue's lock.
#pragma once

#include <span>
#include <vector>

#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

/// Indices along one axis, as int64s counted from the front.
struct pick {
  node_ptr indices;
  index_t extent;
  index_t stride;
  /// Kernels check them, and give `nowhere` for a bad one.
  bool may_be_bad;

  /// With the axis's first element in place of a bad one.
  node_ptr safe() const;
};

/// A CPU device throws at once for an index that is out of bounds. Any other doesn't wait to find out.
pick pick_indices(const node_ptr& indices, int axis, index_t extent, index_t stride);

/// The positions in index order of the elements that aren't zero. Waits for their number.
node_ptr positions_in_mask(const node_ptr& mask);
/// The elements of `from` at those positions, for a real type and the mask's own shape.
node_ptr select_by_mask(const node_ptr& from, const node_ptr& mask);

/// For each of these int64s, which are below `limit`, the position in index order of the last that equals it.
node_ptr last_equal(const node_ptr& keys, index_t limit);
/// For each number below `limit`, the position of the last key that equals it, or `nowhere`.
node_ptr last_with_each(const node_ptr& keys, index_t limit);

/// `x` times a number, plus `sum` unless that is null.
node_ptr add_multiple(const node_ptr& sum, const node_ptr& x, index_t times);
/// The same elements in index order.
node_ptr reshaped(const node_ptr& x, const dims& shape);
/// Each element's place in index order.
node_ptr places_in(const queue& q, const dims& shape);
/// Stored memory that holds one value.
node_ptr make_filled(const queue& q, dtype type, index_t count, const number& value);
/// Whether a queue's kernels run on the host as they are added, and needn't be the same as another device's.
bool runs_at_once(const queue& q);

}  // namespace heddle::detail::fusion
