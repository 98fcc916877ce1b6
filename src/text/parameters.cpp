#include "text/parameters.hpp"
#include "text/syntax.hpp"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <utility>

namespace heddle::detail::texts {
namespace {

using tensors::dtype;
using tensors::dtype_of;

bool is_qualifier(const token& word) {
  return is_among(word, {"const", "volatile", "struct", "__restrict", "__restrict__", "__grid_constant__"});
}

bool is_integer_word(const token& word) {
  return is_among(word, {"signed", "unsigned", "char", "short", "int", "long"});
}

int nesting_change(const token& mark) {
  return is_among(mark, {"<", "(", "[", "{"}) ? 1 : is_among(mark, {">", ")", "]", "}"}) ? -1 : 0;
}

dtype integer_type(token_span words) {
  const auto has = [&](std::string_view word) {
    return std::find(words.begin(), words.end(), word) != words.end();
  };
  if (words.size() == 1 && has("char")) return dtype_of<char>;
  const std::size_t size = has("char")    ? sizeof(char)
                           : has("short") ? sizeof(short)
                           : has("long")  ? sizeof(long)
                                          : sizeof(int);
  return dtype_with(has("unsigned") ? family::unsigned_integer : family::signed_integer, size);
}

dtype named_type(std::string_view name) {
  constexpr std::pair<std::string_view, dtype> known[] = {
      {"bool", dtype::boolean},     {"float", dtype::float32},   {"double", dtype::float64},
      {"float16", dtype::float16},  {"half", dtype::float16},    {"__half", dtype::float16},
      {"int8_t", dtype::int8},      {"int16_t", dtype::int16},   {"int32_t", dtype::int32},
      {"int64_t", dtype::int64},    {"uint8_t", dtype::uint8},   {"uint16_t", dtype::uint16},
      {"uint32_t", dtype::uint32},  {"uint64_t", dtype::uint64}, {"index_t", dtype::int64},
      {"ptrdiff_t", dtype::int64},  {"size_t", dtype::uint64},   {"uintptr_t", dtype::uint64},
      {"bfloat16", dtype::bfloat16}};
  const auto* found = std::ranges::find(known, name, &std::pair<std::string_view, dtype>::first);
  return found != std::end(known) ? found->second : dtype::none;
}

/// What `using name = ...;` or `typedef ... name;` stands for, and the text before it.
std::pair<token_span, token_span> find_alias(std::string_view name, token_span context) {
  for (auto start = context.begin(); start != context.end(); ++start) {
    if (*start != "using" && *start != "typedef") continue;
    const token_span rest{start + 1, std::find(start, context.end(), ";")};
    if (rest.size() < 2) continue;
    const token_span before{context.begin(), start};
    if (*start == "typedef" && rest.back() == name) return {rest.first(rest.size() - 1), before};
    if (*start == "using" && rest[0] == name && rest[1] == "=") return {rest.subspan(2), before};
  }
  return {};
}

void read_type(token_span type, token_span context, parameter& parameter) {
  std::vector<token> words;
  int depth = 0;
  int stars = 0;
  bool is_const = false;
  for (const token& each : type) {
    depth += nesting_change(each);
    if (depth == 0 && each == "*") {
      ++stars;
      parameter.is_const = std::exchange(is_const, false);
    } else if (depth == 0 && is_qualifier(each)) {
      is_const |= each == "const";
    } else if (!is_among(each, {"std", "heddle", "hd", "::"})) {
      words.push_back(each);
    }
  }
  if (stars == 0) parameter.is_const = is_const;
  parameter.is_pointer = stars > 0;
  if (stars > 1 || words.empty()) return;
  if (stars == 0 && words.size() > 3 && is_among(words[0], {"view", "strided_view"}) &&
      find_alias(words[0].text, context).first.empty()) {
    const auto open = std::find(type.begin(), type.end(), "<");
    read_type(split_parameters({open + 1, type.end() - 1}).front(), context, parameter);
    parameter.is_view = true;
    return;
  }
  if (std::ranges::all_of(words, is_integer_word)) {
    parameter.dtype = integer_type(words);
  } else if (words.size() == 4 && words[0] == "complex" && words[1] == "<") {
    heddle::parameter part;
    read_type(token_span{words}.subspan(2, 1), context, part);
    if (row_of(part.dtype).family == family::real)
      parameter.dtype = dtype_with(family::complex, 2 * size_of(part.dtype));
  } else if (words.size() == 1) {
    const auto [meaning, before] = find_alias(words[0].text, context);
    heddle::parameter alias;
    alias.dtype = meaning.empty() ? named_type(words[0].text) : dtype::none;
    read_type(meaning, before, alias);
    if ((alias.is_pointer || alias.is_view) && parameter.is_pointer) return;
    parameter.is_view = alias.is_view;
    parameter.dtype = alias.dtype;
    parameter.is_const = alias.is_const || (parameter.is_const && !alias.is_pointer && !alias.is_view);
    parameter.is_pointer |= alias.is_pointer;
  }
}

}  // namespace

std::vector<token_span> split_parameters(token_span list) {
  std::vector<token_span> parts;
  if (list.empty() || (list.size() == 1 && list[0] == "void")) return parts;
  auto start = list.begin();
  int depth = 0;
  for (auto at = start; at != list.end(); ++at) {
    depth += nesting_change(*at);
    if (depth != 0 || *at != ",") continue;
    parts.emplace_back(start, at);
    start = at + 1;
  }
  parts.emplace_back(start, list.end());
  return parts;
}

parameter read_parameter(token_span declaration, token_span context) {
  parameter parameter{.name = {}, .declaration = spelling(declaration)};
  token_span type{declaration.begin(), std::find(declaration.begin(), declaration.end(), "=")};
  const auto brackets = std::find(type.begin(), type.end(), "[");
  const bool is_array = brackets != type.end();
  type = {type.begin(), brackets};
  if (type.size() > 1) {
    const token& last = type.back();
    const token_span rest = type.first(type.size() - 1);
    const bool is_keyword =
        is_qualifier(last) || is_integer_word(last) || is_among(last, {"bool", "float", "double", "void"});
    if (last.kind == token::sort::word && !is_keyword && rest.back() != "::" &&
        !std::ranges::all_of(rest, is_qualifier)) {
      parameter.name = last.text;
      type = rest;
    }
  }
  std::vector<token> decayed{type.begin(), type.end()};
  if (is_array) decayed.push_back({token::sort::mark, "*", 0});
  read_type(decayed, context, parameter);
  parameter.is_generic = std::find(type.begin(), type.end(), "auto") != type.end();
  return parameter;
}

}  // namespace heddle::detail::texts
