// From a run-time element type to a C++ one.
#pragma once

#include "heddle/tensor/types.hpp"
#include "tensor/element.hpp"

namespace heddle::detail::fusion {

/// Calls `f(T{})`. A bool is a byte.
template <class F>
auto with_type(tensors::dtype type, const F& f) {
  using enum tensors::dtype;
  switch (type) {
    case int8:  // NOLINT(bugprone-branch-clone)
      return f(element::i8{});
    case int16:
      return f(element::i16{});
    case int32:
      return f(element::i32{});
    case int64:
      return f(element::i64{});
    case uint16:
      return f(element::u16{});
    case uint32:
      return f(element::u32{});
    case uint64:
      return f(element::u64{});
    case float16:
      return f(element::f16{});
    case float32:
      return f(element::f32{});
    case float64:
      return f(element::f64{});
    default:
      return f(element::u8{});
  }
}

}  // namespace heddle::detail::fusion
