// Finding the memory that a piece of work is given.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "backends/sim/decoys.hpp"
#include "backends/sim/memory.hpp"
#include "backends/table.hpp"
#include "heddle/detail/task.hpp"

namespace heddle::detail::sim {

struct use {
  allocation_ptr target;
  footprint on;
  bool watched = false;                 ///< The tracker sees its accesses.
  std::shared_ptr<shadow_set> shadows;  ///< Kept for this work, though the array may be freed meanwhile.
};

/// The views and pointers in a kernel's closure. Pointers to the host's data are replaced by decoys.
std::vector<use> inspect_closure(std::span<std::byte> closure, decoys& swapped);

/// The bytes that one side of a transfer spans.
footprint footprint_of(const transfer& what, const strided& side, bool writes);

void add_declared(std::span<const memory_use> declared, std::vector<use>& uses);

}  // namespace heddle::detail::sim
