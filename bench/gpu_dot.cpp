// Dot products on a GPU, with the result on the host.
#include "data.hpp"
#include "loops.hpp"
#include "peers.hpp"

#ifdef __CUDACC__
#include <thrust/iterator/counting_iterator.h>

#include <cmath>
#include <cub/device/device_reduce.cuh>
#include <functional>

#include "cuda.hpp"

namespace bench {
namespace {

struct product_at {
  const double* x;
  const double* y;
  __device__ double operator()(int i) const { return __ldg(x + i) * __ldg(y + i); }
};

__global__ void nothing() {}

void dot_case(const char* name, int n, int times, bool against_empty_launch, target goal) {
  const hd::queue q = gpu_queue();
  const stream s;
  const auto x = random_array<double>(q, {n}, 1);
  const auto y = random_array<double>(q, {n}, 2);
  const auto xs = hd::in(q, x);
  const auto ys = hd::in(q, y);
  hd::array<double> theirs{q, 1, {.kind = hd::memory::pinned}};
  std::size_t bytes = 0;
  const auto by_cub = [&](void* scratch) {
    check(cub::DeviceReduce::TransformReduce(scratch, bytes, thrust::counting_iterator<int>{0}, theirs.data(),
                                             n, std::plus<>{}, product_at{x.data(), y.data()}, 0.0, s));
  };
  by_cub(nullptr);
  hd::array<std::byte> scratch{q, bytes};
  q.wait();

  double ours = 0;
  double peers = 0;
  const contender cub = s.repeated("CUB transform-reduce", times, [&] {
    by_cub(scratch.data());
    check(cudaStreamSynchronize(s));
  });
  const contender empty = s.repeated("empty launch and wait", times, [&] {
    nothing<<<1, 1, 0, s>>>();
    check(cudaStreamSynchronize(s));
  });
  comparison what{.name = name,
                  .heddle = repeated("reduce", q, times, [&] { ours = dot_by_heddle(q, xs, ys); }),
                  .baselines = {against_empty_launch ? empty : cub},
                  .goal = goal,
                  .operations = times,
                  .peers = with_kokkos(times, [&] { peers = kokkos::dot(x.data(), y.data(), n); }),
                  .rounds = 41};
  if (against_empty_launch) what.peers.push_back(cub);
  compare(what);
  if (has_kokkos()) require(std::fabs(peers / ours - 1) < 1e-12, "Kokkos's dot product differs");
  require(std::fabs(ours / *theirs.data() - 1) < 1e-12, "the dot products differ");
}

const add_case dot_small{"dot-small", [] { dot_case("dot-small", 4096, 200, true, time_at_most(1.1)); }};
const add_case dot_large{"dot-large",
                         [] { dot_case("dot-large", 1 << 27, 10, false, speed_at_least(0.98)); }};

}  // namespace
}  // namespace bench
#endif
