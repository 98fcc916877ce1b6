// Recognising a lambda that nvcc can't build for both sides, so that the error can say what to write instead.
#pragma once

#include <string_view>

namespace heddle::detail {

/// Always false under the other compilers, which take any lambda.
template <class Kernel>
consteval bool is_plain_lambda() {
#ifdef __NVCC__
  // No trait tells a closure from a struct, but nvcc's name for the type does.
  return std::string_view{__PRETTY_FUNCTION__}.find("[with Kernel = lambda [") != std::string_view::npos;
#else
  return false;
#endif
}

}  // namespace heddle::detail
