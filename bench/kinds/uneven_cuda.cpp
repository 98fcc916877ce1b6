#ifdef __CUDACC__
#include "cuda.hpp"
#include "uneven.hpp"

namespace bench::kinds {
namespace {

__global__ void escape(escaping p) {
  const int i = thread_y();
  const int j = thread_x();
  if (i < p.side && j < p.side) p.to[i * p.side + j] = escape_time(i, j, p.side, p.limit);
}

void launch_escape(const escaping& p) {
  escape<<<dim3{blocks(p.side, 16), blocks(p.side, 16)}, dim3{16, 16}>>>(p);
}

template <int Lanes>
__global__ void count_pairs(int count, const float* __restrict__ places, int* __restrict__ to) {
  const int i = thread_x() / Lanes;
  const int lane = thread_x() % Lanes;
  if (i >= count) return;
  const float here = places[i];
  int found = 0;
  for (int j = lane; j < i; j += Lanes) found += is_near(here, places[j]);
  found = lane_sum<Lanes>(found);
  if (lane == 0) to[i] = found;
}

__global__ void settle(int count, int round, const int* __restrict__ times, float* __restrict__ levels) {
  const int i = thread_x();
  if (i < count) levels[i] = settled(levels[i], times[i], round);
}

}  // namespace

forms by_cuda(const escaping& p) {
  return {on_gpu("CUDA", [p] { launch_escape(p); })};
}

forms by_cuda(const pairing& p) {
  return {on_gpu("a thread for each row",
                 [p] { count_pairs<1><<<blocks(p.count), block>>>(p.count, p.places, p.to); }),
          on_gpu("a warp for each row",
                 [p] { count_pairs<32><<<blocks(32 * p.count), block>>>(p.count, p.places, p.to); })};
}

forms by_cuda(const settling& p) {
  return {on_gpu("CUDA", [p] {
    launch_escape(p.first);
    const int count = p.first.side * p.first.side;
    for (int round = 0; round < p.rounds; ++round)
      settle<<<blocks(count), block>>>(count, round, p.first.to, p.levels);
  })};
}

}  // namespace bench::kinds
#endif
