#include "text/syntax.hpp"

#include <algorithm>
#include <string>

namespace heddle::detail::texts {
namespace {

using sort = token::sort;

bool opens(const token& mark) { return is_among(mark, {"(", "[", "{"}); }
bool closes(const token& mark) { return is_among(mark, {")", "]", "}"}); }

/// A token that is no part of any text, for positions past either end.
const token& token_at(token_span tokens, std::size_t at) {
  static constexpr token none{sort::mark, "", 0};
  return at < tokens.size() ? tokens[at] : none;
}

/// The operator that the mark at `at` starts, if it starts one.
std::string_view operator_at(token_span tokens, std::size_t at) {
  constexpr std::string_view longer[] = {"<<=", ">>=", "<=>", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
                                         "++",  "--",  "->",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
  const auto joins = [&](std::size_t k) {
    return k + 1 < tokens.size() && tokens[k].kind == sort::mark && tokens[k + 1].kind == sort::mark &&
           tokens[k].text.end() == tokens[k + 1].text.begin();
  };
  const auto longest_from = [&](std::size_t start) {
    for (const std::string_view each : longer) {
      std::size_t k = 0;
      while (k < each.size() && token_at(tokens, start + k) == each.substr(k, 1) &&
             (k == 0 || joins(start + k - 1)))
        ++k;
      if (k == each.size()) return each;
    }
    return std::string_view{};
  };
  if (at >= tokens.size()) return {};
  std::size_t start = at;
  while (start > 0 && at - start < 8 && joins(start - 1)) --start;
  while (start < at) start += std::max<std::size_t>(longest_from(start).size(), 1);
  if (start > at) return {};
  const std::string_view found = longest_from(at);
  return found.empty() ? tokens[at].text : found;
}

bool is_assignment(std::string_view spelled) {
  return spelled.ends_with('=') && spelled != "==" && spelled != "!=" && spelled != "<=" && spelled != ">=";
}

}  // namespace

bool is_among(const token& word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word.text) != words.end();
}

bool has_operator(token_span tokens, std::size_t at, std::string_view spelling) {
  return at < tokens.size() && tokens[at].text.starts_with(spelling[0]) &&
         operator_at(tokens, at) == spelling;
}

std::size_t closing(token_span tokens, std::size_t at) {
  for (int depth = 0; at < tokens.size(); ++at) {
    depth += opens(tokens[at]) ? 1 : closes(tokens[at]) ? -1 : 0;
    if (depth <= 0) return at;
  }
  return tokens.size();
}

std::size_t find_outer(token_span tokens, std::string_view spelling) {
  for (std::size_t at = 0; at < tokens.size(); at = (opens(tokens[at]) ? closing(tokens, at) : at) + 1) {
    if (has_operator(tokens, at, spelling)) return at;
  }
  return tokens.size();
}

std::vector<token_span> split_outer(token_span tokens, std::string_view separator) {
  std::vector<token_span> parts;
  while (true) {
    const std::size_t at = find_outer(tokens, separator);
    parts.push_back(tokens.first(at));
    if (at == tokens.size()) return parts;
    tokens = tokens.subspan(at + separator.size());
  }
}

token_span without_parentheses(token_span tokens) {
  while (tokens.size() > 2 && tokens[0] == "(" && closing(tokens, 0) == tokens.size() - 1)
    tokens = tokens.subspan(1, tokens.size() - 2);
  return tokens;
}

bool is_member(token_span tokens, std::size_t at) {
  return is_among(token_at(tokens, at - 1), {".", "::"}) || has_operator(tokens, at - 2, "->");
}

bool may_be_declared(token_span tokens, std::size_t at) {
  const token& before = token_at(tokens, at - 1);
  return before.kind == sort::word && !is_among(before, {"return", "else", "do", "case", "and", "or", "not"});
}

bool may_change(token_span tokens, std::size_t at) {
  if (may_be_declared(tokens, at)) return true;
  // Parentheses round a variable don't stop it from being assigned.
  std::size_t first = at;
  std::size_t last = at;
  for (; token_at(tokens, first - 1) == "(" && token_at(tokens, last + 1) == ")" &&
         token_at(tokens, first - 2).kind != sort::word;
       ++last)
    --first;
  const std::string_view next = operator_at(tokens, last + 1);
  if (is_assignment(next) || next == "++" || next == "--") return true;
  if (is_among(token_at(tokens, at + 1), {"[", "(", "."})) return false;  // What follows is about an element.
  const bool is_listed = token_at(tokens, at - 1) == "," && next == ";";
  const bool is_ranged = next == ":" && token_at(tokens, at - 1) == "&";
  return is_listed || is_ranged || token_at(tokens, at + 1) == "{" || has_operator(tokens, first - 1, "&") ||
         has_operator(tokens, first - 2, "++") || has_operator(tokens, first - 2, "--");
}

bool stands_alone(token_span tokens, std::size_t at) {
  return (is_among(token_at(tokens, at - 1), {"(", ",", "{", "?", ":"}) ||
          has_operator(tokens, at - 1, "=")) &&
         is_among(token_at(tokens, at + 1), {")", ",", "}", ";", ":"});
}

bool has_references(token_span tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].text.starts_with("compare_exchange")) return true;
    const bool is_named =
        token_at(tokens, at + 1).kind == sort::word &&
        (is_among(token_at(tokens, at + 2), {",", ")", ";", ":", "{"}) || has_operator(tokens, at + 2, "="));
    const bool is_unnamed = is_among(token_at(tokens, at + 1), {".", ";"});
    if (tokens[at] == "&" && (is_named || is_unnamed)) return true;
  }
  return false;
}

