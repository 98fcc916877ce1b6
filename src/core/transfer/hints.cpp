// Hints about unified memory.
#include <optional>

#include "core/base/internals.hpp"
#include "core/memory/place.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/copy.hpp"

namespace heddle::detail {
namespace {

/// The bytes to hint about, if they are unified memory that moves on demand for this queue's device.
std::optional<byte_range> movable(queue_state& q, const region& what, source_location where) {
  if (count_of(what) == 0 || q.device.table.prefetch == nullptr) return std::nullopt;
  const place found = locate(what.data, &q.device);
  if (found.kind != memory::unified || found.owner->policy != q.device.policy) return std::nullopt;
  if (!q.device.properties.concurrent_unified_access) return std::nullopt;
  if (found.held != nullptr) q.use(*found.held, where);
  return span_of(what);
}

}  // namespace

void prefetch(const queue& q, const region& what, const device& to, source_location where) {
  queue_state& state = state_of(q);
  const int target = state_of(to, where).policy == q.policy() ? to.index() : -1;
  const auto bytes = movable(state, what, where);
  const auto held = state.lock();
  if (!bytes || state.recording() != nullptr) return;  // A graph has no node for it.
  state.device.call({"prefetch", where}, &backend_table::prefetch, state.stream(), bytes->begin,
                    bytes->size(), target);
  state.count_work();
}

void advise(const queue& q, const region& what, advice how, source_location where) {
  queue_state& state = state_of(q);
  const auto bytes = movable(state, what, where);
  if (bytes)
    state.device.call({"give advice", where}, &backend_table::advise, bytes->begin, bytes->size(), how);
}

}  // namespace heddle::detail
