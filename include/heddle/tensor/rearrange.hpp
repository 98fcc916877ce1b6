// Views, subscripts, assignment and joining. A negative axis counts from the end.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "heddle/config.hpp"
#include "heddle/tensor/tensor.hpp"

namespace heddle::tensors {

/// Some axes, as in `{1, 0}`, or if there is no value, all of them.
struct axes : std::optional<dims> {
  using optional::optional;
  axes() = default;
  axes(std::initializer_list<index_t> chosen) : optional{dims{chosen}} {}
};

/// As in Python. A bound that is left out is the end that the step starts from, or runs to.
struct slice {
  std::optional<index_t> start{};
  std::optional<index_t> stop{};
  index_t step = 1;
};
struct new_axis {};
struct ellipsis {};

/// One entry of a subscript. A tensor holds integers, or is a mask.
using subscript = std::variant<index_t, slice, new_axis, ellipsis, tensor>;

/// `x[at]`, as in NumPy: a view, unless an entry is a tensor. A mask waits, to count its elements.
HEDDLE_API tensor index(const tensor& x, std::span<const subscript> at);
inline tensor index(const tensor& x, std::initializer_list<subscript> at) { return index(x, std::span{at}); }

/// `x[at] = value`, as if the value were copied first. Of several values for one element, the last stays.
HEDDLE_API void assign(const tensor& x, std::span<const subscript> at, const operand& value);
inline void assign(const tensor& x, std::initializer_list<subscript> at, const operand& value) {
  assign(x, std::span{at}, value);
}
/// Sets all of `x`.
HEDDLE_API void assign(const tensor& x, const operand& value);

/// A view where the strides allow one, and else a copy. One extent may be -1.
HEDDLE_API tensor reshape(const tensor& x, const dims& shape);
/// A view with the axes in this order, or else reversed.
HEDDLE_API tensor permute_dims(const tensor& x, const axes& order = {});
/// A view with some axes in new places, and the others in their old order.
HEDDLE_API tensor moveaxis(const tensor& x, const dims& source, const dims& destination);
/// A view for each position along an axis.
HEDDLE_API std::vector<tensor> unstack(const tensor& x, index_t axis = 0);
/// A view that repeats elements, and can't be written.
HEDDLE_API tensor broadcast_to(const tensor& x, const dims& shape);
HEDDLE_API tensor expand_dims(const tensor& x, index_t axis);
/// A view without these axes of length one, or else without all such.
HEDDLE_API tensor squeeze(const tensor& x, const axes& dropped = {});
HEDDLE_API tensor flip(const tensor& x, const axes& reversed = {});

HEDDLE_API tensor concat(std::span<const tensor> parts, index_t axis = 0);
inline tensor concat(std::initializer_list<tensor> parts, index_t axis = 0) {
  return concat(std::span{parts}, axis);
}
HEDDLE_API tensor stack(std::span<const tensor> parts, index_t axis = 0);
inline tensor stack(std::initializer_list<tensor> parts, index_t axis = 0) {
  return stack(std::span{parts}, axis);
}
HEDDLE_API tensor take(const tensor& x, const tensor& indices, index_t axis);
HEDDLE_API tensor take_along_axis(const tensor& x, const tensor& indices, index_t axis = -1);
/// The indices of the elements that aren't zero, in index order, as a row for each axis.
HEDDLE_API tensor nonzero(const tensor& x);

}  // namespace heddle::tensors
