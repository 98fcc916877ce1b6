#include <algorithm>
#include <cstring>

#include "core/base/internals.hpp"
#include "core/memory/mirror_index.hpp"
#include "core/memory/place.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/queue_state.hpp"
#include "core/transfer/host_copy.hpp"
#include "heddle/copy.hpp"

namespace heddle::detail {

void fill(const queue& q, const region& to, const void* value, source_location where) {
  if (count_of(to) == 0) return;
  queue_state& state = state_of(q);
  const place found = locate(to.data, &state.device);
  if (found.kind == memory::host && (found.held != nullptr || is_callers(found))) {
    const auto held = state.lock();
    state.require_not_capturing({"fill ordinary host memory", where});
  }
  const bool on_host = !state.device.synchronous() && found.is_ordinary_for(state.device);
  if (!on_host) require_reachable(found, state.device, to.name, {"fill", where});
  if (found.held != nullptr) state.use(*found.held, where);
  if (on_host) state.wait(where);

  // An element too large for one pattern is filled a part at a time.
  for (std::size_t done = 0; done < to.element_size; done += transfer::max_pattern) {
    transfer part = copy_between(to, to);
    part.from.data = nullptr;
    part.to.data += done;
    part.element_size = std::min(transfer::max_pattern, to.element_size - done);
    std::memcpy(part.pattern, static_cast<const std::byte*>(value) + done, part.element_size);
    if (on_host) {
      copy_on_threads(as_copy(part), 0, part.count());
    } else {
      state.fill(part, where);
    }
  }
}

}  // namespace heddle::detail
