#ifdef __CUDACC__
#include <cub/device/device_reduce.cuh>
#include <limits>

#include "cuda.hpp"
#include "sums.hpp"

namespace bench::kinds {
namespace {

__global__ void fly(int count, const double* __restrict__ speeds, double* total) {
  const int i = thread_x();
  add_block(i < count ? flight_time(speeds[i]) : 0, total);
}

/// A warp takes a row at a time.
__global__ void sum_energy(int side, const double* __restrict__ density, const double* __restrict__ speed,
                           double* total) {
  const int inside = side - 2;
  double sum = 0;
  for (int row = thread_x() / 32; row < inside * inside; row += threads_x() / 32) {
    const int i = 1 + row / inside;
    const int j = 1 + row % inside;
    for (int k = 1 + thread_x() % 32; k <= inside; k += 32)
      sum += energy_at(rows_of(side, density), rows_of(side, speed), i, j, k);
  }
  add_block(sum, total);
}

struct summary {
  double sum, least, greatest;
};

struct summarise_samples {
  __host__ __device__ summary operator()(double x) const { return {x, x, x}; }
  __host__ __device__ summary operator()(const summary& a, const summary& b) const {
    return {a.sum + b.sum, fmin(a.least, b.least), fmax(a.greatest, b.greatest)};
  }
};

/// Each lane of a warp has its own copy of the cells, so only different warps contend.
template <class Problem>
__global__ void scatter(int count, const double* __restrict__ first, const double* __restrict__ second,
                        double* to) {
  __shared__ double sums[Problem::cells][32];
  const unsigned lane = threadIdx.x % 32;
  for (unsigned cell = threadIdx.x / 32; cell < Problem::cells; cell += block / 32) sums[cell][lane] = 0;
  __syncthreads();
  for (int i = thread_x(); i < count; i += threads_x())
    Problem::terms(first[i], second[i], [&](int cell, double term) { atomicAdd(&sums[cell][lane], term); });
  __syncthreads();
  for (unsigned cell = threadIdx.x / 32; cell < Problem::cells; cell += block / 32) {
    const double sum = lane_sum(sums[cell][lane]);
    if (lane == 0) atomicAdd(to + cell, sum);
  }
}

template <class Problem>
forms by_shared_cells(int count, const double* first, const double* second, double* to) {
  return {on_gpu("shared memory x 32", [=, all = resident_blocks()] {
    succeed(cudaMemsetAsync(to, 0, Problem::cells * sizeof(double)));
    scatter<Problem><<<all, block>>>(count, first, second, to);
  })};
}

}  // namespace

forms by_cuda(const flights& p) {
  return {on_gpu("CUDA, a warp to a block", [p] {
    succeed(cudaMemsetAsync(p.total, 0, sizeof(double)));
    fly<<<blocks(p.count, 32), 32>>>(p.count, p.speeds, p.total);
  })};
}

forms by_cuda(const energy& p) {
  return {on_gpu("a warp for each row", [p, all = resident_blocks()] {
    succeed(cudaMemsetAsync(p.total, 0, sizeof(double)));
    sum_energy<<<all, block>>>(p.side, p.density, p.speed, p.total);
  })};
}

forms by_cuda(const statistics& p) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return {by_cub("CUB transform-reduce", [p](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::TransformReduce(scratch, bytes, p.samples, reinterpret_cast<summary*>(p.to),
                                              p.count, summarise_samples{}, summarise_samples{},
                                              summary{0, infinity, -infinity});
  })};
}

forms by_cuda(const binning& p) { return by_shared_cells<binning>(p.count, p.x, p.weights, p.to); }

forms by_cuda(const depositing& p) { return by_shared_cells<depositing>(p.count, p.x, p.y, p.to); }

}  // namespace bench::kinds
#endif
