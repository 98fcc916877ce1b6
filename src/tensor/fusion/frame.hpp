// Which of a node's elements each position of a kernel needs.
#pragma once

#include <array>

#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

/// A number that depends on a position: `start`, plus its index along each of the kernel's axes times a step.
struct affine {
  void add(const affine& other, index_t times);
  friend bool operator==(const affine&, const affine&) = default;

  index_t start = 0;
  std::array<index_t, tensors::max_rank> steps{};
};

/// A node's index along each of its axes. Counted from the last, they serve all the nodes that broadcast to
/// it.
class frame {
 public:
  /// For a node of one element.
  frame() = default;
  /// The axes of `shape` follow those of the kernel's that aren't in `skipped`, leaving out all of length
  /// one.
  frame(const dims& shape, const dims& kernel, unsigned skipped);

  /// Where the needed element lies, for a node of this shape and these strides.
  affine offset(const dims& shape, const dims& strides) const;
  /// Whether the element differs along any of the kernel's `axes`.
  bool varies_along(const dims& shape, unsigned axes) const;

  /// Whether they need the same element of a node of this shape.
  bool agrees_with(const frame& other, const dims& shape) const;

  /// The frame of a waiting view's input.
  frame under_view(const node& view) const;
  /// The frame of a fold's input, whose folded axes follow the kernel's `axes`.
  frame under_fold(const node& fold, const dims& kernel, unsigned axes) const;
  /// The frame of one of the terms of each of a fold's results.
  frame at_term(const node& fold, index_t term) const;

  friend bool operator==(const frame&, const frame&) = default;

  /// If it isn't negative, this step gives the element's place in the node's index order, and no index is
  /// used.
  int through = -1;
  /// Some of the node's elements may not be needed.
  bool is_partial = false;

 private:
  affine& along(const dims& shape, int axis) { return indices_[shape.size() - 1 - axis]; }
  const affine& along(const dims& shape, int axis) const { return indices_[shape.size() - 1 - axis]; }

  std::array<affine, tensors::max_rank> indices_{};
};

/// The extents, other than ones, of the axes that are in a set, or of those that aren't.
dims long_axes(const dims& shape, unsigned axes, bool are_in);

/// Whether `under_view` can follow it. Its input is waiting, and so has no strides to merge axes with.
bool can_be_fused(const node& view);

}  // namespace heddle::detail::fusion
