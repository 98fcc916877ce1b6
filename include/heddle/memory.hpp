// Kinds of memory, and the pools behind them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory_resource>
#include <string_view>

#include "heddle/config.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"

namespace heddle {

/// On a CPU device, all four are ordinary host memory.
///
/// Where the host can't touch unified memory while a kernel runs, as under WSL2, `unified` is served from
/// pinned memory.
enum class memory : std::uint8_t {
  host,     ///< Ordinary host memory.
  pinned,   ///< Host memory that kernels can reach, and that copies at full speed.
  device,   ///< The device's own memory, closed to the host.
  unified,  ///< Moves to whichever side uses it.
};

/// The state of one device's pool for one kind of memory. Sizes are in bytes.
///
/// An array takes its size rounded up to 256 bytes, from slabs that are multiples of 2 MiB. A pool that runs
/// out of memory trims its cache and tries again before it throws.
struct pool_statistics {
  std::size_t in_use = 0;
  std::size_t peak = 0;            ///< The most that has been in use.
  std::size_t cached = 0;          ///< Held for reuse.
  std::size_t upstream_calls = 0;  ///< Allocations asked of the system or the vendor.
};

HEDDLE_API pool_statistics statistics(const device& of, memory kind = memory::device,
                                      source_location where = source_location::current());

/// Gives cached memory back to the system or the vendor, once queued work has finished with it.
HEDDLE_API void trim(const device& of, source_location where = source_location::current());
HEDDLE_API void trim(const device& of, memory kind, source_location where = source_location::current());

/// The pool as a resource for `std::pmr` containers, valid for the life of the process. `kind` must be one
/// that the host can reach.
HEDDLE_API std::pmr::memory_resource* memory_resource(const device& of, memory kind,
                                                      source_location where = source_location::current());

HEDDLE_API std::string_view to_string(memory kind);
HEDDLE_API std::ostream& operator<<(std::ostream& out, memory kind);

}  // namespace heddle
