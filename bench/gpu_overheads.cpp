// What a launch, a graph and an allocation cost on a GPU.
#include "data.hpp"
#include "peers.hpp"

#ifdef __CUDACC__
#include "cuda.hpp"

namespace bench {
namespace {

constexpr int small = 256;

__global__ void increment(float* x, int n) {
  const auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) x[i] += 1;
}

void increment_by_heddle(const hd::queue& q, hd::view<float> x) {
  hd::for_each(q, x.size(), HEDDLE_KERNEL((hd::index_t i) { x[i] += 1; }));
}

/// Two small arrays that each side increments equally often.
struct counters {
  hd::queue q = gpu_queue();
  stream s;
  hd::array<float> ours = random_array<float>(q, {small}, 1);
  hd::array<float> theirs = ours.clone(q);
  hd::view<float> view = hd::inout(q, ours);

  counters() { q.wait(); }
  void by_heddle() const { increment_by_heddle(q, view); }
  void by_hand() { increment<<<1, small, 0, s>>>(theirs.data(), small); }
};

void launch() {
  constexpr int times = 500;
  counters c;
  hd::array<float> peers = c.ours.clone(c.q);
  c.q.wait();
  compare({.name = "launch",
           .heddle = repeated("for_each", c.q, times, [&] { c.by_heddle(); }),
           .baselines = {c.s.repeated("raw launch", times, [&] { c.by_hand(); })},
           .goal = time_at_most(1.05),
           .operations = times,
           .peers = with_kokkos(times, [&] { kokkos::increment(peers.data(), small); }),
           .rounds = 101});
  if (has_kokkos()) require_close(c.q, peers, c.theirs, 0);
  require_close(c.q, c.ours, c.theirs, 0);
}

void graph() {
  constexpr int kernels = 100;
  constexpr int times = 50;
  counters c;
  const hd::graph ours = hd::capture(c.q, [&] {
    for (int k = 0; k < kernels; ++k) c.by_heddle();
  });
  cudaGraph_t nodes = nullptr;
  cudaGraphExec_t theirs = nullptr;
  check(cudaStreamBeginCapture(c.s, cudaStreamCaptureModeRelaxed));
  for (int k = 0; k < kernels; ++k) c.by_hand();
  check(cudaStreamEndCapture(c.s, &nodes));
  check(cudaGraphInstantiate(&theirs, nodes, 0));
  compare({.name = "graph",
           .heddle = repeated("graph", c.q, times, [&] { ours.launch(c.q); }),
           .baselines = {c.s.repeated("raw graph", times, [&] { check(cudaGraphLaunch(theirs, c.s)); })},
           .goal = time_at_most(1.1),
           .operations = times * kernels});
  check(cudaGraphExecDestroy(theirs));
  check(cudaGraphDestroy(nodes));
  require_close(c.q, c.ours, c.theirs, 0);
}

void allocate() {
  constexpr int times = 2000;
  constexpr std::size_t bytes = std::size_t{4} << 20U;
  const hd::queue q = gpu_queue();
  const stream s;
  // By default the driver's pool gives its memory back at every wait.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keep_all = UINT64_MAX;
  check(cudaDeviceGetDefaultMemPool(&pool, 0));
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all));

  const void* ours = nullptr;
  void* theirs = nullptr;
  compare({.name = "allocate",
           .heddle = repeated("array", q, times, [&] { ours = hd::array<std::byte>{q, bytes}.data(); }),
           .baselines = {s.repeated("cudaMallocAsync", times,
                                    [&] {
                                      check(cudaMallocAsync(&theirs, bytes, s));
                                      check(cudaFreeAsync(theirs, s));
                                    })},
           .goal = speed_at_least(8),
           .operations = times,
           .peers = with_kokkos(times, [&] { kokkos::allocate_and_free(bytes); }),
           .rounds = 7});
  require(ours != nullptr && theirs != nullptr, "an allocation gave no memory");
}

const add_case launch_case{"launch", launch};
const add_case graph_case{"graph", graph};
const add_case allocate_case{"allocate", allocate};

}  // namespace
}  // namespace bench
#endif
