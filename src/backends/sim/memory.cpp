#include "backends/sim/memory.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <utility>

#include "backends/sim/claims.hpp"
#include "backends/sim/faults.hpp"
#include "backends/sim/report.hpp"
#include "backends/sim/settings.hpp"
#include "backends/sim/status.hpp"
#include "core/base/sites.hpp"
#include "os/faults.hpp"
#include "os/memory.hpp"
#include "os/pages.hpp"

namespace heddle::detail::sim {
namespace {

// A live array takes two of the 65,530 mappings that Linux allows by default, and a freed one at most one.
constexpr std::size_t most_live = 24'000;
constexpr std::size_t most_freed = 12'000;
constexpr std::size_t most_freed_bytes = std::size_t{1} << 40U;

struct address_space {
  std::recursive_mutex mutex;
  std::map<const std::byte*, allocation_ptr> by_address;
  std::deque<allocation_ptr> freed;
  std::size_t freed_bytes = 0;
  std::array<std::size_t, most_devices> in_use{};
  /// A slab's position is its offset in the file. Offsets are never reused, and none is zero.
  std::size_t file_size = os::page_size();
};

address_space& space() {
  static auto* const all = new address_space;
  return *all;
}

const os::memory_file& file() {
  static const os::memory_file backing;
  return backing;
}

bool counts_against_device(memory kind) { return kind == memory::device || kind == memory::unified; }

byte_range pages_of(const allocation& target) {
  return {target.reserved.begin + os::page_size(), target.reserved.end - os::page_size()};
}

void require(bool granted) {
  if (granted) return;
  die(error{errc::out_of_memory, "the system refused sim another memory mapping",
            "Keep fewer arrays alive, or raise vm.max_map_count."});
}

void restrict_to(const byte_range& bytes, os::protection allowed) {
  require(os::protect(bytes.begin, bytes.size(), allowed));
}

/// Closes the pages from the first claimed byte to the last: to writes if the work reads, and else to all.
void close_claimed(allocation& target) {
  for (const bool writes : {false, true}) {
    byte_range hull{target.reserved.end, target.reserved.begin};
    for (const claim& each : target.claims) {
      if (each.on.writes != writes) continue;
      hull = {std::min(hull.begin, each.on.bytes.begin), std::max(hull.end, each.on.bytes.end)};
    }
    if (hull.begin >= hull.end) continue;
    restrict_to(hull, writes ? os::protection::closed : os::protection::read_only);
    target.restricted = true;
  }
}

void forget_old_arrays(address_space& all) {
  while (all.freed.size() > most_freed || all.freed_bytes > most_freed_bytes) {
    all.freed_bytes -= all.freed.front()->bytes;
    all.by_address.erase(all.freed.front()->reserved.begin);
    all.freed.pop_front();
  }
}

}  // namespace

allocation::allocation(int on, const block_description& what, byte_range reservation)
    : device{on},
      kind{what.kind},
      name{what.name},
      where{lasting_text(what.file), what.line},
      made_by{os::is_library_header(what.file) ? os::call_stack() : std::vector<std::uintptr_t>{}},
      element_size{what.element_size},
      bytes{what.bytes},
      file_offset{reinterpret_cast<std::uintptr_t>(what.backing)},
      reserved{reservation},
      data{reserved.begin + os::page_size() + file_offset % os::page_size()},
      written_unseen{kind != memory::device},
      kept_shadows{std::make_shared<shadow_set>()} {
  shadows = kept_shadows;
}

allocation::~allocation() { os::unmap_pages(reserved.begin, reserved.size()); }

std::unique_lock<std::recursive_mutex> lock_memory() { return std::unique_lock{space().mutex}; }

allocation_ptr find_allocation(const void* address) {
  const auto lock = lock_memory();
  const auto* byte = static_cast<const std::byte*>(address);
  const auto next = space().by_address.upper_bound(byte);
  if (next == space().by_address.begin()) return nullptr;
  const allocation_ptr& candidate = std::prev(next)->second;
  return byte < candidate->reserved.end ? candidate : nullptr;
}

void protect(allocation& target) {
  const byte_range pages = pages_of(target);
  const bool in_use = target.openers > 0;
  if (!in_use && target.freed()) {
    if (std::exchange(target.mapped, false))
      require(os::reserve_addresses(pages.size(), pages.begin) != nullptr);
    return;
  }
  if (!in_use && target.kind == memory::device) {
    if (target.mapped && !std::exchange(target.restricted, true)) restrict_to(pages, os::protection::closed);
    return;
  }
  const bool was_restricted = std::exchange(target.restricted, false);
  if (!std::exchange(target.mapped, true)) {
    require(file().map(pages.begin, target.file_offset - target.file_offset % os::page_size(), pages.size()));
    os::populate(pages.begin, pages.size());
  } else if (was_restricted) {
    restrict_to(pages, os::protection::open);
  }
  // Not before the first use: until then, device memory may still serve its last owner's queued work.
  if (!std::exchange(target.poisoned, true))
    std::fill_n(reinterpret_cast<std::uint32_t*>(target.data), (target.bytes + 7) / 8 * 2, poison);
  if (!in_use) close_claimed(target);
}

int memory_size(int device, std::size_t* free, std::size_t* total) {
  const auto lock = lock_memory();
  *total = settings().memory_size;
  *free = *total - space().in_use.at(static_cast<std::size_t>(device));
  return ok;
}

int query_pointer(const void* pointer, pointer_properties* properties) {
  const allocation_ptr found = find_allocation(pointer);
  if (found == nullptr) return ok;
  void* address = const_cast<void*>(pointer);
  *properties = {.known = true,
                 .kind = found->kind,
                 .device = found->device,
                 .host_alias = found->kind != memory::device ? address : nullptr,
                 .device_alias = found->kind != memory::host ? address : nullptr};
  return ok;
}

int allocate(int device, memory kind, std::size_t bytes, void** pointer) {
  const auto lock = lock_memory();
  address_space& all = space();
  std::size_t& in_use = all.in_use.at(static_cast<std::size_t>(device));
  const std::size_t charge = counts_against_device(kind) ? bytes : 0;
  if (charge > settings().memory_size - in_use || !file().resize(all.file_size + bytes)) return no_room;
  in_use += charge;
  *pointer = reinterpret_cast<void*>(std::exchange(all.file_size, all.file_size + bytes));
  return ok;
}

int deallocate(int device, memory kind, void* pointer, std::size_t bytes) {
  const auto lock = lock_memory();
  if (counts_against_device(kind)) space().in_use.at(static_cast<std::size_t>(device)) -= bytes;
  file().discard(reinterpret_cast<std::uintptr_t>(pointer), bytes);
  return ok;
}

int assign_address(int device, const block_description* what, void** address) {
  if (settings().allocations.blows()) return injected_allocation;
  start_catching_faults();
  const auto lock = lock_memory();
  address_space& all = space();
  if (all.by_address.size() - all.freed.size() >= most_live) return too_many_arrays;
  const std::size_t page = os::page_size();
  const std::size_t end = reinterpret_cast<std::uintptr_t>(what->backing) % page + what->bytes;
  const std::size_t size = ((end + page - 1) / page + 2) * page;
  std::byte* reserved = os::reserve_addresses(size);
  if (reserved == nullptr) return no_room;
  const auto made = std::make_shared<allocation>(device, *what, byte_range{reserved, reserved + size});
  all.by_address.emplace(reserved, made);
  protect(*made);
  *address = made->data;
  return ok;
}

int revoke_address(int /*device*/, void* address) {
  const auto lock = lock_memory();
  const allocation_ptr target = find_allocation(address);
  target->freed_at = next_ticket();
  drop_claims(*target);
  target->kept_shadows = nullptr;
  protect(*target);
  space().freed.push_back(target);
  space().freed_bytes += target->bytes;
  forget_old_arrays(space());
  return ok;
}

}  // namespace heddle::detail::sim
