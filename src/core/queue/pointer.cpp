#include "heddle/pointer.hpp"

#include "core/base/internals.hpp"
#include "core/base/sites.hpp"
#include "core/device/registry.hpp"
#include "core/memory/place.hpp"
#include "core/memory/pool.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/access.hpp"
#include "heddle/detail/tables.hpp"

namespace heddle {
namespace {

void bind_for(const queue& q, const void* pointer, std::string_view name, const detail::attempt& what) {
  detail::queue_state& state = detail::state_of(q);
  const detail::place found = detail::locate(pointer, &state.device);
  detail::require_reachable(found, state.device, name, what);
  if (found.held != nullptr) state.use(*found.held, what.where);
}

}  // namespace

pointer_attributes pointer_info(const void* pointer) {
  // The memory may come from a vendor's runtime that Heddle hasn't used yet.
  if (pointer != nullptr && detail::block_index::find(pointer) == nullptr) devices();
  const detail::place found = detail::locate(pointer, nullptr);
  return {.kind = found.kind,
          .device = found.owner != nullptr ? found.owner->handle() : device{},
          .host_alias = found.host_alias,
          .device_alias = found.device_alias};
}

accessible accessibility(const device& from, const void* pointer) {
  if (pointer == nullptr) return accessible::yes;
  const detail::device_state* state = detail::internals::state(from);
  if (state == nullptr) return accessible::unknown;
  return detail::locate(pointer, state).reachable_from(*state) ? accessible::yes : accessible::no;
}

void require_accessible(const queue& q, const void* pointer, std::string_view name, source_location where) {
  if (pointer != nullptr) bind_for(q, pointer, name, {"reach", where});
}

void detail::bind(const queue& q, const void* data, std::string_view name, access mode,
                  source_location where) {
  bind_for(q, data, name, {mode == access::in ? "read" : "write", where});
}

void detail::bind_scalar(const queue& q, const void* data, std::string_view name, access mode,
                         source_location where) {
  if (data == nullptr) {
    raise(errc::invalid_argument, "this scalar has no storage", "Construct it with a queue.", where);
  }
  detail::bind(q, data, name, mode, where);
}

void detail::note_table(const queue& q, const void* data) {
  timeline* line = state_of(q).line();
  if (line == nullptr || data == nullptr) return;
  if (block* held = block_index::find(data)) return held->owner.mark_as_table(*held);
  line->expose();  // Nothing tells us when other memory's life ends.
}

const char* detail::lasting_name(const void* data, const char* name, std::size_t length) {
  return lasting_text(place{.held = block_index::find(data)}.name({name, length}));
}

}  // namespace heddle
