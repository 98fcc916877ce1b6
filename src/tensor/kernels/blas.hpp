// What the BLAS libraries have in common.
#pragma once

#include <climits>
#include <optional>

#include "heddle/tools.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {

/// A matrix as BLAS takes it: rows without gaps that are `leading` elements apart, or else such columns.
struct blas_matrix {
  bool transposed;
  int leading;
};

/// Empty if BLAS can't take these strides.
inline std::optional<blas_matrix> as_blas(const matrices& given, index_t rows, index_t columns) {
  const auto with = [](bool transposed, index_t lines, index_t apart, index_t length,
                       index_t step) -> std::optional<blas_matrix> {
    // The stride of a single line, or of a line's single element, means nothing.
    const index_t leading = lines == 1 ? length : apart;
    if ((step != 1 && length > 1) || leading < length || leading > INT_MAX) return std::nullopt;
    return blas_matrix{transposed, static_cast<int>(leading)};
  };
  if (given.batch_stride < 0) return std::nullopt;
  const auto by_rows = with(false, rows, given.row_stride, columns, given.column_stride);
  return by_rows ? by_rows : with(true, columns, given.column_stride, rows, given.row_stride);
}

tool_info describe_host_blas();
/// Nothing if the vendor's module is missing or uses no BLAS.
std::optional<tool_info> describe_module_blas(policy vendor);

}  // namespace heddle::detail::fusion

/// A module that uses a BLAS exports this too. What it points to lasts as long as the process.
extern "C" HEDDLE_API const heddle::tool_info* heddle_tensor_blas();
