// A program's steps as C++, for the compilers of both a GPU and the host.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tensor/program.hpp"

namespace heddle::detail::fusion {

/// The text of a file in src/tensor/ that the build has embedded, such as "element.hpp".
std::string_view embedded_text(std::string_view name);

/// All that the expressions of this program need, in `heddle::detail::element`.
std::string prelude_for(const program& work, bool is_for_host);

/// A bool is a byte.
std::string_view spelling_of(tensors::dtype type);

/// For a step that converts, reinterprets or computes. `name_of` gives an earlier step's value.
std::string expression_for(const step& each, const std::function<std::string(int)>& name_of);

/// Equal for programs with the same steps and outputs.
std::string key_for_steps(const program& work);

}  // namespace heddle::detail::fusion
