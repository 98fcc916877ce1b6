// Choosing a route for a copy, from where its two ends are.
#include "heddle/copy.hpp"

#include <map>
#include <mutex>

#include "core/base/fork_safe_mutex.hpp"
#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "core/memory/mirror_index.hpp"
#include "core/memory/place.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/graph_state.hpp"
#include "core/queue/queue_state.hpp"
#include "core/transfer/host_copy.hpp"
#include "core/transfer/staging.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

/// Above this, threads and pinned buffers beat the driver's own handling of ordinary host memory.
constexpr std::size_t staging_threshold = std::size_t{2} << 20U;

struct end {
  region elements;
  place found;

  bool is_remote_for(const device_state& device) const {
    return found.host_alias == nullptr && found.owner != &device;
  }
};

/// A queue for reaching a device's memory on behalf of another device's queue.
queue service_queue(device_state& device, source_location where) {
  static auto& mutex = *new fork_safe_mutex;
  static auto* const queues = new std::map<device_state*, queue>;
  const std::scoped_lock lock{mutex};
  return queues->try_emplace(&device, device.handle(), queue_options{}, where).first->second;
}

class route {
 public:
  route(const queue& q, completion done, source_location where)
      : queue_{q}, state_{state_of(queue_)}, done_{done}, where_{where} {}

  void copy(const end& from, const end& to) const {
    for (const end* side : {&from, &to}) {
      if (side->found.held != nullptr) state_.use(*side->found.held, where_);
    }
    // Staging needs the device's side to be packed.
    const bool download = !state_.device.synchronous() && to.found.is_ordinary_for(state_.device);
    const transfer what = copy_between(from.elements, to.elements, download);
    const bool packed = what.is_packed(what.from) && what.is_packed(what.to);
    if (from.is_remote_for(state_.device) || to.is_remote_for(state_.device)) {
      const bool peers = packed && !overlap(from, to) && is_kin(from) && is_kin(to);
      return peers ? state_.copy(what, where_) : copy_remote(from, to);
    }
    if (overlap(from, to)) return copy_through(memory::device, from, to);
    if (state_.device.synchronous()) return state_.copy(what, where_);

    const bool upload = from.found.is_ordinary_for(state_.device);
    const bool must_queue = done_ == completion::in_queue_order;
    if ((!upload && !download) || (packed && (must_queue || what.bytes() < staging_threshold))) {
      for (const end* side : {&from, &to}) {
        if (side->found.held == nullptr || !side->found.is_ordinary_for(state_.device)) continue;
        const auto held = state_.lock();
        if (state_.recording() != nullptr) state_.recording()->pin(*side->found.held, where_);
      }
      return state_.copy(what, where_);
    }
    if (upload && download) {
      state_.wait(where_);
      return copy_on_threads(what, 0, what.count());
    }
    if (!what.is_packed(upload ? what.to : what.from)) return copy_through(memory::device, from, to);
    upload ? staged_upload(queue_, what, where_) : staged_download(queue_, what, where_);
  }

 private:
  static bool overlap(const end& a, const end& b) {
    return span_of(a.elements).overlaps(span_of(b.elements));
  }

  /// Whether the queue's back end has the memory as its own.
  bool is_kin(const end& side) const {
    return side.found.kind != memory::host && side.found.owner->policy == state_.device.policy;
  }

  void copy_through(memory kind, const end& from, const end& to) const {
    const std::size_t bytes = static_cast<std::size_t>(count_of(to.elements)) * to.elements.element_size;
    const block_hold spare = state_.allocate(kind, bytes, {}, where_);
    const region& model = from.elements.rank > to.elements.rank ? from.elements : to.elements;
    const end middle{packed_like(model, spare->address), locate(spare->address, &state_.device)};
    copy(from, middle);
    copy(middle, to);
  }

  /// Only its own device can reach remote memory, so that device moves it to or from the host.
  void copy_remote(const end& from, const end& to) const {
    if (from.found.host_alias == nullptr && to.found.host_alias == nullptr &&
        from.found.owner != to.found.owner) {
      return copy_through(memory::host, from, to);
    }
    state_.wait(where_);
    const end& remote = from.is_remote_for(state_.device) ? from : to;
    const route there{service_queue(*remote.found.owner, where_), completion::on_return, where_};
    there.copy(from, to);
    there.state_.wait(where_);
  }

  queue queue_;
  queue_state& state_;
  completion done_;
  source_location where_;
};

}  // namespace

void copy(const queue& q, const region& from, const region& to, completion done, source_location where) {
  require_same_shape(from, to, where);
  if (count_of(to) == 0) return;
  queue_state& state = state_of(q);
  const end source{from, locate(from.data, &state.device)};
  const end target{to, locate(to.data, &state.device)};

  bool must_wait = false;
  bool capturing = false;
  for (const end* side : {&source, &target}) {
    const bool callers = is_callers(side->found);
    if (done == completion::in_queue_order) {
      if (!callers || side->found.kind != memory::host) continue;
      throw error{
          errc::invalid_argument,
          formatted("copy_async can't take {}: it is the caller's own host memory",
                    quoted_or(side->elements.name, side == &source ? "its source" : "its destination")),
          "Use heddle::copy, or keep the data in an array of memory::pinned.",
          {.where = where, .array = std::string{side->elements.name}}};
    }
    const auto held = state.lock();
    if (callers) state.require_not_capturing({"copy the caller's memory", where});
    capturing = state.recording() != nullptr;
    must_wait |= side->found.host_alias != nullptr;
  }
  route{q, capturing ? completion::in_queue_order : done, where}.copy(source, target);
  if (must_wait && !capturing) state.wait(where);
}

}  // namespace heddle::detail
