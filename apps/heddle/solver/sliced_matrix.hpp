#pragma once

#include <cstdint>
#include <vector>

#include "matrix/sparse_matrix.hpp"

namespace command {

/// Rows that are stored together, so that neighbouring GPU threads read neighbouring addresses.
inline constexpr std::int64_t slice_height = 32;

/// The column of a slot that holds no entry, and the `tails` of a slice whose rows all fit its width.
inline constexpr std::int32_t absent = -1;

/// Entry k < `width` of the slice's row r is in slot `first + k * slice_height + r`.
/// Any further ones fill the slots from `tail_starts[tails + r]` up to `tail_starts[tails + r + 1]`.
struct alignas(16) slice {
  std::int64_t first;
  std::int32_t width;
  std::int32_t tails;
};

/// Sliced ELLPACK. Rows keep their column order. No slice's block is more than half padding: a few long rows
/// spill into tails instead of widening it.
struct sliced_matrix {
  std::vector<slice> slices;
  std::vector<std::int64_t> tail_starts;
  std::vector<std::int32_t> columns;
  std::vector<double> values;
};

sliced_matrix to_slices(const sparse_matrix& a);

}  // namespace command
