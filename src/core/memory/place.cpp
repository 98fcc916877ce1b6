#include "core/memory/place.hpp"

#include "core/base/text.hpp"
#include "core/device/registry.hpp"
#include "core/memory/pool.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

bool ask(policy which, const void* pointer, place& found) {
  const backend* loaded = loaded_backend(which);
  if (loaded == nullptr || loaded->devices.empty() || loaded->table->query_pointer == nullptr) return false;
  // In the child of a fork, the vendor's runtime must be left alone.
  if (loaded->devices.front()->forked()) return false;
  pointer_properties properties{};
  if (loaded->table->query_pointer(pointer, &properties) != 0 || !properties.known) return false;
  found = {.kind = properties.kind,
           .owner = loaded->devices.at(static_cast<std::size_t>(properties.device)),
           .host_alias = properties.host_alias,
           .device_alias = properties.device_alias};
  return true;
}

}  // namespace

place locate(const void* pointer, const device_state* first) {
  void* address = const_cast<void*>(pointer);
  if (block* held = block_index::find(pointer)) {
    const pool& from = held->owner;
    const bool on_device = from.kind != memory::host || from.device.synchronous();
    return {.kind = from.kind,
            .owner = &from.device,
            .held = held,
            .host_alias = from.on_host() ? address : nullptr,
            .device_alias = on_device ? address : nullptr};
  }
  place found{.host_alias = address};
  const policy asked = first != nullptr ? first->policy : policy::none;
  if (pointer == nullptr || ask(asked, pointer, found)) return found;
  for (const policy which : all_policies) {
    if (which != asked && ask(which, pointer, found)) break;
  }
  return found;
}

bool place::reachable_from(const device_state& device) const {
  if (device.synchronous()) return host_alias != nullptr;
  if (is_ordinary_for(device)) return device.properties.pageable_memory_access;
  return kind == memory::device ? owner == &device : owner->policy == device.policy;
}

std::string place::name(std::string_view given) const {
  return given.empty() && held != nullptr ? held->owner.name_of(*held) : std::string{given};
}

void require_reachable(const place& found, const device_state& device, std::string_view name,
                       const attempt& what) {
  if (found.reachable_from(device)) return;
  const bool ordinary = found.is_ordinary_for(device);
  const std::string known_as = found.name(name);
  throw error{
      errc::not_accessible,
      formatted("{} can't {} {}: it is {}", device.name, what.action, quoted_or(known_as, "this memory"),
                ordinary ? "ordinary host memory"
                         : formatted("{} memory of {}", to_string(found.kind), found.owner->name)),
      ordinary ? "Copy it into a heddle::array, or lend it with heddle::mirror."
               : "Bring it over with heddle::copy, or allocate it as memory::unified.",
      {.where = what.where, .array = known_as}};
}

}  // namespace heddle::detail
