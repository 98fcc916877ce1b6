// New tensors that shift, repeat or leave out another's elements.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "heddle/config.hpp"
#include "heddle/tensor/tensor.hpp"

namespace heddle::tensors {

/// The elements moved `shift` places up an axis. Those that pass its end come round to its start.
HEDDLE_API tensor roll(const tensor& x, index_t shift, index_t axis);
/// Each slice along an axis, several times in a row. `counts` is a number, or a vector with one for each
/// slice, whose total it waits for.
HEDDLE_API tensor repeat(const tensor& x, const operand& counts, index_t axis);
/// Copies of the whole, side by side. The counts line up with the last axes, and any more add axes in front.
HEDDLE_API tensor tile(const tensor& x, const dims& counts);
/// Each matrix, with zeros above the diagonal that is `k` above the main one.
HEDDLE_API tensor tril(const tensor& x, index_t k = 0);
/// The same, with zeros below it.
HEDDLE_API tensor triu(const tensor& x, index_t k = 0);

/// Whether the first two coordinates of a grid run along its columns and rows, or its rows and columns.
enum class indexing : std::uint8_t { xy, ij };

/// For each vector of coordinates, its value at every point of the grid that they all span.
HEDDLE_API std::vector<tensor> meshgrid(std::span<const tensor> vectors, indexing order = indexing::xy);
inline std::vector<tensor> meshgrid(std::initializer_list<tensor> vectors, indexing order = indexing::xy) {
  return meshgrid(std::span{vectors}, order);
}

}  // namespace heddle::tensors
