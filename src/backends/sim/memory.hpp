// The simulated memory. The real pool carves it up, but each array sees its part at addresses of its own,
// which can be opened and closed alone, and which stay closed once the array is freed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "backends/sim/actor.hpp"
#include "backends/sim/shadow.hpp"
#include "backends/table.hpp"
#include "core/memory/transfers.hpp"
#include "heddle/error.hpp"
#include "heddle/memory.hpp"

namespace heddle::detail::sim {

/// New memory repeats this word. As a float or a double it is a NaN that arithmetic passes on unchanged, as
/// an index it is far out of bounds, and as a pointer it faults.
inline constexpr std::uint32_t poison = 0x7ffb'adad;

/// How a piece of work may use some bytes.
struct footprint {
  byte_range bytes{};
  bool writes = false;
  bool exact = false;  ///< Otherwise it may use only some of them, or none.
};

/// Work that the host hasn't waited for, on memory that the host can reach.
struct claim {
  footprint on;
  actor by;
};

/// A host access that may have raced with a claim. The work shows that, if it changes the bytes.
struct suspicion {
  std::byte* address;
  std::uint64_t ticket;
  std::vector<std::uintptr_t> stack;
};

/// One array's memory. `lock_memory` guards the fields from `freed_at` to `suspicions`.
struct allocation {
  allocation(int on, const block_description& what, byte_range reservation);
  allocation(const allocation&) = delete;
  allocation& operator=(const allocation&) = delete;
  ~allocation();

  bool holds(const std::byte* address) const { return address >= data && address < data + bytes; }
  bool freed() const { return freed_at != 0; }
  bool freed_before(std::uint64_t ticket) const { return freed() && freed_at < ticket; }

  const int device;
  const memory kind;
  const std::string name;
  const source_location where;
  /// The calls that made it, if `where` is in a library, as for an array that a container constructs.
  const std::vector<std::uintptr_t> made_by;
  const std::size_t element_size;
  const std::size_t bytes;
  const std::size_t file_offset;
  const byte_range reserved;  ///< Its pages, and one that is never opened on each side.
  std::byte* const data;

  std::uint64_t freed_at = 0;
  int openers = 0;
  bool mapped = false;
  bool restricted = false;
  bool poisoned = false;
  /// Something that checked views don't see may have written it.
  bool written_unseen = false;
  std::vector<claim> claims;
  std::vector<suspicion> suspicions;

  /// Only the work that is running uses these. They go when the array is freed and its work is done.
  std::weak_ptr<shadow_set> shadows;
  std::shared_ptr<shadow_set> kept_shadows;
};

using allocation_ptr = std::shared_ptr<allocation>;

/// Held only for bookkeeping, and never while the user's code runs, so the fault handler can take it.
std::unique_lock<std::recursive_mutex> lock_memory();

/// The allocation, live or lately freed, whose reserved addresses include this one, or null.
allocation_ptr find_allocation(const void* address);

/// Gives the pages the protection that the fields call for. Needs the lock.
void protect(allocation& target);

// The table's entries.
int memory_size(int device, std::size_t* free, std::size_t* total);
int query_pointer(const void* pointer, pointer_properties* properties);
int allocate(int device, memory kind, std::size_t bytes, void** pointer);
int deallocate(int device, memory kind, void* pointer, std::size_t bytes);
int assign_address(int device, const block_description* what, void** address);
int revoke_address(int device, void* address);

}  // namespace heddle::detail::sim
