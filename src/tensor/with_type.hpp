// From a run-time element type to a C++ one.
#pragma once

#include <type_traits>

#include "heddle/tensor/types.hpp"
#include "tensor/element.hpp"

namespace heddle::detail::fusion {

/// Calls `f(T{})`. A bool is a byte. Steps work on the parts of complex numbers, so those have no case.
template <class F>
auto with_type(tensors::dtype type, const F& f) {
  switch (type) {
#define HEDDLE_ROW(name, number, T, kind)                                                             \
  case tensors::dtype::name:                                                                          \
    return f(std::conditional_t < family::kind == family::logical || family::kind == family::complex, \
             element::u8, T > {});
    HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_ROW)  // NOLINT(bugprone-branch-clone)
#undef HEDDLE_ROW
    default:
      return f(element::u8{});
  }
}

}  // namespace heddle::detail::fusion
