// The table of the types that a tensor can hold.
#pragma once

#include "heddle/kernel/complex.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/float16.hpp"
#include "heddle/kernel/traits.hpp"

/// X(name, number, C++ type, family). The numbers never change.
// clang-format off
#define HEDDLE_DETAIL_ELEMENT_TYPES(X) \
  X(boolean, 1, bool, logical) \
  X(int8, 2, heddle::int8_t, signed_integer) \
  X(int16, 3, heddle::int16_t, signed_integer) \
  X(int32, 4, heddle::int32_t, signed_integer) \
  X(int64, 5, heddle::int64_t, signed_integer) \
  X(uint8, 6, heddle::uint8_t, unsigned_integer) \
  X(uint16, 7, heddle::uint16_t, unsigned_integer) \
  X(uint32, 8, heddle::uint32_t, unsigned_integer) \
  X(uint64, 9, heddle::uint64_t, unsigned_integer) \
  X(float16, 10, heddle::float16, real) \
  X(float32, 11, float, real) \
  X(float64, 12, double, real) \
  X(bfloat16, 13, heddle::bfloat16, real) \
  X(complex64, 14, heddle::complex<float>, complex) \
  X(complex128, 15, heddle::complex<double>, complex)
// clang-format on

namespace heddle::tensors {

/// An element type. Where an argument allows it, `none` asks for the default.
enum class dtype : uint8_t {
  none = 0,
#define HEDDLE_DETAIL_ROW(name, number, ...) name = (number),
  HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_DETAIL_ROW)
#undef HEDDLE_DETAIL_ROW
};

}  // namespace heddle::tensors

namespace heddle::detail {

enum class family : uint8_t { none, logical, signed_integer, unsigned_integer, real, complex };

struct element_type_row {
  tensors::dtype type;
  detail::family family;
  uint8_t size;
};

HEDDLE_FUNCTION constexpr element_type_row row_of(tensors::dtype type) {
  switch (type) {
#define HEDDLE_DETAIL_ROW(name, number, T, kind) \
  case tensors::dtype::name:                     \
    return {type, family::kind, sizeof(T)};
    HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_DETAIL_ROW)
#undef HEDDLE_DETAIL_ROW
    default:
      return {};
  }
}

/// The first type of this family and size, or `none`.
HEDDLE_FUNCTION constexpr tensors::dtype dtype_with(family kind, size_t size) {
#define HEDDLE_DETAIL_ROW(name, number, T, its_kind) \
  if (kind == family::its_kind && size == sizeof(T)) return tensors::dtype::name;
  HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_DETAIL_ROW)
#undef HEDDLE_DETAIL_ROW
  return tensors::dtype::none;
}

template <class T>
HEDDLE_FUNCTION constexpr tensors::dtype find_dtype() {
#define HEDDLE_DETAIL_ROW(name, number, Own, kind) \
  if (meta::is_same<T, Own>) return tensors::dtype::name;
  HEDDLE_DETAIL_ELEMENT_TYPES(HEDDLE_DETAIL_ROW)
#undef HEDDLE_DETAIL_ROW
  if constexpr (meta::is_integral<T>) {  // Such as char and long long.
    return dtype_with(meta::is_signed<T> ? family::signed_integer : family::unsigned_integer, sizeof(T));
  } else {
    return tensors::dtype::none;
  }
}

}  // namespace heddle::detail

namespace heddle::tensors {

HEDDLE_FUNCTION constexpr size_t size_of(dtype type) { return detail::row_of(type).size; }

/// The `dtype` of a C++ type, or `none`.
template <class T>
inline constexpr dtype dtype_of = detail::find_dtype<detail::meta::remove_cv<T>>();

}  // namespace heddle::tensors
