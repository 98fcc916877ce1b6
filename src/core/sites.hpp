// Lasting copies of the names and places that errors mention long after a call has returned.
#pragma once

#include <array>
#include <string_view>

#include "heddle/detail/failure.hpp"
#include "heddle/error.hpp"

namespace heddle::detail {

/// A copy that is never freed. A program that makes up names without end gets empty ones after the first
/// several thousand, so that its memory stays flat.
const char* lasting_text(std::string_view text);

/// Finds a launch's site without a lock or an allocation, once it has been seen. Not thread-safe.
class site_cache {
 public:
  const site& find(std::string_view name, source_location where);

 private:
  struct entry {
    const char* file = nullptr;
    const site* found = nullptr;
  };
  std::array<entry, 128> entries_{};
};

}  // namespace heddle::detail
