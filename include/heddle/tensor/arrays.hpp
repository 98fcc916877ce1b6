// An array and a tensor over the same memory.
#pragma once

#include "heddle/array.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/tensor/tensor.hpp"

namespace heddle::detail::fusion {
HEDDLE_API void require_array(const tensors::layout& elements, tensors::dtype type, int rank,
                              source_location where);
}  // namespace heddle::detail::fusion

namespace heddle::tensors {

/// A tensor over an array's memory, which it keeps alive. Its indices start from zero.
template <class T, int Rank>
tensor as_tensor(const queue& q, array<T, Rank>& elements) {
  static_assert(dtype_of<T> != dtype::none,
                "heddle: a tensor's elements are bools, integers, or real or complex floats");
  dims shape;
  for (int d = 0; d < Rank; ++d) shape.push_back(elements.extent(d));
  return tensors::adopt(q, {.data = elements.data(), .dtype = dtype_of<T>, .shape = shape});
}

/// An array over a tensor's memory, for as long as the loan lasts. The type and rank must be the tensor's.
template <class T, int Rank = 1>
array<T, Rank> as_array(const queue& q, const loan& lent,
                        source_location where = source_location::current()) {
  detail::fusion::require_array(lent.elements, dtype_of<T>, Rank, where);
  indices<Rank> upper{};
  for (int d = 0; d < Rank; ++d) upper[d] = lent.elements.shape[d];
  return array<T, Rank>::adopt(q, static_cast<T*>(lent.elements.data), box<Rank>::between({}, upper),
                               "tensor", where);
}

template <class T, int Rank = 1>
void as_array(const queue& q, const loan&& lent) = delete;

}  // namespace heddle::tensors
