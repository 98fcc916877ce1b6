// Putting a program's dimensions in the order of its memory, and running it.
#pragma once

#include <string_view>

#include "tensor/fusion/lowering.hpp"

namespace heddle::detail::fusion {

/// Finishes a program that has no cuts, and all its outputs.
void arrange(const queue& q, lowering& kernel);

/// Whether an arranged program's folds read a large array against the grain, which their order forces on
/// them.
bool folds_against_the_grain(const program& work);

/// Runs an arranged program, and notes in its nodes that it has computed them.
void launch(const queue& q, lowering& kernel, std::string_view name);

}  // namespace heddle::detail::fusion
