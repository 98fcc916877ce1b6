#include "core/upstream.hpp"

#include <fmt/core.h>

#include "core/os.hpp"
#include "core/text.hpp"

namespace heddle::detail {
namespace {

bool from_system(const device_state& device, memory kind) {
  return kind == memory::host && device.table.lend == nullptr;
}

os::memory_size room_for(device_state& device, memory kind, source_location where) {
  if (kind == memory::host || kind == memory::pinned) return os::host_memory();
  os::memory_size room{};
  device.call({"ask for the memory size", where}, &backend_table::memory_size, &room.free, &room.total);
  return room;
}

}  // namespace

std::byte* upstream_allocate(device_state& device, memory kind, std::size_t bytes, source_location where) {
  if (from_system(device, kind)) return static_cast<std::byte*>(os::map_pages(bytes));
  // Drivers grant more of these than there is, and the card or the machine can then hang.
  const bool overcommits = kind != memory::device && !device.synchronous();
  if (overcommits && bytes > room_for(device, kind, where).free) return nullptr;
  void* address = nullptr;
  const int status = device.try_call(&backend_table::allocate, kind, bytes, &address);
  if (status == 0) return static_cast<std::byte*>(address);
  if (device.code_of(status) == errc::out_of_memory) return nullptr;
  throw device.failure(status, {"allocate", where});
}

void upstream_deallocate(device_state& device, memory kind, std::byte* address, std::size_t bytes) noexcept {
  if (from_system(device, kind)) {
    os::unmap_pages(address, bytes);
  } else {
    device.try_call(&backend_table::deallocate, kind, static_cast<void*>(address), bytes);
  }
}

error out_of_memory(device_state& device, memory kind, std::size_t bytes, std::string_view name,
                    source_location where) {
  const os::memory_size room = room_for(device, kind, where);
  return {errc::out_of_memory,
          fmt::format("out of memory on {}: {} needs {} of {} memory, and {} of {} is free", device.name,
                      quoted_or(name, "an allocation"), size_text(bytes), to_string(kind),
                      size_text(room.free), size_text(room.total)),
          "Heddle's cache has already been given back. Free other arrays, or work in smaller pieces.",
          {.where = where, .array = std::string{name}}};
}

}  // namespace heddle::detail
