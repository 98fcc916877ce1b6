// Lasting copies of the names and places that errors mention long after a call has returned.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "heddle/error.hpp"
#include "heddle/kernel/failure.hpp"

namespace heddle::detail {

/// A copy that is never freed. A program that makes up names without end gets empty ones after the first
/// several thousand, so that its memory stays flat.
const char* lasting_text(std::string_view text);

/// Finds a launch's site without a lock or an allocation, once it has been seen. Not thread-safe.
class site_cache {
 public:
  const site& find(std::string_view name, source_location where) {
    const std::size_t hash = (reinterpret_cast<std::uintptr_t>(where.file_name()) >> 3U) +
                             static_cast<std::size_t>(where.line()) + 31 * name.size();
    entry& slot = entries_[hash % entries_.size()];
    if (slot.file != where.file_name() || slot.found->where.line() != where.line() || slot.name != name)
      fill(slot, name, where);
    return *slot.found;
  }

 private:
  struct entry {
    const char* file = nullptr;
    std::string_view name{};
    const site* found = nullptr;
  };

  static void fill(entry& slot, std::string_view name, source_location where);

  std::array<entry, 128> entries_{};
};

}  // namespace heddle::detail
