// Choosing a kernel's positions.
#pragma once

#include "tensor/fusion/node.hpp"
#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// The positions of a kernel, and the axes along which it may fold.
struct domain {
  domain(const dims& positions, unsigned folded);
  /// For a kernel that gives `value` the shape `shape`: that of a fold which can share the kernel, if there
  /// is one. `is_own` says that the result gets memory of its own.
  static domain around(const node& value, const dims& shape, bool is_own);

  /// Whether a node of this shape has an element for each position, or else for each row.
  bool has_elements_of(const dims& other) const;
  bool has_rows_of(const dims& other) const;
  /// Each chunk of a fold has a result of its own, which another kernel must combine.
  bool leaves_chunks() const { return order.chunks > 1 && !order.combines_chunks(); }

  dims shape;
  index_t size;
  unsigned axes;
  reduction_order order{};
};

}  // namespace heddle::detail::fusion
