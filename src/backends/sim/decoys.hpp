// Host memory can't be closed to a kernel, so the kernel's pointers to it are swapped for invalid ones.
// Only following one is then a fault: merely holding one, as a GPU allows, is not.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/memory/transfers.hpp"

namespace heddle::detail::sim {

/// The decoys in one closure.
class decoys {
 public:
  /// The word to put in place of `word`, which is the same unless that points at the host's data.
  std::uintptr_t disguise(std::uintptr_t word);
  /// Puts back the real pointers wherever the kernel has stored decoys in `memory`.
  void unmask(const byte_range& memory) const;

 private:
  std::vector<std::uintptr_t> handed_out_;
};

/// The host address that `address` stands in for, or null.
const void* behind_decoy(const void* address);

}  // namespace heddle::detail::sim
