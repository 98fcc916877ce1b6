// Scatter sums beside the best of OpenMP's three ways, and of CUDA's idioms.
#include "scatter.hpp"

#include <string>
#include <vector>

#include "data.hpp"
#include "scatter_baselines.hpp"

#ifdef __CUDACC__
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "cuda.hpp"
#endif

namespace bench {
namespace {

struct shape {
  int log_cells;
  int run;  ///< Neighbouring terms that aim at one cell, as those of sorted particles do.
  bool has_both_signs = false;
};
constexpr shape shapes[] = {{4, 1},  {8, 1},  {12, 1},  {14, 1},  {16, 1},
                            {20, 1}, {24, 1}, {12, 24}, {20, 24}, {6, 1, true}};

template <class T>
struct problem {
  hd::queue q;
  shape form;
  int count;
  int size = 1 << form.log_cells;
  hd::array<int> places{q, count};
  hd::array<T> terms = random_array<T>(q, {count}, 2);
  hd::array<T> ours{q, size};
  hd::array<T> theirs{q, size};

  void make_inputs() {
    const auto to = hd::out(q, places);
    const int run = form.run;
    const int cells = size;
    hd::for_each(q, count, HEDDLE_KERNEL((hd::index_t i) { to[i] = static_cast<int>(random_bits(i / run, 1) % cells); }));
    if (form.has_both_signs) {
      const auto each = hd::inout(q, terms);
      hd::for_each(q, count, HEDDLE_KERNEL((hd::index_t i) { each[i] -= T{0.5}; }));
    }
    hd::fill(q, ours, T{});
    hd::fill(q, theirs, T{});
    q.wait();
  }

  /// Both forms, each beside the same baselines.
  void time(const char* family, const std::vector<contender>& baselines) {
    const std::string name = std::string{family} + (sizeof(T) == 4 ? "/f32/2^" : "/f64/2^") +
                             std::to_string(form.log_cells) + (form.run > 1 ? "/runs" : "") +
                             (form.has_both_signs ? "/signed" : "");
    const auto by = [this](decltype(&deposit<T>) function) {
      return repeated("scatter_sum", q, 1, [this, function] {
        function(q, hd::in(q, places), hd::in(q, terms), hd::inout(q, ours));
      });
    };
    const contender usual = by(deposit<T>);
    const contender reproducible = by(deposit_reproducibly<T>);
    compare(
        {.name = name, .heddle = usual, .baselines = baselines, .goal = speed_at_least(0.9), .rounds = 5});
    compare({.name = name + "/fixed",
             .heddle = reproducible,
             .baselines = baselines,
             .goal = speed_at_least(0.45),
             .rounds = 5});

    const auto from_zero = [&](const contender& each, hd::array<T>& cells) {
      hd::fill(q, cells, T{});
      q.wait();
      each.run();
    };
    // A float that takes a million terms one at a time is off by a part in a thousand.
    const double tolerance = (static_cast<double>(count) / size + 100) * (sizeof(T) == 4 ? 2e-3 : 1e-11);
    for (const contender* each : {&usual, &reproducible}) {
      from_zero(*each, ours);
      from_zero(baselines.back(), theirs);
      require_close(q, ours, theirs, tolerance);
    }
  }
};

template <class T>
void on_cpu() {
  for (const shape form : shapes) {
    problem<T> p{hd::queue{hd::device::select("threads")}, form, 1 << 25};
    p.make_inputs();
    hd::array<T> copies{p.q, hd::index_t{p.q.device().info().multiprocessors} * (p.size + 32)};
    const plain::deposit<T> plain{p.count, p.places.data(), p.terms.data(), p.size, p.theirs.data()};
    std::vector<contender> baselines;
    // On fewer cells, atomics take seconds.
    if (form.log_cells >= 16) baselines.push_back({"OpenMP atomics", [&] { plain.by_atomics(); }});
    if (form.log_cells <= 16)
      baselines.push_back({"OpenMP array reduction", [&] { plain.by_array_reduction(); }});
    baselines.push_back({"OpenMP private copies", [&] { plain.by_private_copies(copies.data()); }});
    p.time("cpu-scatter", baselines);
  }
}

const add_case cpu_case{"cpu-scatter", [] {
                          on_cpu<double>();
                          on_cpu<float>();
                        }};

#ifdef __CUDACC__

template <class T>
__global__ void by_atomics(const int* __restrict__ places, const T* __restrict__ terms, T* cells) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(cells + places[i], terms[i]);
}

template <class T>
__global__ void by_warp_groups(const int* __restrict__ places, const T* __restrict__ terms, T* cells) {
  namespace cg = cooperative_groups;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto group = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), places[i]);
  const T sum = cg::reduce(group, terms[i], cg::plus<T>{});
  if (group.thread_rank() == 0) atomicAdd(cells + places[i], sum);
}

/// `copies` is a power of two, and neighbouring threads use different ones.
template <class T>
__global__ void by_shared_memory(int count, const int* __restrict__ places, const T* __restrict__ terms,
                                 int size, int copies, T* cells) {
  extern __shared__ __align__(8) unsigned char room[];
  T* const sums = reinterpret_cast<T*>(room);
  for (unsigned k = threadIdx.x; k < size * copies; k += blockDim.x) sums[k] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    atomicAdd(sums + places[i] * copies + (threadIdx.x & (copies - 1)), terms[i]);
  __syncthreads();
  for (unsigned cell = threadIdx.x; cell < size; cell += blockDim.x) {
    T sum = 0;
    for (int k = 0; k < copies; ++k) sum += sums[cell * copies + k];
    atomicAdd(cells + cell, sum);
  }
}

template <class T>
void on_gpu() {
  const stream s;
  for (const shape form : shapes) {
    problem<T> p{gpu_queue(), form, 1 << 26};
    p.make_inputs();
    const hd::device_info card = p.q.device().info();
    check(cudaFuncSetAttribute(by_shared_memory<T>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(card.max_shared_memory_per_block)));
    const auto each_term = [&](const char* name, decltype(&by_atomics<T>) kernel) {
      return s.repeated(name, 1, [&, kernel] {
        kernel<<<blocks_for(p.count, 256), 256, 0, s>>>(p.places.data(), p.terms.data(), p.theirs.data());
      });
    };
    std::vector<contender> baselines;
    if (form.log_cells >= 8)
      baselines = {each_term("atomics", by_atomics<T>), each_term("warp groups", by_warp_groups<T>)};
    for (const int copies : {1, 8, 32}) {
      const std::size_t bytes = sizeof(T) * p.size * copies;
      if (bytes > card.max_shared_memory_per_block) break;
      baselines.push_back(s.repeated("shared memory x " + std::to_string(copies), 1, [&, copies, bytes] {
        by_shared_memory<<<2 * card.multiprocessors, 1024, bytes, s>>>(
            p.count, p.places.data(), p.terms.data(), p.size, copies, p.theirs.data());
      }));
    }
    p.time("scatter", baselines);
  }
}

const add_case gpu_case{"scatter", [] {
                          gpu_queue();
                          on_gpu<double>();
                          on_gpu<float>();
                        }};
#endif

}  // namespace
}  // namespace bench
