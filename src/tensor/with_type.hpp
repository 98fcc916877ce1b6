// From a run-time element type to a C++ one.
#pragma once

#include <type_traits>

#include "heddle/tensor/types.hpp"
#include "tensor/element.hpp"

namespace heddle::detail::fusion {

/// Calls `f(T{})`. A bool is a byte.
template <class F>
auto with_type(tensors::dtype type, const F& f) {
  switch (type) {
#define HEDDLE_ROW(name, number, T, family) \
  case tensors::dtype::name:                \
    return f(std::conditional_t<std::is_same_v<T, bool>, element::u8, T>{});
    HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_ROW)  // NOLINT(bugprone-branch-clone)
#undef HEDDLE_ROW
    default:
      return f(element::u8{});
  }
}

}  // namespace heddle::detail::fusion