address_use address_taken(token_span tokens, std::size_t at) {
  if (at < 2 || tokens[at - 1] != "&" || at + 1 == tokens.size() || tokens[at + 1] != "[")
    return address_use::none;
  const token& before = tokens[at - 2];
  const std::size_t after = closing(tokens, at + 1) + 1;
  const bool is_unary = before == "return" || (before.kind == token::sort::mark &&
                                               !is_among(before, {")", "]", "}", "&", "+", "-", ">"}));
  if (!is_unary || after >= tokens.size() || is_among(tokens[after], {".", "[", "("}) ||
      has_operator(tokens, after, "->"))
    return address_use::none;
  std::size_t open = at - 2;
  for (int depth = 0; open > 0 && tokens[open] != ";"; --open) {
    depth += static_cast<int>(tokens[open] == ")") - static_cast<int>(tokens[open] == "(");
    if (depth < 0) break;
  }
  if (open == 0 || tokens[open] != "(" || is_among(tokens[open - 1], {"if", "while", "for", "return"}))
    return address_use::kept;
  if (tokens[open - 1].text.starts_with("atomic")) return address_use::none;
  return tokens[open - 1].kind == token::sort::word || tokens[open - 1] == ">" ? address_use::passed
                                                                               : address_use::kept;
}

bool read_directives(token_span tokens, std::set<std::string_view>& words) {
  for (const token& line : tokens) {
    if (line.kind != sort::directive) continue;
    const std::vector<token> inner = tokens_of(line.text.substr(1));
    if (inner.empty() || inner[0] == "pragma" || inner[0] == "line") continue;
    if (inner[0] != "define" || inner.size() < 2) return false;
    // Only a name for a number or for another name is harmless.
    for (const token& each : token_span{inner}.subspan(1)) {
      if (each.kind == sort::word) words.insert(each.text);
    }
    if (inner.size() > 3 ||
        (inner.size() == 3 && inner[2].kind != sort::number && inner[2].kind != sort::word))
      return false;
  }
  return true;
}

std::string spelling(token_span tokens) {
  std::string text;
  const token* previous = nullptr;
  for (const token& each : tokens) {
    const bool is_spaced = each.kind != token::sort::mark && previous != nullptr &&
                           (previous->kind != token::sort::mark || is_among(*previous, {"*", ",", ">"}));
    text.append(is_spaced ? " " : "").append(each.text);
    previous = &each;
  }
  return text;
}

}  // namespace heddle::detail::texts
