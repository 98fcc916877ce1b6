#include "core/memory/block.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>
#include <shared_mutex>

#include "core/base/words.hpp"

namespace heddle::detail::block_index {
namespace {

struct index {
  struct entry {
    std::uintptr_t end;
    block* found;
  };

  block* find(std::uintptr_t address) const {
    if (address < lowest || address >= highest) return nullptr;
    auto next = entries.upper_bound(address);
    if (next == entries.begin()) return nullptr;
    const entry& candidate = (--next)->second;
    const bool in_use =
        address < candidate.end && candidate.found->holders.load(std::memory_order_relaxed) > 0;
    return in_use ? candidate.found : nullptr;
  }

  std::shared_mutex mutex;
  std::map<std::uintptr_t, entry> entries;
  // Most words of a closure are sizes and strides, which these rule out at once.
  std::uintptr_t lowest = std::numeric_limits<std::uintptr_t>::max();
  std::uintptr_t highest = 0;
};

index& everything() {
  static auto* const all = new index;
  return *all;
}

}  // namespace

std::shared_mutex& mutex() { return everything().mutex; }

void insert(block& added, const void* data) {
  index& all = everything();
  const auto start = reinterpret_cast<std::uintptr_t>(data);
  const std::scoped_lock lock{all.mutex};
  all.entries[start] = {.end = start + added.size, .found = &added};
  all.lowest = std::min(all.lowest, start);
  all.highest = std::max(all.highest, start + added.size);
}

void erase(const void* data) {
  const std::scoped_lock lock{everything().mutex};
  everything().entries.erase(reinterpret_cast<std::uintptr_t>(data));
}

block* find(const void* address) {
  const std::shared_lock lock{everything().mutex};
  return everything().find(reinterpret_cast<std::uintptr_t>(address));
}

void scan(const void* object, std::size_t size, const timeline* known, std::vector<block*>& found) {
  index& all = everything();
  const std::shared_lock lock{all.mutex};
  for_each_word(object, size, [&](const std::byte* pointer) {
    block* target = all.find(reinterpret_cast<std::uintptr_t>(pointer));
    if (target != nullptr && (known == nullptr || target->latest_user != known)) found.push_back(target);
  });
}

}  // namespace heddle::detail::block_index
