// Finding the compiler for this processor, and running it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "heddle/tools.hpp"
#include "jit/gpu_code.hpp"

namespace heddle::detail::jit {

using words = std::vector<std::string>;

std::string joined(const words& command);

/// The options in CXX, which may change what a source means.
words users_options();

/// The shared library that `source` compiles to, from the disk cache or the compiler. It fails as
/// `compile_for_gpu` does.
std::string compile_library(std::string_view source, const words& options, const origin& from);

tool_info describe_host_compiler();

}  // namespace heddle::detail::jit
