// Working out, for one launch, how far the body's subscripts reach.
#pragma once

#include <bitset>
#include <optional>
#include <span>

#include "heddle/kernel/text/facts.hpp"
#include "text/kernel.hpp"

namespace heddle::detail::texts {

/// A subscript that some iteration is sure to use, and that is out of bounds.
struct overrun {
  const statement* use;
  int dimension;
  index_t index;
};

struct reach {
  std::bitset<most_parameters> proven;  ///< The parameters whose subscripts are all in bounds.
  std::optional<overrun> sure_overrun;
};

/// The bounds in which a parameter's subscripts must lie. None if the argument's length isn't known.
std::optional<any_box> bounds_of(const erased_argument& given, const type_facts& parameter);

reach find_reach(const subscripts& text, const any_box& range, argument_span arguments,
                 std::span<const type_facts> parameters);

}  // namespace heddle::detail::texts
