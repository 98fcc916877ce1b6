#include "heddle/mirror.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "core/internals.hpp"
#include "core/mirror.hpp"
#include "core/queue_state.hpp"
#include "core/text.hpp"
#include "core/transfers.hpp"
#include "heddle/copy.hpp"

namespace heddle::detail {
namespace {

/// The data that CPU devices are using in place.
struct lent_ranges {
  std::mutex mutex;
  std::vector<const region*> regions;
};

lent_ranges& lent() {
  static auto* const all = new lent_ranges;
  return *all;
}

}  // namespace

bool is_callers(const place& found) {
  if (found.held != nullptr || found.host_alias == nullptr) return false;
  auto* first = static_cast<std::byte*>(found.host_alias);
  const std::scoped_lock lock{lent().mutex};
  return std::ranges::none_of(
      lent().regions, [&](const region* each) { return span_of(*each).overlaps({first, first + 1}); });
}

loan::loan(const queue& q, const region& host, access mode, bool is_const, std::string_view name,
           source_location where)
    : queue_{q}, host_{host}, mode_{mode}, where_{where} {
  if (is_const && mode != access::in) {
    raise(errc::invalid_argument, "const data can be lent only with access::in", "", where);
  }
  queue_state& state = state_of(q);
  {
    const auto held = state.lock();
    state.require_not_capturing({"lend the caller's memory", where});
  }
  if (state.device.synchronous()) {
    copy_ = buffer::adopt(q, host.data, count_of(host), name, where);
    const std::scoped_lock lock{lent().mutex};
    if (count_of(host_) > 0) lent().regions.push_back(&host_);
    return;
  }
  copy_ = buffer{q, count_of(host), host.element_size, {.name = name}, where};
  // Also for `out`, which keeps the elements that no kernel writes.
  copy(q, host_, on_device(), completion::on_return, where);
}

loan::~loan() {
  {
    const std::scoped_lock lock{lent().mutex};
    std::erase(lent().regions, &host_);
  }
  if (mode_ == access::in) return;
  try {
    copy_back(where_);
  } catch (...) {
    state_of(queue_).defer(std::current_exception());
  }
}

region loan::on_device() const { return packed_like(host_, copy_.data()); }

void loan::copy_back(source_location where) const {
  if (mode_ == access::in || copy_.data() == host_.data) return queue_.wait(where);
  // A failed check must not cost the results, which a CPU device would have left in place.
  std::exception_ptr earlier;
  try {
    queue_.wait(where);
  } catch (...) {
    earlier = std::current_exception();
  }
  copy(queue_, on_device(), host_, completion::on_return, where);
  if (earlier) std::rethrow_exception(earlier);
}

void loan::require_access(access wanted, source_location where) const {
  if (mode_ != access::in || wanted == access::in) return;
  throw error{errc::invalid_argument,
              fmt::format("can't write {}: it was lent with access::in", quoted_or(name(), "a mirror")),
              "Lend it with access::inout, so that changes come back.",
              {.where = where, .array = name()}};
}

}  // namespace heddle::detail
