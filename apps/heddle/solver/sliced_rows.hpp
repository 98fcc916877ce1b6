#pragma once

#include <cstdint>
#include <heddle/heddle.hpp>

#include "solver/sliced_matrix.hpp"

namespace command {

/// A `sliced_matrix` as a kernel sees it.
struct sliced_rows {
  heddle::view<const slice> slices;
  heddle::view<const std::int64_t> tail_starts;
  heddle::view<const std::int32_t> columns;
  heddle::view<const double> values;
  /// Suits a GPU, and slows a CPU by up to a half. The result is the same.
  bool batch_loads;

  /// Row i times x, summed in column order.
  HEDDLE_FUNCTION double times(heddle::index_t i, const heddle::view<const double>& x) const {
    const auto row = static_cast<std::uint32_t>(i);
    const slice home = slices[row / slice_height];
    const heddle::index_t lane = row % slice_height;
    const heddle::index_t top = home.first + lane;
    double sum = batch_loads ? sum_in_batches(top, home.width, x) : sum_in_turn(top, home.width, x);
    if (home.tails != absent) {
      const std::int64_t end = tail_starts[home.tails + lane + 1];
      for (auto slot = tail_starts[home.tails + lane]; slot < end; ++slot) {
        sum += values[slot] * x[columns[slot]];
      }
    }
    return sum;
  }

 private:
  HEDDLE_FUNCTION double sum_in_turn(heddle::index_t slot, int width,
                                     const heddle::view<const double>& x) const {
    double sum = 0;
    for (int k = 0; k < width && columns[slot] != absent; ++k, slot += slice_height) {
      sum += values[slot] * x[columns[slot]];
    }
    return sum;
  }

  // A GPU thread stalls at the first use of a load, so all of a batch's loads come before its additions.
  HEDDLE_FUNCTION double sum_in_batches(heddle::index_t slot, int width,
                                        const heddle::view<const double>& x) const {
    double sum = 0;
    constexpr int batch = 8;
    for (int left = width; left > 0; left -= batch, slot += batch * slice_height) {
      std::int32_t column[batch];
      double value[batch];
      double factor[batch];
      HEDDLE_UNROLL
      for (int k = 0; k < batch; ++k) {
        column[k] = k < left ? columns[slot + (k * slice_height)] : absent;
        value[k] = k < left ? values[slot + (k * slice_height)] : 0;
      }
      HEDDLE_UNROLL
      for (int k = 0; k < batch; ++k) factor[k] = column[k] != absent ? x[column[k]] : 0;
      HEDDLE_UNROLL
      for (int k = 0; k < batch; ++k) {
        if (column[k] != absent) sum += value[k] * factor[k];
      }
    }
    return sum;
  }
};

}  // namespace command
