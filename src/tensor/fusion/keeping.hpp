// Which of the nodes that a kernel computes on its way are worth keeping.
#pragma once

#include <vector>

#include "tensor/fusion/lowering.hpp"

namespace heddle::detail::fusion {

/// A node that the kernel computes, and that something outside it refers to.
struct wanted_node {
  const lowering::visit* found;
  /// A step that the kernel doesn't compute reads it. Otherwise only a tensor refers to it, and may never be
  /// used.
  bool has_reader;
  /// The kernel uses it only as the terms of a fold.
  bool is_only_folded;
};

/// The later steps first. Those of `roots` are left out.
std::vector<wanted_node> wanted_in(const lowering& kernel, std::span<const node* const> roots);

enum class keeping : std::uint8_t {
  no,
  if_free,  ///< If the kernel can store it as well.
  always,   ///< Even in a kernel of its own, since it has been computed before.
};

/// Call it before a kernel runs. It remembers the nodes that an earlier one would have done better to keep.
void note_regrets(const lowering& kernel);

/// `is_split` says that the kernel ends in the middle of a longer computation.
keeping how_to_keep(const wanted_node& wanted, const lowering& kernel, bool is_split);

}  // namespace heddle::detail::fusion
