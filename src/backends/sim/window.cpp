#include "backends/sim/window.hpp"

#include <algorithm>
#include <utility>

#include "core/base/text.hpp"
#include "core/queue/checks.hpp"
#include "core/queue/queue_state.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::sim {
namespace {

/// Beyond this, a window closes everything between two pieces of work, so that its list stays short.
constexpr std::size_t most_kept_open = 64;

thread_local window* innermost = nullptr;

std::vector<window*>& native_windows() {
  static auto* const all = new std::vector<window*>;
  return *all;
}

std::optional<bug> objection(const actor* who, const allocation& target, const std::byte* address) {
  if (who != nullptr ? target.freed_before(who->ticket) : target.freed()) return bug::use_after_free;
  if (target.kind == memory::device) {
    if (who == nullptr) return bug::host_uses_device_memory;
    if (who->is != actor::role::transfer && who->device != target.device) return bug::other_devices_memory;
  }
  if (target.kind == memory::host && who != nullptr && who->is == actor::role::kernel)
    return bug::kernel_uses_host_memory;
  if (!target.holds(address)) return bug::outside_array;
  return std::nullopt;
}

std::string subject_text(const actor* who) {
  if (who != nullptr) return actor_text(*who);
  const running_kernel* on_cpu = current_kernel();
  if (on_cpu == nullptr) return "the host";
  return formatted("{} on {}", kernel_text(*on_cpu->kernel), on_cpu->queue->device.name);
}

std::string reason_text(bug kind, const allocation& target) {
  if (kind == bug::use_after_free) return "which has been freed or resized";
  if (kind == bug::outside_array) return formatted("which has {}", target.bytes / target.element_size);
  if (kind == bug::kernel_uses_host_memory) return "which is ordinary host memory";
  return formatted("which is device memory of sim:{}", target.device);
}

void close(allocation& target) {
  if (--target.openers == 0) protect(target);
}

}  // namespace

std::optional<finding> refusal(const actor* who, const allocation& target, const std::byte* address) {
  const std::optional<bug> kind = objection(who, target, address);
  if (!kind) return std::nullopt;
  return finding{.kind = *kind,
                 .what = formatted("{} uses {}, {}", subject_text(who), element_text(target, address),
                                   reason_text(*kind, target)),
                 .array = &target,
                 .by = who};
}

window::window() : outer_{std::exchange(innermost, this)} {}

window::~window() {
  innermost = outer_;
  const auto lock = lock_memory();
  std::erase(native_windows(), this);
  for (const allocation_ptr& each : opened_) close(*each);
}

window* window::current() { return innermost; }

window* window::shared() { return native_windows().empty() ? nullptr : native_windows().back(); }

void window::admit(const actor& who) {
  const auto lock = lock_memory();
  user_ = who;
  if (who.is == actor::role::native) native_windows().push_back(this);
  const bool crowded = opened_.size() > most_kept_open;
  std::erase_if(opened_, [&](const allocation_ptr& each) {
    const bool closes = crowded || objection(&who, *each, each->data).has_value();
    if (closes) close(*each);
    return closes;
  });
}

void window::open(const allocation_ptr& target) {
  if (objection(&user_, *target, target->data)) return;
  if (target->openers > 0 && std::ranges::find(opened_, target) != opened_.end()) return;
  opened_.push_back(target);
  if (++target->openers == 1) protect(*target);
}

}  // namespace heddle::detail::sim
