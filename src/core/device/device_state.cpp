#include "core/device/device_state.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

constinit std::atomic<std::size_t> devices_made{0};

}  // namespace

device_state::device_state(heddle::policy which, int position, const backend_table& backend,
                           const device_properties& described)
    : serial{devices_made++},
      policy{which},
      index{position},
      name{backend.stream_create == nullptr ? std::string{to_string(which)}
                                            : formatted("{}:{}", to_string(which), position)},
      table{backend},
      properties{described} {}

heddle::device device_state::handle() { return internals::wrap<heddle::device>(this); }

errc device_state::code_of(int status) const {
  if (status == refused) return forked() ? errc::forked : errc::device_lost;
  status_description description{};
  table.describe(status, &description);
  return description.code;
}

void device_state::note_status(int status) noexcept {
  status_description description{};
  table.describe(status, &description);
  if (description.code != errc::device_lost) return;
  const std::scoped_lock lock{mutex_};
  if (!usable()) return;
  fault_ = {.vendor_name = description.name, .vendor_text = description.text};
  condition_ = condition::lost;
}

std::string device_state::recent_kernels() const {
  std::vector<const site*> seen;
  std::string text;
  const std::size_t launches = launches_;
  for (std::size_t age = 1; age <= std::min(launches, recent_.size()); ++age) {
    const site* kernel = recent_[(launches - age) % recent_.size()];
    if (kernel == nullptr || std::ranges::find(seen, kernel) != seen.end()) continue;
    seen.push_back(kernel);
    text += "\n  " + quoted_or(kernel->name, "a kernel");
    if (kernel->where.line() > 0) text += " at " + location_text(kernel->where);
  }
  return text.empty() ? text : " Recent kernels, newest first:" + text;
}

error device_state::failure(int status, const attempt& what, std::string_view remedy, error_context context) {
  const errc code = code_of(status);
  const std::string start = formatted("can't {} on {}", what.action, name);
  context.where = what.where;
  if (code == errc::forked && synchronous()) {
    return {code, start + ": another thread was in the middle of work on it when this process was forked",
            "Fork while no other thread is in a long kernel or a capture, or start the child with exec.",
            std::move(context)};
  }
  if (code == errc::forked) {
    return {code, start + ": the device was set up before this process was forked",
            "Fork before the first use of a device, or start the child with exec.", std::move(context)};
  }
  if (code == errc::device_lost) {
    const std::scoped_lock lock{mutex_};
    context.vendor_name = fault_.vendor_name;
    context.vendor_text = fault_.vendor_text;
    return {code,
            formatted("{}: the device is lost after {}: {}", start, fault_.vendor_name, fault_.vendor_text),
            "It stays lost until the process restarts. The CPU devices still work." + recent_kernels(),
            std::move(context)};
  }
  status_description description{};
  table.describe(status, &description);
  context.vendor_name = description.name;
  context.vendor_text = description.text;
  return {code, formatted("{}: {}: {}", start, description.name, description.text), remedy,
          std::move(context)};
}

}  // namespace heddle::detail
