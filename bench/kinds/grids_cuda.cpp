#ifdef __CUDACC__
#include "cuda.hpp"
#include "grids.hpp"

namespace bench::kinds {
namespace {

__global__ void smooth(int side, const double* __restrict__ from, double* __restrict__ to) {
  const int i = thread_z() + 1;
  const int j = thread_y() + 1;
  const int k = thread_x() + 1;
  if (i < side - 1 && j < side - 1 && k < side - 1)
    rows_of(side, to)(i, j, k) = smoothed(rows_of(side, from), i, j, k);
}

__global__ void diffuse(int side, const float* __restrict__ heat, const float* __restrict__ conductivity,
                        float* __restrict__ to) {
  const int i = thread_y() + 1;
  const int j = thread_x() + 1;
  if (i < side - 1 && j < side - 1)
    rows_of(side, to)(i, j) = diffused(rows_of(side, heat), rows_of(side, conductivity), i, j);
}

__global__ void turn(int count, const vector3* __restrict__ velocity, const vector3* __restrict__ field,
                     vector3* __restrict__ to) {
  const int i = thread_x();
  if (i < count) to[i] = turned(velocity[i], field[i]);
}

__global__ void kick(int count, const double* __restrict__ velocity, const double* __restrict__ force,
                     const double* __restrict__ lightness, double* __restrict__ to) {
  const int at = thread_x();
  if (at < 3 * count) to[at] = kicked(velocity[at], force[at], lightness[at / 3]);
}

__global__ void price(int count, const double* __restrict__ spot, const double* __restrict__ term,
                      double* __restrict__ to) {
  const int i = thread_x();
  if (i < count) to[i] = call_price<standard_maths>(spot[i], term[i]);
}

}  // namespace

forms by_cuda(const smoothing& p) {
  const auto in_blocks = [&](const char* name, dim3 shape) {
    const dim3 all{blocks(p.side - 2, shape.x), blocks(p.side - 2, shape.y), blocks(p.side - 2, shape.z)};
    return on_gpu(name, [=] { smooth<<<all, shape>>>(p.side, p.from, p.to); });
  };
  return {in_blocks("CUDA, 128 x 2 x 1", {128, 2, 1}), in_blocks("CUDA, 32 x 4 x 4", {32, 4, 4})};
}

forms by_cuda(const diffusion& p) {
  const auto in_blocks = [&](const char* name, dim3 shape) {
    const dim3 all{blocks(p.side - 2, shape.x), blocks(p.side - 2, shape.y)};
    return on_gpu(name, [=] { diffuse<<<all, shape>>>(p.side, p.heat, p.conductivity, p.to); });
  };
  return {in_blocks("CUDA, 256 x 1", {256, 1}), in_blocks("CUDA, 64 x 4", {64, 4})};
}

forms by_cuda(const turning& p) {
  return {on_gpu("CUDA", [p] { turn<<<blocks(p.count), block>>>(p.count, p.velocity, p.field, p.to); })};
}

forms by_cuda(const kicking& p) {
  return {on_gpu("CUDA, constant 3", [p] {
    kick<<<blocks(3 * p.count), block>>>(p.count, p.velocity, p.force, p.lightness, p.to);
  })};
}

forms by_cuda(const pricing& p) {
  return {on_gpu("CUDA", [p] { price<<<blocks(p.count), block>>>(p.count, p.spot, p.term, p.to); })};
}

}  // namespace bench::kinds
#endif
