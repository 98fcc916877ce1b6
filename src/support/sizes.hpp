// Numbers of bytes in a variable of the environment.
#pragma once

#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace heddle {

/// A whole number, perhaps with a unit from "K" or "KiB" to "T" or "TiB". Empty for other text, and on
/// overflow.
inline std::optional<std::uint64_t> parse_size(std::string_view text) {
  std::uint64_t number = 0;
  const auto [stop, problem] = std::from_chars(text.begin(), text.end(), number);
  if (problem != std::errc{}) return std::nullopt;
  const std::string_view suffix{stop, text.end()};
  if (suffix.empty()) return number;
  const std::size_t unit = std::string_view{"KMGT"}.find(suffix.front());
  if (unit == std::string_view::npos || (suffix.size() > 1 && suffix.substr(1) != "iB")) return std::nullopt;
  const std::size_t shift = 10 * (unit + 1);
  if (number > std::numeric_limits<std::uint64_t>::max() >> shift) return std::nullopt;
  return number << shift;
}

}  // namespace heddle
