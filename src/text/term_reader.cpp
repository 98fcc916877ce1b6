#include "text/term_reader.hpp"

#include <algorithm>
#include <charconv>

#include "text/syntax.hpp"

namespace heddle::detail::texts {
namespace {

using tensors::dtype;

/// The integer operations of kernel/text/translated.hpp.
constexpr std::pair<std::string_view, term::sort> operations[] = {{"heddle_add", term::sort::add},
                                                                  {"heddle_subtract", term::sort::subtract},
                                                                  {"heddle_multiply", term::sort::multiply},
                                                                  {"heddle_divide", term::sort::divide},
                                                                  {"heddle_floor_divide", term::sort::divide},
                                                                  {"heddle_remainder", term::sort::remainder},
                                                                  {"heddle_modulo", term::sort::modulo},
                                                                  {"heddle_min", term::sort::least},
                                                                  {"heddle_max", term::sort::greatest}};

/// The arguments of `name(...)`, if that is what the tokens are.
std::vector<token_span> arguments_of(token_span tokens) {
  if (tokens.size() < 4 || tokens[1] != "(" || closing(tokens, 1) != tokens.size() - 1) return {};
  return split_outer(tokens.subspan(2, tokens.size() - 3), ",");
}

}  // namespace

bool is_integer(dtype type) {
  return row_of(type).family == family::signed_integer || row_of(type).family == family::unsigned_integer;
}

int term_reader::add(const term& made) {
  found.terms.push_back(made);
  return static_cast<int>(found.terms.size()) - 1;
}

std::optional<int> term_reader::parameter_named(std::string_view name) const {
  const auto at = std::ranges::find(parameters_, name, &parameter::name);
  return at != parameters_.end() ? std::optional{static_cast<int>(at - parameters_.begin())} : std::nullopt;
}

std::optional<int> term_reader::variable_named(const token& name) const {
  const auto at =
      std::find_if(scope_.rbegin(), scope_.rend(), [&](const auto& each) { return name == each.first; });
  return at != scope_.rend() && !unsettled_.contains(name.text) ? std::optional{at->second} : std::nullopt;
}

int term_reader::number(std::string_view text) {
  index_t value = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  const std::string_view suffix{end, text.end()};
  const bool is_long = suffix.find_first_of("lL") != std::string_view::npos || value > INT32_MAX;
  if (failure != std::errc{} || suffix.find_first_not_of("lL") != std::string_view::npos ||
      (text[0] == '0' && value != 0))
    return unknown;
  return add({.is = term::sort::number, .value = value, .type = is_long ? dtype::int64 : dtype::int32});
}

int term_reader::call(const token& name, const std::vector<token_span>& given) {
  const auto* known =
      std::ranges::find(operations, name.text, &std::pair<std::string_view, term::sort>::first);
  const bool is_cast = given.size() == 1 && name.text.ends_with("_t");
  const dtype type = is_cast ? read_parameter({&name, 1}, preamble_).dtype : dtype::none;
  if (is_cast ? !is_integer(type) : known == std::end(operations) || given.size() != 2) return unknown;
  const int first = expression(given[0]);
  const int second = is_cast ? first : expression(given[1]);
  if (first == unknown || second == unknown) return unknown;
  if (is_cast) return add({.is = term::sort::convert, .first = first, .type = type});
  return add({.is = known->second, .first = first, .second = second, .keeps_type = true});
}

int term_reader::atom(token_span tokens) {
  const token& first = tokens[0];
  if (tokens.size() == 1 && first.kind == token::sort::number) return number(first.text);
  if (unsettled_.contains(first.text)) return unknown;
  const std::optional<int> given = parameter_named(first.text);
  if (const std::vector<token_span> inside = arguments_of(tokens); !given && !inside.empty())
    return call(first, inside);
  if (tokens.size() == 1) {
    if (const auto variable = variable_named(first))
      return add({.is = term::sort::variable, .first = *variable});
    if (given) return add({.is = term::sort::scalar, .first = *given});
    return first == "n" ? add({.is = term::sort::count}) : unknown;
  }
  if (!given || tokens.size() < 5 || tokens[1] != ".") return unknown;
  if (tokens.size() == 5 && tokens[2] == "size") return add({.is = term::sort::size, .first = *given});
  if (tokens.size() != 6 || tokens[2] != "extent" || !is_among(tokens[4], {"0", "1", "2", "3"}))
    return unknown;
  return add({.is = term::sort::extent, .first = *given, .second = tokens[4].text[0] - '0'});
}

int term_reader::expression(token_span tokens) {
  tokens = without_parentheses(tokens);
  if (tokens.empty() || tokens.size() > 160) return unknown;
  // It splits at the last of the loosest operators. With any other operator, some part is no atom.
  std::size_t split = 0;
  for (std::size_t at = 1; at < tokens.size(); at = closing(tokens, at) + 1) {
    if (at == 1) at = closing(tokens, 0) + 1;
    if (at >= tokens.size()) break;
    const bool is_binary = tokens[at - 1].kind != token::sort::mark || tokens[at - 1] == ")";
    const bool is_sum = has_operator(tokens, at, "+") || has_operator(tokens, at, "-");
    const bool is_product = is_among(tokens[at], {"*", "/", "%"}) && !is_among(tokens[split], {"+", "-"});
    if (is_binary && (is_sum || is_product)) split = at;
  }
  if (split == 0 && tokens[0] != "-") return atom(tokens);
  const int left = split == 0 ? number("0") : expression(tokens.first(split));
  const int right = expression(tokens.subspan(split + 1));
  if (left == unknown || right == unknown) return unknown;
  constexpr term::sort sorts[] = {term::sort::add, term::sort::subtract, term::sort::multiply,
                                  term::sort::divide, term::sort::remainder};
  return add(
      {.is = sorts[std::string_view{"+-*/%"}.find(tokens[split].text)], .first = left, .second = right});
}

}  // namespace heddle::detail::texts
