#ifdef __CUDACC__
#include "cuda.hpp"
#include "matrices.hpp"

namespace bench::kinds {
namespace {

/// A block is `tile` threads wide and this many high, so each thread has several of a tile's rows.
constexpr int height = block / tile;
constexpr int rows_each = tile / height;

__global__ void multiply(int side, const float* __restrict__ a, const float* __restrict__ b,
                         float* __restrict__ c) {
  const int i = thread_y();
  const int j = thread_x();
  float sum = 0;
  for (int k = 0; k < side; ++k) sum += a[i * side + k] * b[k * side + j];
  c[i * side + j] = sum;
}

__global__ void multiply_tiles(int side, const float* __restrict__ a, const float* __restrict__ b,
                               float* __restrict__ c) {
  __shared__ float left[tile][tile];
  __shared__ float right[tile][tile];
  const unsigned row = blockIdx.y * tile;
  const unsigned column = blockIdx.x * tile;
  const unsigned j = threadIdx.x;
  float sums[rows_each]{};
  for (int step = 0; step < side; step += tile) {
    for (int r = 0; r < rows_each; ++r) {
      const unsigned i = threadIdx.y + r * height;
      left[i][j] = a[(row + i) * side + step + j];
      right[i][j] = b[(step + i) * side + column + j];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < tile; ++k) {
      for (int r = 0; r < rows_each; ++r) sums[r] += left[threadIdx.y + r * height][k] * right[k][j];
    }
    __syncthreads();
  }
  for (int r = 0; r < rows_each; ++r) c[(row + threadIdx.y + r * height) * side + column + j] = sums[r];
}

/// Each row of blocks sums a band of the matrix's rows.
__global__ void weigh_columns(int side, int band, const float* __restrict__ a, const float* __restrict__ x,
                              float* y) {
  const int j = thread_x();
  if (j >= side) return;
  const int first = thread_y() * band;
  float sum = 0;
  for (int i = first, last = min(first + band, side); i < last; ++i) sum += x[i] * a[i * side + j];
  atomicAdd(y + j, sum);
}

__global__ void transpose(int side, const float* __restrict__ from, float* __restrict__ to) {
  __shared__ float copy[tile][tile + 1];
  const unsigned row = blockIdx.y * tile;
  const unsigned column = blockIdx.x * tile;
  const unsigned j = threadIdx.x;
  for (int r = 0; r < rows_each; ++r) {
    const unsigned i = threadIdx.y + r * height;
    copy[i][j] = from[(row + i) * side + column + j];
  }
  __syncthreads();
  for (int r = 0; r < rows_each; ++r) {
    const unsigned i = threadIdx.y + r * height;
    to[(column + i) * side + row + j] = copy[j][i];
  }
}

}  // namespace

forms by_cuda(const multiplying& p) {
  const auto kernel = p.tiled ? multiply_tiles : multiply;
  const dim3 all{blocks(p.side, tile), blocks(p.side, p.tiled ? tile : height)};
  return {on_gpu(p.tiled ? "CUDA, tiles" : "CUDA",
                 [=] { kernel<<<all, dim3{tile, height}>>>(p.side, p.a, p.b, p.c); })};
}

forms by_cuda(const weighing_columns& p) {
  return {on_gpu("CUDA, bands of rows", [p] {
    constexpr int band = 128;
    succeed(cudaMemsetAsync(p.y, 0, p.side * sizeof(float)));
    weigh_columns<<<dim3{blocks(p.side), blocks(p.side, band)}, block>>>(p.side, band, p.a, p.x, p.y);
  })};
}

forms by_cuda(const transposing& p) {
  const dim3 all{blocks(p.side, tile), blocks(p.side, tile)};
  return {on_gpu("CUDA, tiles", [=] { transpose<<<all, dim3{tile, height}>>>(p.side, p.from, p.to); })};
}

}  // namespace bench::kinds
#endif
