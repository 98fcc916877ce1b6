// Finding the parts of C++ statements among their tokens.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "text/parameters.hpp"

namespace heddle::detail::texts {

bool is_among(const token& word, std::initializer_list<std::string_view> words);

/// Whether the marks from `at` spell this operator, and no longer one. Each mark is a token of its own.
bool has_operator(token_span tokens, std::size_t at, std::string_view spelling);

/// The position of the bracket that closes the one at `at`, or the end.
std::size_t closing(token_span tokens, std::size_t at);
/// The first position of this operator outside all brackets, or the end.
std::size_t find_outer(token_span tokens, std::string_view spelling);
std::vector<token_span> split_outer(token_span tokens, std::string_view separator);
token_span without_parentheses(token_span tokens);

/// Whether the word at `at` follows `.`, `->` or `::`, and so names no variable.
bool is_member(token_span tokens, std::size_t at);
/// Whether it follows what may be a type.
bool may_be_declared(token_span tokens, std::size_t at);
/// Whether the word at `at` may be declared, assigned or have its address taken there.
bool may_change(token_span tokens, std::size_t at);
/// Whether a reference could be bound to it there.
bool stands_alone(token_span tokens, std::size_t at);
/// Whether the text may declare a reference, through which a variable could change unseen.
bool has_references(token_span tokens);

/// What becomes of `&name[...]`. An atomic step counts as using the element, and so as `none`.
enum class address_use : std::uint8_t { none, kept, passed };
address_use address_taken(token_span tokens, std::size_t at);

/// Adds the words of the preprocessor's lines to `words`. Returns false if those lines could hide a
/// declaration.
bool read_directives(token_span tokens, std::set<std::string_view>& words);

std::string spelling(token_span tokens);

}  // namespace heddle::detail::texts
