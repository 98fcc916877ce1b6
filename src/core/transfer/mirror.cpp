#include "heddle/mirror.hpp"

#include <functional>

#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "core/memory/mirror_index.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/copy.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

std::size_t hash_of_bytes(const region& data) {
  const byte_range bytes = span_of(data);
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.begin), bytes.size()});
}

}  // namespace

untyped_mirror::untyped_mirror(const queue& q, const region& host, access mode, bool is_const,
                               std::string_view name, source_location where)
    : queue_{q}, host_{host}, mode_{mode}, where_{where} {
  if (is_const && mode != access::in) {
    raise(errc::invalid_argument, "const data can be lent only with access::in", "", where);
  }
  require_not_capturing(q, "lend the caller's memory", where);
  if (state_of(q).device.synchronous()) {
    copy_ = buffer::adopt(q, host.data, count_of(host), name, where);
  } else {
    copy_ = buffer{q, count_of(host), host.element_size, {.name = name}, where};
    // Also for `out`, which keeps the elements that no kernel writes.
    copy(q, host_, on_device(), completion::on_return, where);
    if (q.policy() == policy::sim && mode != access::in && count_of(host_) > 0 &&
        is_callers(locate(host.data, nullptr)))
      host_hash_ = hash_of_bytes(host_);
  }
  if (count_of(host_) > 0) add_mirror(this, span_of(on_device()), name);
}

untyped_mirror::~untyped_mirror() {
  if (count_of(host_) > 0) end_mirror(this, span_of(on_device()));
  if (mode_ == access::in) return;
  try {
    copy_back(where_);
  } catch (...) {
    state_of(queue_).defer(std::current_exception());
  }
}

region untyped_mirror::on_device() const { return packed_like(host_, copy_.data()); }

void untyped_mirror::copy_back(source_location where) const {
  if (mode_ == access::in || copy_.data() == host_.data) return queue_.wait(where);
  // A failed check must not cost the results, which a CPU device would have left in place.
  std::exception_ptr earlier;
  try {
    queue_.wait(where);
  } catch (...) {
    earlier = std::current_exception();
  }
  const bool undoes_a_write = host_hash_ && *host_hash_ != hash_of_bytes(host_);
  copy(queue_, on_device(), host_, completion::on_return, where);
  if (host_hash_) host_hash_ = hash_of_bytes(host_);
  if (earlier) std::rethrow_exception(earlier);
  if (!undoes_a_write) return;
  throw error{errc::data_race,
              formatted("the host changed the data of {} while it was lent, and a GPU's copy overwrites that",
                        quoted_or(name(), "a mirror")),
              "End the mirror first, or make the change in a kernel.",
              {.where = where, .array = name()}};
}

void untyped_mirror::require_access(access wanted, source_location where) const {
  if (mode_ != access::in || wanted == access::in) return;
  throw error{errc::invalid_argument,
              formatted("can't write {}: it was lent with access::in", quoted_or(name(), "a mirror")),
              "Lend it with access::inout, so that changes come back.",
              {.where = where, .array = name()}};
}

}  // namespace heddle::detail
