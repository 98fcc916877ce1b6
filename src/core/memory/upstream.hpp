// Where a pool's slabs come from: the system for host memory, and the back end for the rest.
#pragma once

#include <cstddef>
#include <string_view>

#include "core/device/device_state.hpp"
#include "heddle/error.hpp"
#include "heddle/memory.hpp"

namespace heddle::detail {

/// Null if there is no room. Other failures throw.
std::byte* upstream_allocate(device_state& device, memory kind, std::size_t bytes, source_location where);
void upstream_deallocate(device_state& device, memory kind, std::byte* address, std::size_t bytes) noexcept;

/// The error for a request that found no room, with the size that is free.
error out_of_memory(device_state& device, memory kind, std::size_t bytes, std::string_view name,
                    source_location where);

}  // namespace heddle::detail
