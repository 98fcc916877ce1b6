// The kernel library's headers, which every compiler is given. A machine that only runs programs has no copy
// of them.
#pragma once

#include <span>
#include <string_view>

#include "heddle/kernel/element_types.hpp"

namespace heddle::detail::jit {

struct header {
  const char* name;  ///< As an #include spells it.
  const char* text;
};

std::span<const header> kernel_library();
/// Changes whenever they do.
std::string_view kernel_library_digest();

/// An element type's name in the library.
constexpr std::string_view spelling_of(tensors::dtype type) {
  switch (type) {
#define HEDDLE_ROW(name, number, T, family) \
  case tensors::dtype::name:                \
    return #T;
    HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_ROW)
#undef HEDDLE_ROW
    default:
      return "void";
  }
}

}  // namespace heddle::detail::jit
