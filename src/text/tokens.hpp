// Enough of C++'s tokens to read a parameter list, and to tell code from comments and literals.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace heddle::detail::texts {

struct token {
  enum class sort : std::uint8_t {
    word,
    number,
    literal,
    mark,        ///< One character, or "::".
    directive,   ///< A whole line for the preprocessor.
    unfinished,  ///< A comment or a raw literal that the text ends in.
  };

  sort kind;
  std::string_view text;
  int line;

  bool operator==(std::string_view other) const { return text == other; }
};

/// They refer to `text`. Comments are left out.
std::vector<token> tokens_of(std::string_view text);

bool is_identifier(std::string_view text);

}  // namespace heddle::detail::texts
