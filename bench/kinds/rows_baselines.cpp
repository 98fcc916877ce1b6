#include <algorithm>

#include "openmp.hpp"
#include "rows.hpp"

namespace bench::kinds {
namespace {

float sum_of(const float* from, index_t first, index_t last) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (index_t j = first; j < last; ++j) sum += from[j];
  return sum;
}

/// Vectorises across the rows.
template <int Width>
forms with_constant_width(const row_sums& p) {
  return in_parallel("OpenMP simd, constant " + std::to_string(Width), [p] {
#pragma omp for simd schedule(static) nowait
    for (index_t row = 0; row < p.rows; ++row) {
      float sum = 0;
      for (int j = 0; j < Width; ++j) sum += p.from[row * Width + j];
      p.to[row] = sum;
    }
  });
}

/// Every thread takes a piece of every row. Several vectors of sums hide the latency of an addition.
forms with_split_rows(const row_sums& p) {
  return in_parallel("OpenMP simd, split rows", [p] {
    constexpr int lanes = 64;
    const auto [first, last] = my_share(p.width);
    std::vector<float> mine(p.rows);
    for (index_t row = 0; row < p.rows; ++row) {
      const float* const from = p.from + row * p.width;
      float sums[lanes]{};
      index_t j = first;
      for (; j + lanes <= last; j += lanes) {
        for (int lane = 0; lane < lanes; ++lane) sums[lane] += from[j + lane];
      }
      mine[row] = sum_of(sums, 0, lanes) + sum_of(from, j, last);
    }
    add_up(p.rows, mine.data(), p.to);
  });
}

template <bool Simd>
void multiply_row(const sparse_product& p, index_t row) {
  const index_t first = p.offsets[row];
  const index_t last = p.offsets[row + 1];
  double sum = 0;
  if constexpr (Simd) {
#pragma omp simd reduction(+ : sum)
    for (index_t k = first; k < last; ++k) sum += p.values[k] * p.x[p.columns[k]];
  } else {
    for (index_t k = first; k < last; ++k) sum += p.values[k] * p.x[p.columns[k]];
  }
  p.y[row] = sum;
}

/// Gives each thread rows with an even share of the entries.
template <bool Simd>
forms with_even_entries(const char* name, const sparse_product& p) {
  return in_parallel(name, [p] {
    const auto row_at = [&](index_t entry) {
      return std::lower_bound(p.offsets, p.offsets + p.rows, entry) - p.offsets;
    };
    const auto [first, last] = my_share(p.offsets[p.rows] + 1);
    for (index_t row = row_at(first), end = row_at(last); row < end; ++row) multiply_row<Simd>(p, row);
  });
}

}  // namespace

forms by_openmp(const row_sums& p) {
  if (p.width > p.rows) return with_split_rows(p);
  const forms any_width = in_parallel("OpenMP simd", [p] {
#pragma omp for schedule(static) nowait
    for (index_t row = 0; row < p.rows; ++row) p.to[row] = sum_of(p.from + row * p.width, 0, p.width);
  });
  return p.width == 8 ? any_width + with_constant_width<8>(p) : any_width;
}

forms by_openmp(const sparse_product& p) {
  const forms dynamic = in_parallel("OpenMP dynamic", [p] {
#pragma omp for schedule(dynamic, 256) nowait
    for (index_t row = 0; row < p.rows; ++row) multiply_row<false>(p, row);
  });
  return dynamic + with_even_entries<false>("OpenMP, even entries", p) +
         with_even_entries<true>("OpenMP simd, even entries", p);
}

}  // namespace bench::kinds
