// Looking values up among a tensor's elements, and finding the distinct ones.
#pragma once

#include <cstdint>

#include "heddle/config.hpp"
#include "heddle/tensor/tensor.hpp"

namespace heddle::tensors {

/// Whether a value goes before the elements that equal it, or after them.
enum class side : std::uint8_t { left, right };

/// Where each value belongs in a vector that is in `sort`'s order, as int64s.
HEDDLE_API tensor searchsorted(const tensor& sorted, const tensor& values, side ties = side::left);

/// Whether each element of `x` equals some element of `among`.
HEDDLE_API tensor isin(const tensor& x, const tensor& among);

/// What `unique` finds besides the values.
struct unique_options {
  bool indices = false;
  bool inverse_indices = false;
  bool counts = false;
};

/// Those that weren't asked for aren't `valid`.
struct unique_elements {
  tensor values{};           ///< In `sort`'s order.
  tensor indices{};          ///< Where each first occurs, in index order.
  tensor inverse_indices{};  ///< For each element, the position of its value. It has the input's shape.
  tensor counts{};
};

/// The distinct elements, whose number it waits for. The two zeros are equal, and no two NaNs are.
HEDDLE_API unique_elements unique(const tensor& x, const unique_options& wanted = {});

}  // namespace heddle::tensors
