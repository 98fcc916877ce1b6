// The kernel library's headers, which every compiler is given. A machine that only runs programs has no copy
// of them.
#pragma once

#include <span>
#include <string_view>

namespace heddle::detail::jit {

struct header {
  const char* name;  ///< As an #include spells it.
  const char* text;
};

std::span<const header> kernel_library();
/// Changes whenever they do.
std::string_view kernel_library_digest();

}  // namespace heddle::detail::jit
