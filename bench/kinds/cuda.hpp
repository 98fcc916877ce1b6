// What the CUDA baselines share. They run on the default stream, which Heddle's queue doesn't use.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>
#include <utility>

#include "plain.hpp"

namespace bench::kinds {

inline void succeed(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
}

inline form on_gpu(std::string name, std::function<void()> step) {
  return {std::move(name), std::move(step), [] {
            succeed(cudaStreamSynchronize(nullptr));
            succeed(cudaGetLastError());
          }};
}

inline std::shared_ptr<void> device_memory(std::size_t bytes) {
  void* memory = nullptr;
  succeed(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

/// `call(scratch, bytes)` is one of CUB's, and gets its scratch memory beforehand.
template <class Call>
form by_cub(std::string name, Call call) {
  std::size_t bytes = 0;
  succeed(call(nullptr, bytes));
  const auto scratch = device_memory(bytes);
  return on_gpu(std::move(name), [=] {
    std::size_t size = bytes;
    succeed(call(scratch.get(), size));
  });
}

inline constexpr int block = 256;

inline unsigned blocks(index_t items, index_t per_block = block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

/// As many blocks of the usual size as the card holds at once.
inline unsigned resident_blocks() {
  int multiprocessors = 0;
  succeed(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  return 8U * multiprocessors;
}

__device__ inline int thread_x() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }
__device__ inline int thread_y() { return static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y); }
__device__ inline int thread_z() { return static_cast<int>(blockIdx.z * blockDim.z + threadIdx.z); }
__device__ inline int threads_x() { return static_cast<int>(gridDim.x * blockDim.x); }

/// The sum over each group of `Lanes` neighbouring threads. The whole warp calls it.
template <int Lanes = 32, class T>
__device__ T lane_sum(T value) {
  for (int distance = Lanes / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

/// Adds every thread's value to `total`, with one atomic for the block.
template <class T>
__device__ void add_block(T value, T* total) {
  __shared__ T of_warps[32];
  value = lane_sum(value);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  value = lane_sum(threadIdx.x < blockDim.x / 32 ? of_warps[threadIdx.x] : T{});
  if (threadIdx.x == 0) atomicAdd(total, value);
}

}  // namespace bench::kinds
