// Whether to compute a node again or to store it. Costs are in simple steps for one element, and never change
// a result.
#pragma once

#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

struct prices {
  explicit prices(const queue& q);

  double memory;  ///< Of reading or writing an element.
  double launch;
};

/// What it takes to compute one of a waiting node's elements.
struct cost {
  explicit cost(const node& x);

  /// With its reads, which is what a later kernel would pay.
  double again(const prices& of) const { return work + of.memory * reads; }

  int steps = 0;
  double work = 0;
  /// From arrays too large to stay in a cache.
  double reads = 0;
  /// A kernel has done some of this before.
  bool repeats = false;
  /// It alone keeps an array of its own size alive.
  bool holds_orphan = false;
  bool folds = false;

 private:
  void add(const node& x, double times, double size, std::uint64_t mark);
};

/// The order of a fold, which depends on its input's shape and the axes alone. That of a lone row is
/// `heddle::reduce`'s.
reduction_order order_for(const dims& shape, unsigned axes);

}  // namespace heddle::detail::fusion
