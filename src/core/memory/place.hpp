// Whose memory an address is in, and who can reach it.
#pragma once

#include <string>
#include <string_view>

#include "core/device/device_state.hpp"
#include "core/memory/block.hpp"
#include "heddle/memory.hpp"

namespace heddle::detail {

struct place {
  memory kind = memory::host;
  device_state* owner = nullptr;  ///< Null for memory that no back end knows.
  block* held = nullptr;          ///< Null unless the memory is Heddle's.
  void* host_alias = nullptr;
  void* device_alias = nullptr;

  /// Host memory with no special standing at `device`'s back end, which can only copy it slowly.
  bool is_ordinary_for(const device_state& device) const {
    return host_alias != nullptr && (kind == memory::host || owner->policy != device.policy);
  }
  bool reachable_from(const device_state& device) const;

  /// `given`, or else the name of the array that holds the memory.
  std::string name(std::string_view given) const;
};

/// Asks the pools, then `first`'s back end if there is one, and then the others that are loaded.
place locate(const void* pointer, const device_state* first);

/// Throws unless kernels on `device` can reach the memory. `action` is a verb, such as "read".
void require_reachable(const place& found, const device_state& device, std::string_view name,
                       const attempt& what);

}  // namespace heddle::detail
