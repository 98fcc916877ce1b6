// The rules for types and shapes, which need no tensor.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "heddle/error.hpp"
#include "heddle/tensor.hpp"

namespace heddle::detail::fusion {

using tensors::dims;
using tensors::layout;
using tensors::number;
using tensors::op;
using tensors::operand;
using tensors::size_of;

constexpr bool is_float(dtype type) { return row_of(type).family == family::real; }
constexpr bool is_complex(dtype type) { return row_of(type).family == family::complex; }
constexpr bool is_inexact(dtype type) { return is_float(type) || is_complex(type); }
constexpr bool is_signed(dtype type) { return row_of(type).family == family::signed_integer; }
constexpr bool is_unsigned(dtype type) { return row_of(type).family == family::unsigned_integer; }
constexpr bool is_integer(dtype type) { return is_signed(type) || is_unsigned(type); }

/// `asked`, or `usual` for `none`. Throws for a number that is no type.
dtype type_or(dtype asked, dtype usual);
/// The type that any number of types promote to, whatever their order.
class promotion {
 public:
  void add(dtype type);
  /// `none` if nothing was added.
  dtype result() const;

 private:
  dtype exact_ = dtype::none;
  dtype inexact_ = dtype::none;
  /// Beside a float, two integer types needn't first find a type that holds both.
  dtype widest_integer_ = dtype::boolean;
};

/// The default type of a sum or a product.
dtype sum_type(dtype of);
/// The type in which arithmetic is done: float32 for the floats of 16 bits.
constexpr dtype working_type(dtype of) { return is_float(of) && size_of(of) == 2 ? dtype::float32 : of; }
/// The type of a complex type's parts. Any other type is its own.
constexpr dtype part_type(dtype of) {
  return is_complex(of) ? dtype_with(family::real, size_of(of) / 2) : of;
}
/// The least complex type that holds a float type's or a complex type's values.
constexpr dtype complex_type(dtype of) {
  return dtype_with(family::complex, 2 * size_of(working_type(part_type(of))));
}

/// Whether a number that isn't a float is in an integer type's range.
bool fits(const number& value, dtype type);
/// Throws unless the number is real and, truncated, is in the range of an integer type or bool.
void require_fit(const number& value, dtype type);
/// A number as an element, in the low bytes. Throws if an integer type can't hold it.
std::uint64_t bits_of(const number& value, dtype type);
number number_from(std::uint64_t bits, dtype type);
/// The 64 bits of an integer or a bool.
std::int64_t wrapped(const number& whole);
/// An integer type's or bool's least and greatest values, and a float type's infinities.
number lowest(dtype type);
number highest(dtype type);

/// The number of elements. Throws if an extent is negative, or the product is too large.
index_t count_of(const dims& shape);
/// The product of the extents from axis `first` up to, but without, `last`.
index_t count_of(const dims& shape, int first, int last);
dims repeated(index_t value, int count);
dims packed_strides(const dims& shape);
bool is_packed(const dims& shape, const dims& strides);
/// The strides with which elements repeat over a shape that theirs broadcasts to.
dims broadcast_strides(const dims& shape, const dims& strides, const dims& to);
dims broadcast(const dims& a, const dims& b);
bool broadcasts_to(const dims& shape, const dims& to);

/// The axes of a view, added from the front.
struct view_axes {
  void add(index_t extent, index_t stride) {
    shape.push_back(extent);
    strides.push_back(stride);
  }

  dims shape;
  dims strides;
};

/// The least and the greatest offset of any element, for a shape that isn't empty.
struct reach {
  index_t least = 0;
  index_t greatest = 0;
};
reach reach_of(const dims& shape, const dims& strides);

/// An axis counted from the front. Throws if there is no such axis.
int axis_of(index_t axis, int rank);
/// A bit for each axis. Throws if one is missing or repeated.
unsigned axis_set(const tensors::axes& chosen, int rank);
constexpr bool has_axis(unsigned set, int axis) { return (set >> static_cast<unsigned>(axis) & 1U) != 0; }

std::string text_of(const dims& values);
std::string text_of(const number& value);

}  // namespace heddle::detail::fusion
