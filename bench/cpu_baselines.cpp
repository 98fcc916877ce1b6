#include "cpu_baselines.hpp"

namespace bench::plain {

void saxpy(std::int64_t n, float a, const float* __restrict x, float* __restrict y) {
  for (std::int64_t i = 0; i < n; ++i) y[i] += a * x[i];
}

void parallel_saxpy(std::int64_t n, float a, const float* x, float* y) {
#pragma omp parallel for simd schedule(static)
  for (std::int64_t i = 0; i < n; ++i) y[i] += a * x[i];
}

void parallel_triad(std::int64_t n, double scale, const double* b, const double* c, double* a) {
#pragma omp parallel for simd schedule(static)
  for (std::int64_t i = 0; i < n; ++i) a[i] = b[i] + scale * c[i];
}

double parallel_dot(std::int64_t n, const double* x, const double* y) {
  double sum = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : sum)
  for (std::int64_t i = 0; i < n; ++i) sum += x[i] * y[i];
  return sum;
}

void parallel_stencil(std::int64_t side, double centre, double neighbour, const double* from, double* to) {
  const std::int64_t plane = side * side;
#pragma omp parallel for collapse(2) schedule(static)
  for (std::int64_t i = 1; i < side - 1; ++i) {
    for (std::int64_t j = 1; j < side - 1; ++j) {
      const double* u = from + i * plane + j * side;
      double* v = to + i * plane + j * side;
#pragma omp simd
      for (std::int64_t k = 1; k < side - 1; ++k) {
        v[k] = centre * u[k] +
               neighbour * (u[k - plane] + u[k + plane] + u[k - side] + u[k + side] + u[k - 1] + u[k + 1]);
      }
    }
  }
}

}  // namespace bench::plain
