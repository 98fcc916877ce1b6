// The file that HEDDLE_DIGEST names.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "heddle/kernel/failure.hpp"

namespace heddle::detail {

struct array_digest {
  std::string name;
  std::string
      shape;  ///< Such as "8 x 100", or "result". It is empty for an array that a plain pointer reaches.
  std::optional<std::uint64_t> before;
  std::optional<std::uint64_t> after;
};

bool wants_digest();

/// Writes a line, which is in the file even if the program then crashes. Throws if it can't.
void log_launch(const site& kernel, std::string_view device, bool has_failed,
                std::span<const array_digest> arrays);

}  // namespace heddle::detail
