#include "heddle/mirror.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <mutex>

#include "core/fork_safe_mutex.hpp"
#include "core/internals.hpp"
#include "core/mirror.hpp"
#include "core/queue_state.hpp"
#include "core/text.hpp"
#include "core/transfers.hpp"
#include "core/words.hpp"
#include "heddle/copy.hpp"

namespace heddle::detail {
namespace {

/// Mirrors may overlap, so they are filed by size first. Then those that hold an address start close before
/// it.
struct filing {
  int size_bits;
  std::uintptr_t start;
  const loan* owner;

  auto operator<=>(const filing&) const = default;
};

filing filing_of(const loan* owner, const byte_range& bytes) {
  return {static_cast<int>(std::bit_width(bytes.size())), reinterpret_cast<std::uintptr_t>(bytes.begin),
          owner};
}

struct open_loans {
  fork_safe_mutex mutex;
  std::map<filing, std::shared_ptr<lending>> each;
};

open_loans& lent() {
  static auto* const all = new open_loans;
  return *all;
}

}  // namespace

void find_loans(const void* object, std::size_t size, lendings& found) {
  const std::scoped_lock lock{lent().mutex};
  for_each_word(object, size, [&](const std::byte* word) {
    const auto& all = lent().each;
    const auto address = reinterpret_cast<std::uintptr_t>(word);
    for (auto next = all.begin(); next != all.end();) {
      const int bits = next->first.size_bits;
      const std::uintptr_t earliest = address - std::min(address, ~std::uintptr_t{0} >> (64 - bits));
      for (next = all.lower_bound({bits, earliest, nullptr});
           next != all.end() && next->first.size_bits == bits && next->first.start <= address; ++next) {
        if (word < next->second->bytes.end) found.insert(next->second);
      }
      next = all.lower_bound({bits + 1, 0, nullptr});
    }
  });
}

bool is_callers(const place& found) {
  if (found.held != nullptr || found.host_alias == nullptr) return false;
  lendings around;
  find_loans(static_cast<const void*>(&found.host_alias), sizeof found.host_alias, around);
  return around.empty();
}

loan::loan(const queue& q, const region& host, access mode, bool is_const, std::string_view name,
           source_location where)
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
  }
  if (count_of(host_) == 0) return;
  const byte_range bytes = span_of(on_device());
  const std::scoped_lock lock{lent().mutex};
  lent().each.emplace(filing_of(this, bytes), new lending{.bytes = bytes, .name = std::string{name}});
}

loan::~loan() {
  if (count_of(host_) > 0) {
    const std::scoped_lock lock{lent().mutex};
    lent().each.extract(filing_of(this, span_of(on_device()))).mapped()->ended = true;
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
