// Reads a body's integer expressions as terms.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "text/subscripts.hpp"

namespace heddle::detail::texts {

using names = std::set<std::string_view>;

bool is_integer(tensors::dtype type);

/// It takes a name for the variable that it knows, unless the name is `unsettled`.
class term_reader {
 public:
  subscripts found;

 protected:
  term_reader(token_span preamble, std::span<const parameter> parameters, names unsettled)
      : preamble_{preamble}, parameters_{parameters}, unsettled_{std::move(unsettled)} {}

  /// These three give a place among `found.terms`, or `unknown`.
  int add(const term& made);
  int number(std::string_view text);
  int expression(token_span tokens);

  std::optional<int> parameter_named(std::string_view name) const;
  std::optional<int> variable_named(const token& name) const;

  token_span preamble_;
  std::span<const parameter> parameters_;
  names unsettled_;
  /// Each variable's name and number, with the innermost last.
  std::vector<std::pair<std::string_view, int>> scope_;

 private:
  int atom(token_span tokens);
  /// A translator's operation, or a cast such as `int64_t(k)`.
  int call(const token& name, const std::vector<token_span>& given);
};

}  // namespace heddle::detail::texts
