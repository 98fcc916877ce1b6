#include "core/memory/upstream.hpp"

#include <atomic>

#include "core/base/text.hpp"
#include "os/memory.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

bool from_system(const device_state& device, memory kind) {
  return kind == memory::host && device.table.assign_address == nullptr;
}

/// Where the host can't touch unified memory while any kernel runs, pinned memory keeps its promises.
memory served_as(const device_state& device, memory kind) {
  const bool is_unsafe = kind == memory::unified && device.properties.unified_memory &&
                         !device.properties.concurrent_unified_access;
  return is_unsafe ? memory::pinned : kind;
}

/// Whether it comes out of the host's memory.
bool is_on_host(const device_state& device, memory kind) {
  kind = served_as(device, kind);
  return kind == memory::host || kind == memory::pinned || device.synchronous() ||
         device.properties.integrated;
}

/// The bytes of the host's that all pools hold. `sim` only reserves addresses.
constinit std::atomic<std::size_t> held_on_host{0};

bool counts_on_host(const device_state& device, memory kind) {
  return device.table.assign_address == nullptr && is_on_host(device, kind);
}

os::memory_size room_for(device_state& device, memory kind, source_location where) {
  // A driver whose card shares the host's memory takes the file cache for memory in use.
  if (is_on_host(device, kind)) return os::host_memory();
  os::memory_size room{};
  device.call({"ask for the memory size", where}, &backend_table::memory_size, &room.free, &room.total);
  return room;
}

std::byte* allocate(device_state& device, memory kind, std::size_t bytes, source_location where) {
  if (from_system(device, kind)) return static_cast<std::byte*>(os::map_pages(bytes));
  // Drivers grant more of these than there is, and the card or the machine can then hang.
  const bool overcommits = kind != memory::device && !device.synchronous();
  if (overcommits && bytes > room_for(device, kind, where).free) return nullptr;
  void* address = nullptr;
  const int status = device.try_call(&backend_table::allocate, served_as(device, kind), bytes, &address);
  if (status == 0) return static_cast<std::byte*>(address);
  if (device.code_of(status) == errc::out_of_memory) return nullptr;
  throw device.failure(status, {"allocate", where});
}

}  // namespace

std::byte* upstream_allocate(device_state& device, memory kind, std::size_t bytes, source_location where) {
  const bool counted = counts_on_host(device, kind);
  if (counted && !os::groups_allow(bytes, held_on_host)) return nullptr;
  std::byte* address = allocate(device, kind, bytes, where);
  if (counted && address != nullptr) held_on_host += bytes;
  return address;
}

void upstream_deallocate(device_state& device, memory kind, std::byte* address, std::size_t bytes) noexcept {
  if (counts_on_host(device, kind)) held_on_host -= bytes;
  if (from_system(device, kind)) {
    os::unmap_pages(address, bytes);
  } else {
    device.try_call(&backend_table::deallocate, served_as(device, kind), static_cast<void*>(address), bytes);
  }
}

error out_of_memory(device_state& device, memory kind, std::size_t bytes, std::string_view name,
                    source_location where) {
  const os::memory_size room = room_for(device, kind, where);
  return {errc::out_of_memory,
          formatted("out of memory on {}: {} needs {} of {} memory, and {} of {} is free", device.name,
                    quoted_or(name, "an allocation"), size_text(bytes), to_string(kind), size_text(room.free),
                    size_text(room.total)),
          "Heddle's cache has already been given back. Free other arrays, or work in smaller pieces.",
          {.where = where, .array = std::string{name}}};
}

}  // namespace heddle::detail
