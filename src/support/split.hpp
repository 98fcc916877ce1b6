// Lists in a variable of the environment, and commands.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {

/// The pieces between any of the separators, without the empty ones.
inline std::vector<std::string> split(std::string_view text, std::string_view separators = " \t\n") {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

}  // namespace heddle
