#include <algorithm>

#include "inner.hpp"
#include "openmp.hpp"

namespace bench::kinds {
namespace {

/// Solves `Rows` systems side by side, so that their divisions overlap. It divides the number of rows.
template <int Rows>
forms with_rows_together(const solving& p) {
  return in_parallel("OpenMP, " + std::to_string(Rows) + " at a time", [p] {
    const index_t width = p.width;
#pragma omp for schedule(static) nowait
    for (index_t first = 0; first < p.rows; first += Rows) {
      elimination steps[Rows];
      for (index_t j = 0; j < width; ++j) {
        for (int i = 0; i < Rows; ++i) {
          const index_t at = (first + i) * width + j;
          steps[i] = eliminated(steps[i], p.diagonal[at], p.right[at]);
          p.factors[at] = steps[i].factor;
          p.x[at] = steps[i].value;
        }
      }
      double after[Rows]{};
      for (index_t j = width - 1; j >= 0; --j) {
        for (int i = 0; i < Rows; ++i) {
          const index_t at = (first + i) * width + j;
          p.x[at] = after[i] = substituted(after[i], p.factors[at], p.x[at]);
        }
      }
    }
  });
}

}  // namespace

forms by_openmp(const shining& p) {
  return in_parallel("OpenMP simd, layers outside", [p] {
    const auto share = my_share(p.columns);
#pragma omp simd
    for (index_t j = share.first; j < share.second; ++j)
      p.light[j] = light_below(0, p.clearness[j], p.glow[j]);
    for (index_t k = 1; k < p.layers; ++k) {
      const index_t layer = k * p.columns;
#pragma omp simd
      for (index_t at = layer + share.first; at < layer + share.second; ++at)
        p.light[at] = light_below(p.light[at - p.columns], p.clearness[at], p.glow[at]);
    }
  });
}

forms by_openmp(const solving& p) { return with_rows_together<4>(p) + with_rows_together<8>(p); }

forms by_openmp(const filtering& p) {
  return in_parallel("OpenMP simd, taps outside", [p] {
    constexpr index_t piece = 1024;
#pragma omp for schedule(static) nowait
    for (index_t first = 0; first < p.count; first += piece) {
      const index_t last = std::min<index_t>(first + piece, p.count);
      std::fill(p.to + first, p.to + last, 0.0F);
      for (index_t k = 0; k < p.taps; ++k) {
        const float weight = p.weights[k];
#pragma omp simd
        for (index_t i = first; i < last; ++i) p.to[i] += weight * p.signal[i + k];
      }
    }
  });
}

forms by_openmp(const attracting& p) {
  return in_parallel("OpenMP simd", [p] {
#pragma omp for schedule(static) nowait
    for (index_t i = 0; i < p.count; ++i) {
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (index_t j = 0; j < p.count; ++j) sum += potential(p.x, p.y, p.z, i, j);
      p.to[i] = sum;
    }
  });
}

}  // namespace bench::kinds
