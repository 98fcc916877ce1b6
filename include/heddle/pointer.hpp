// Asking what a pointer points to, and who can use it.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string_view>

#include "heddle/config.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"
#include "heddle/memory.hpp"
#include "heddle/queue.hpp"

namespace heddle {

struct pointer_attributes {
  memory kind = memory::host;
  heddle::device device;         ///< The owner. `policy::none` for memory that no back end knows.
  void* host_alias = nullptr;    ///< The address to use on the host, or null where it has none.
  void* device_alias = nullptr;  ///< The address to use in the owner's kernels, or null.
};

/// Works on any address, also inside an allocation or from another library.
///
/// A CPU device recognises a vendor's own allocation only once something has loaded that back end.
HEDDLE_API pointer_attributes pointer_info(const void* pointer);

enum class accessible : std::uint8_t { yes, no, unknown };

/// Whether kernels on `from` can use `pointer`. Null is always accessible, and `policy::none` gives
/// `unknown`.
HEDDLE_API accessible accessibility(const device& from, const void* pointer);

/// Throws `errc::not_accessible`, calling the memory `name`, if `accessibility` says `no`.
HEDDLE_API void require_accessible(const queue& q, const void* pointer, std::string_view name = {},
                                   source_location where = source_location::current());

HEDDLE_API std::ostream& operator<<(std::ostream& out, const pointer_attributes& attributes);
HEDDLE_API std::ostream& operator<<(std::ostream& out, accessible answer);

}  // namespace heddle
