#include "core/memory/mirror_index.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <mutex>

#include "core/base/fork_safe_mutex.hpp"
#include "core/base/words.hpp"

namespace heddle::detail {
namespace {

/// Mirrors may overlap, so they are filed by size first. Then those that hold an address start close before
/// it.
struct filing {
  int size_bits;
  std::uintptr_t start;
  const void* owner;

  auto operator<=>(const filing&) const = default;
};

filing filing_of(const void* owner, const byte_range& bytes) {
  return {static_cast<int>(std::bit_width(bytes.size())), reinterpret_cast<std::uintptr_t>(bytes.begin),
          owner};
}

struct open_mirrors {
  fork_safe_mutex mutex;
  std::map<filing, std::shared_ptr<mirrored_bytes>> each;
};

open_mirrors& mirrors() {
  static auto* const all = new open_mirrors;
  return *all;
}

}  // namespace

void find_mirrors(const void* object, std::size_t size, mirror_set& found) {
  const std::scoped_lock lock{mirrors().mutex};
  for_each_word(object, size, [&](const std::byte* pointer) {
    const auto& all = mirrors().each;
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    for (auto next = all.begin(); next != all.end();) {
      const int bits = next->first.size_bits;
      const std::uintptr_t earliest = address - std::min(address, ~std::uintptr_t{0} >> (64 - bits));
      for (next = all.lower_bound({bits, earliest, nullptr});
           next != all.end() && next->first.size_bits == bits && next->first.start <= address; ++next) {
        if (pointer < next->second->bytes.end) found.insert(next->second);
      }
      next = all.lower_bound({bits + 1, 0, nullptr});
    }
  });
}

bool is_callers(const place& found) {
  if (found.held != nullptr || found.host_alias == nullptr) return false;
  mirror_set around;
  find_mirrors(static_cast<const void*>(&found.host_alias), sizeof found.host_alias, around);
  return around.empty();
}

void add_mirror(const void* owner, byte_range bytes, std::string_view name) {
  const std::scoped_lock lock{mirrors().mutex};
  mirrors().each.emplace(filing_of(owner, bytes),
                         new mirrored_bytes{.bytes = bytes, .name = std::string{name}});
}

void end_mirror(const void* owner, byte_range bytes) {
  const std::scoped_lock lock{mirrors().mutex};
  mirrors().each.extract(filing_of(owner, bytes)).mapped()->ended = true;
}

}  // namespace heddle::detail
