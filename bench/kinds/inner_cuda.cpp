#ifdef __CUDACC__
#include "cuda.hpp"
#include "inner.hpp"

namespace bench::kinds {
namespace {

__global__ void shine(int layers, int columns, const double* __restrict__ clearness,
                      const double* __restrict__ glow, double* __restrict__ light) {
  const int j = thread_x();
  if (j >= columns) return;
  double above = 0;
  for (int k = 0; k < layers; ++k) {
    const int at = k * columns + j;
    light[at] = above = light_below(above, clearness[at], glow[at]);
  }
}

__global__ void solve(int rows, int width, const double* __restrict__ diagonal,
                      const double* __restrict__ right, double* __restrict__ factors,
                      double* __restrict__ x) {
  if (thread_x() >= rows) return;
  const int first = thread_x() * width;
  elimination step;
  for (int at = first; at < first + width; ++at) {
    step = eliminated(step, diagonal[at], right[at]);
    factors[at] = step.factor;
    x[at] = step.value;
  }
  double after = 0;
  for (int at = first + width - 1; at >= first; --at) x[at] = after = substituted(after, factors[at], x[at]);
}

__global__ void filter(int count, int taps, const float* __restrict__ signal,
                       const float* __restrict__ weights, float* __restrict__ to) {
  const int i = thread_x();
  if (i >= count) return;
  float sum = 0;
  for (int k = 0; k < taps; ++k) sum += weights[k] * signal[i + k];
  to[i] = sum;
}

__global__ void attract(int count, const float* __restrict__ x, const float* __restrict__ y,
                        const float* __restrict__ z, float* __restrict__ to) {
  const int i = thread_x();
  if (i >= count) return;
  float sum = 0;
  for (int j = 0; j < count; ++j) sum += potential(x, y, z, i, j);
  to[i] = sum;
}

}  // namespace

forms by_cuda(const shining& p) {
  return {on_gpu("a thread for each column", [p] {
    shine<<<blocks(p.columns), block>>>(p.layers, p.columns, p.clearness, p.glow, p.light);
  })};
}

forms by_cuda(const solving& p) {
  const auto in_blocks = [&](int size) {
    return on_gpu("a thread for each row, " + std::to_string(size), [=] {
      solve<<<blocks(p.rows, size), size>>>(p.rows, p.width, p.diagonal, p.right, p.factors, p.x);
    });
  };
  return {in_blocks(64), in_blocks(block)};
}

forms by_cuda(const filtering& p) {
  return {on_gpu("CUDA",
                 [p] { filter<<<blocks(p.count), block>>>(p.count, p.taps, p.signal, p.weights, p.to); })};
}

forms by_cuda(const attracting& p) {
  return {on_gpu("a thread for each body",
                 [p] { attract<<<blocks(p.count, 128), 128>>>(p.count, p.x, p.y, p.z, p.to); })};
}

}  // namespace bench::kinds
#endif
