// What a body's text shows of its subscripts. From it, each launch works out which parameters need no checks,
// and which are sure to be overrun. Whatever the text leaves in doubt is checked as the kernel runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "heddle/runtime_kernel.hpp"
#include "text/parameters.hpp"

namespace heddle::detail::texts {

/// The indices of a range come first, and then the body's own integers.
inline constexpr int most_variables = 64;

/// A node of an integer expression.
struct term {
  enum class sort : std::uint8_t {
    number,
    variable,
    scalar,
    count,
    extent,
    size,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    modulo,
    least,
    greatest,
    convert
  };

  sort is;
  int first = 0;   ///< A variable, a parameter, or the left operand.
  int second = 0;  ///< A dimension, or the right operand.
  index_t value = 0;
  tensors::dtype type = tensors::dtype::int32;  ///< Of a number, or what it is converted to.
  bool keeps_type = false;                      ///< Its narrow operands aren't promoted to `int`.
};

/// For a term that can't be worked out.
inline constexpr int unknown = -1;

enum class relation : std::uint8_t { less, less_equal, equal, not_equal, greater_equal, greater };

/// The body in the order of its text. What `bind` and `narrow` say holds until their scope is left.
struct statement {
  enum class sort : std::uint8_t {
    enter,
    leave,
    bind,       ///< `variable` has `type`, and values from terms[0] to terms[1].
    narrow,     ///< terms[1], which is `variable` plus or minus something, has relation `how` to terms[0].
    subscript,  ///< Of `parameter`, with the first `rank` terms.
  };

  sort is;
  int variable = 0;
  int parameter = 0;
  int rank = 0;
  std::array<int, max_text_rank> terms{unknown, unknown, unknown, unknown};
  relation how = relation::equal;
  tensors::dtype type = tensors::dtype::none;
  bool is_certain = false;  ///< Every index that the conditions allow gets here.
  std::string spelling{};
  int line = 0;
};

struct subscripts {
  std::vector<term> terms;
  std::vector<statement> statements;
  /// For each parameter: whether all its uses are listed, and whether each is `name[i]`.
  std::vector<bool> all_listed;
  std::vector<bool> only_at_own_index;
};

/// The names of a range's indices.
inline constexpr std::array<std::string_view, max_text_rank> index_names{"i", "j", "k", "l"};

subscripts read_subscripts(token_span body, token_span preamble, std::span<const parameter> parameters,
                           int rank);

}  // namespace heddle::detail::texts
