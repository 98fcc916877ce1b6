#include "grids.hpp"
#include "openmp.hpp"

namespace bench::kinds {

forms by_openmp(const smoothing& p) {
  return in_parallel("OpenMP simd", [p] {
    const auto u = rows_of(p.side, p.from);
    const auto v = rows_of(p.side, p.to);
    const index_t end = p.side - 1;
#pragma omp for collapse(2) schedule(static) nowait
    for (index_t i = 1; i < end; ++i) {
      for (index_t j = 1; j < end; ++j) {
#pragma omp simd
        for (index_t k = 1; k < end; ++k) v(i, j, k) = smoothed(u, i, j, k);
      }
    }
  });
}

forms by_openmp(const diffusion& p) {
  return in_parallel("OpenMP simd", [p] {
    const auto u = rows_of(p.side, p.heat);
    const auto c = rows_of(p.side, p.conductivity);
    const auto v = rows_of(p.side, p.to);
    const index_t end = p.side - 1;
#pragma omp for schedule(static) nowait
    for (index_t i = 1; i < end; ++i) {
#pragma omp simd
      for (index_t j = 1; j < end; ++j) v(i, j) = diffused(u, c, i, j);
    }
  });
}

forms by_openmp(const turning& p) {
  // Under `omp simd`, g++ gives each lane a copy of the struct in memory, and then doesn't vectorise.
  return in_parallel("OpenMP", [p] {
    const auto [first, last] = my_share(p.count);
#pragma GCC ivdep
    for (index_t i = first; i < last; ++i) p.to[i] = turned(p.velocity[i], p.field[i]);
  });
}

forms by_openmp(const kicking& p) {
  return in_parallel("OpenMP simd, constant 3", [p] {
#pragma omp for simd schedule(static) nowait
    for (index_t i = 0; i < p.count; ++i) {
      const double lightness = p.lightness[i];
      for (int c = 0; c < 3; ++c)
        p.to[3 * i + c] = kicked(p.velocity[3 * i + c], p.force[3 * i + c], lightness);
    }
  });
}

}  // namespace bench::kinds
