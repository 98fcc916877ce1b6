// Reading declarations of parameters. At a launch, the compiler has the last word on their types.
#pragma once

#include <span>
#include <vector>

#include "heddle/runtime_kernel.hpp"
#include "text/tokens.hpp"

namespace heddle::detail::texts {

using token_span = std::span<const token>;

/// The parts between the commas that no bracket holds. An empty list, or a lone `void`, has none.
std::vector<token_span> split_parameters(token_span list);

/// The name is empty if there is none. `context` is the text before it, which may declare aliases.
parameter read_parameter(token_span declaration, token_span context);

}  // namespace heddle::detail::texts
