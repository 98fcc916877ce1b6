#include <algorithm>

#include "matrices.hpp"
#include "openmp.hpp"

namespace bench::kinds {
namespace {

void add_multiple(index_t count, float scale, const float* from, float* to) {
#pragma omp simd
  for (index_t j = 0; j < count; ++j) to[j] += scale * from[j];
}

forms by_rows(const multiplying& p) {
  return in_parallel("OpenMP simd, i k j", [p] {
    const index_t side = p.side;
#pragma omp for schedule(static) nowait
    for (index_t i = 0; i < side; ++i) {
      std::fill_n(p.c + i * side, side, 0.0F);
      for (index_t k = 0; k < side; ++k)
        add_multiple(side, p.a[i * side + k], p.b + k * side, p.c + i * side);
    }
  });
}

forms by_tiles(const multiplying& p) {
  return in_parallel("OpenMP simd, tiles", [p] {
    const index_t side = p.side;
#pragma omp for collapse(2) schedule(static) nowait
    for (index_t row = 0; row < side; row += tile) {
      for (index_t column = 0; column < side; column += tile) {
        alignas(64) float sums[tile][tile]{};
        alignas(64) float right[tile][tile];
        for (index_t step = 0; step < side; step += tile) {
          for (int k = 0; k < tile; ++k) {
#pragma omp simd
            for (int j = 0; j < tile; ++j) right[k][j] = p.b[(step + k) * side + column + j];
          }
          for (int i = 0; i < tile; ++i) {
            const float* const left = p.a + (row + i) * side + step;
#pragma omp simd
            for (int j = 0; j < tile; ++j) {
              float sum = sums[i][j];
#pragma GCC unroll 32
              for (int k = 0; k < tile; ++k) sum += left[k] * right[k][j];
              sums[i][j] = sum;
            }
          }
        }
        for (int i = 0; i < tile; ++i) std::copy_n(sums[i], tile, p.c + (row + i) * side + column);
      }
    }
  });
}

}  // namespace

forms by_openmp(const multiplying& p) { return p.tiled ? by_tiles(p) : by_rows(p); }

forms by_openmp(const weighing_columns& p) {
  const forms split_columns = in_parallel("OpenMP simd, split columns", [p] {
    const auto [first, last] = my_share(p.side);
    std::vector<float> mine(last - first);
    for (index_t i = 0; i < p.side; ++i)
      add_multiple(last - first, p.x[i], p.a + i * p.side + first, mine.data());
    std::copy(mine.begin(), mine.end(), p.y + first);
  });
  return split_columns + in_parallel("OpenMP simd, split rows", [p] {
           const auto [first, last] = my_share(p.side);
           std::vector<float> mine(p.side);
           for (index_t i = first; i < last; ++i) add_multiple(p.side, p.x[i], p.a + i * p.side, mine.data());
           add_up(p.side, mine.data(), p.y);
         });
}

forms by_openmp(const transposing& p) {
  return in_parallel("OpenMP, tiles", [p] {
    const index_t side = p.side;
#pragma omp for collapse(2) schedule(static) nowait
    for (index_t row = 0; row < side; row += tile) {
      for (index_t column = 0; column < side; column += tile) {
        for (index_t i = row; i < row + tile; ++i) {
#pragma omp simd
          for (index_t j = column; j < column + tile; ++j) p.to[i * side + j] = p.from[j * side + i];
        }
      }
    }
  });
}

}  // namespace bench::kinds
