#include "plain_add.hpp"

#ifdef __CUDACC__
#include <cuda_runtime.h>

namespace {

__global__ void add(float* sum, const float* a, const float* b) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  sum[i] = a[i] + b[i];
}

}  // namespace

int add_the_plain_way(const float* a, const float* b, float* sum, int n) {
  const std::size_t bytes = n * sizeof(float);
  float* on_device[3]{};
  for (float*& each : on_device) {
    if (const cudaError_t status = cudaMalloc(&each, bytes); status != cudaSuccess) return status;
  }
  cudaMemcpy(on_device[0], a, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(on_device[1], b, bytes, cudaMemcpyHostToDevice);
  add<<<n / 256, 256>>>(on_device[2], on_device[0], on_device[1]);
  cudaMemcpy(sum, on_device[2], bytes, cudaMemcpyDeviceToHost);
  for (float* each : on_device) cudaFree(each);
  return cudaGetLastError();
}
#endif
