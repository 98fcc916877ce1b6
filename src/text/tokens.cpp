#include "text/tokens.hpp"

#include <algorithm>
#include <string>

namespace heddle::detail::texts {
namespace {

using sort = token::sort;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

struct piece {
  std::size_t size;
  sort kind = sort::mark;
  bool is_blank = false;
};

/// Up to `end`, or to the end of the line. A backslash protects the character after it.
std::size_t size_until(std::string_view rest, char end) {
  std::size_t at = 1;
  while (at < rest.size() && rest[at] != end && rest[at] != '\n') {
    if (rest[at] == '\\') at += rest.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    ++at;
  }
  return std::min(at, rest.size());
}

piece ending_with(std::string_view rest, std::size_t from, std::string_view end, piece whole) {
  const std::size_t found = rest.find(end, from);
  if (found == std::string_view::npos) return {rest.size(), sort::unfinished};
  whole.size = found + end.size();
  return whole;
}

piece word_or_number(std::string_view rest) {
  const bool number = is_digit(rest[0]);
  std::size_t size = 1;
  while (size < rest.size() &&
         (is_in_word(rest[size]) || (number && (rest[size] == '.' || rest[size] == '\'')))) {
    ++size;
  }
  if (number) return {size, sort::number};
  const std::size_t opening =
      rest.substr(size - 1).starts_with("R\"") ? rest.find('(', size) : std::string_view::npos;
  if (opening == std::string_view::npos) return {size, sort::word};
  std::string closing{")"};
  closing.append(rest.substr(size + 1, opening - size - 1)).push_back('"');
  return ending_with(rest, opening, closing, {0, sort::literal});
}

piece first_piece(std::string_view rest) {
  const char c = rest[0];
  if (c == ' ' || (c >= '\t' && c <= '\r')) return {.size = 1, .is_blank = true};
  if (rest.starts_with("//")) return {.size = size_until(rest, '\n'), .is_blank = true};
  if (rest.starts_with("/*")) return ending_with(rest, 2, "*/", {.size = 0, .is_blank = true});
  if (c == '"' || c == '\'') return {std::min(size_until(rest, c) + 1, rest.size()), sort::literal};
  if (c == '#') {
    // A comment that starts on the line may run on past it.
    const std::string_view line = rest.substr(0, size_until(rest, '\n'));
    const std::size_t comment = line.rfind("/*");
    const bool runs_on = comment != std::string_view::npos &&
                         line.find("*/", comment) == std::string_view::npos &&
                         line.find_first_of("\"/") == comment;
    return {runs_on ? comment : line.size(), sort::directive};
  }
  if (is_in_word(c)) return word_or_number(rest);
  return {rest.starts_with("::") ? 2U : 1U};
}

}  // namespace

std::vector<token> tokens_of(std::string_view text) {
  std::vector<token> found;
  for (int line = 1; !text.empty();) {
    const piece next = first_piece(text);
    const std::string_view own = text.substr(0, next.size);
    if (!next.is_blank) found.push_back({next.kind, own, line});
    line += static_cast<int>(std::ranges::count(own, '\n'));
    text.remove_prefix(own.size());
  }
  return found;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_in_word);
}

}  // namespace heddle::detail::texts
