// The baselines that call glibc's vector functions, which it declares only under -ffast-math.
#include <algorithm>
#include <cmath>

#include "grids.hpp"
#include "openmp.hpp"
#include "rows.hpp"

namespace bench::kinds {

forms by_openmp(const pricing& p) {
  return in_parallel("OpenMP, libmvec", [p] {
#pragma omp for simd schedule(static) nowait
    for (index_t i = 0; i < p.count; ++i) p.to[i] = call_price<standard_maths>(p.spot[i], p.term[i]);
  });
}

forms by_openmp(const softmax& p) {
  return in_parallel("OpenMP, libmvec", [p] {
    const int width = p.width;
#pragma omp for schedule(static) nowait
    for (index_t row = 0; row < p.rows; ++row) {
      const float* __restrict__ x = p.from + row * width;
      float* __restrict__ y = p.to + row * width;
      float largest = x[0];
      for (int j = 0; j < width; ++j) largest = std::max(largest, x[j]);
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int j = 0; j < width; ++j) {
        y[j] = std::exp(x[j] - largest);
        sum += y[j];
      }
      const float scale = 1 / sum;
      for (int j = 0; j < width; ++j) y[j] *= scale;
    }
  });
}

}  // namespace bench::kinds
