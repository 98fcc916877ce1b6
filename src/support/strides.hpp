// Whether strided elements lie side by side.
#pragma once

#include <cstdint>

namespace heddle::detail {

/// Whether the elements are `unit` apart, counting with the last index the fastest, or else with the first.
template <class Numbers>
bool lie_side_by_side(int rank, const Numbers& extents, const Numbers& strides, std::int64_t unit,
                      bool is_column_major = false) {
  bool so_far = true;
  for (int k = 0; k < rank; ++k) {
    const int d = is_column_major ? k : rank - 1 - k;
    if (extents[d] == 0) return true;
    so_far = so_far && (extents[d] == 1 || strides[d] == unit);
    unit *= extents[d];
  }
  return so_far;
}

}  // namespace heddle::detail
