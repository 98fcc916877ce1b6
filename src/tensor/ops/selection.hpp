// The elements that a subscript names, by NumPy's rules.
#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "tensor/fusion/node.hpp"
#include "tensor/ops/picking.hpp"

namespace heddle::detail::fusion {

/// A view, and offsets from each of its elements if tensors pick them. It holds the queue's lock.
class selection {
 public:
  selection(const tensor& x, std::span<const tensors::subscript> at);

  bool is_view() const { return picks_.empty(); }
  node_ptr view() const { return make_view(source_, first_, kept_.shape, kept_.strides); }

  // The rest are for one that isn't a view.

  const dims& shape() const { return whole_.shape; }
  /// Of each element from the source's first. A bad index gives that of its axis's first element.
  node_ptr offsets() const;
  /// From the source's element that is first in memory, or `nowhere` for all of them if any index is bad.
  node_ptr offsets_to_write() const;

  const std::vector<pick>& picks() const { return picks_; }
  /// The picks broadcast to this.
  const dims& picked_shape() const { return picked_shape_; }
  bool may_repeat() const { return may_repeat_ && count_of(picked_shape_) > 1; }
  /// Whether a value, which broadcasts to the shape, may differ from one pick to another.
  bool varies_with_picks(const node& value) const;
  /// True for each pick that a later one repeats. It broadcasts to the shape.
  node_ptr superseded() const;

 private:
  void apply(tensors::new_axis entry);
  void apply(tensors::ellipsis entry);
  void apply(index_t at);
  void apply(const tensors::slice& part);
  void apply(const tensor& given);
  /// Gives something of the picked shape an axis for each of the view's that comes after.
  node_ptr in_place(const node_ptr& picked) const;

  std::unique_lock<pausable_mutex> held_;
  node_ptr source_;
  dims strides_;
  int axis_ = 0;
  int unnamed_ = 0;
  index_t first_ = 0;
  view_axes kept_;
  std::vector<pick> picks_;
  dims picked_shape_;
  int picked_at_ = 0;
  bool may_repeat_ = false;
  /// The view's axes, with the picked ones among them.
  view_axes whole_;
};

/// A value on the target's queue for elements of this shape, without leading axes of length one that they
/// lack.
node_ptr fitted(const tensor& target, const dims& shape, const operand& value);

/// An operand that is on a queue. Make it before taking the lock, since a copy takes the other queue's.
class local_operand {
 public:
  local_operand(const queue& q, const operand& value) : given_{value} {
    const tensor* whole = handles::tensor_in(value);
    if (whole != nullptr && whole->queue() != q) copy_ = on_queue(q, *whole);
  }

  operand get() const { return copy_.valid() ? operand{copy_} : given_; }

 private:
  operand given_;
  tensor copy_;
};

/// `target[offsets] = value`, for a stored target, and offsets from its element that is first in memory.
void scatter_into(const node_ptr& target, const node_ptr& offsets, const node_ptr& value, scattering how);

}  // namespace heddle::detail::fusion
