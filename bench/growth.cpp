// Whether ten times the work takes ten times the time and memory, on the device that HEDDLE_DEVICE names.
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <fstream>
#include <heddle/tensor.hpp>
#include <iomanip>
#include <sstream>

#include "harness.hpp"

#ifdef __CUDACC__
#include "cuda.hpp"
#endif
#ifdef HEDDLE_BENCH_MATRICES
#include "matrix/read_system.hpp"
#endif

namespace bench {
namespace {

namespace ts = hd::tensors;

constexpr int length = 64;

struct increment {
  hd::view<int> x;
  HEDDLE_FUNCTION void operator()(hd::index_t i) const { x[i] += 1; }
};

struct gather {
  hd::view<const int> from;
  hd::view<int> to;
  HEDDLE_FUNCTION void operator()(hd::index_t i) const { to[i] = from[i] + 1; }
};

struct element {
  hd::view<const int> x;
  HEDDLE_FUNCTION int operator()(hd::index_t i) const { return x[i]; }
};

void add_one(const hd::queue& q, hd::array<int>& x, std::string_view name = {}) {
  hd::for_each(q, x.size(), increment{hd::inout(q, x)}, {.name = name});
}

hd::array<int> zeros(const hd::queue& q, int size = length) {
  hd::array<int> made{q, size};
  hd::fill(q, made, 0);
  return made;
}

void require_all(const hd::queue& q, const hd::array<int>& x, int expected) {
  require(std::ranges::count(hd::to_vector(q, x), expected) == x.size(), "an array holds a wrong value");
}

/// On the heap and in the device's pools.
double bytes_in_use(const hd::queue& q) {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd + hd::statistics(q.device()).in_use +
                             hd::statistics(q.device(), hd::memory::pinned).in_use);
}

/// One run of a dimension.
struct trial {
  hd::queue q;
  int n;
  /// Where to note the memory in use, if this run isn't timed.
  double* bytes = nullptr;

  /// Call it when the most is alive.
  void weigh() const {
    if (bytes != nullptr) *bytes = bytes_in_use(q);
  }

  std::vector<hd::queue> queues() const {
    std::vector<hd::queue> made;
    made.reserve(n);
    for (int k = 0; k < n; ++k) made.emplace_back(q.device());
    return made;
  }
};

/// Each has an array of its own, and a temporary.
void queues(const trial& t) {
  const std::vector<hd::queue> all = t.queues();
  std::deque<hd::array<int>> own;
  for (const hd::queue& q : all) {
    const hd::array<int> temporary = zeros(q);
    hd::for_each(q, length, gather{hd::in(q, temporary), hd::out(q, own.emplace_back(q, length))});
  }
  t.weigh();
  for (const hd::queue& q : all) q.wait();
  require_all(all.back(), own.back(), 1);
}

/// All read one array, which is freed while they do.
void queues_sharing(const trial& t) {
  const std::vector<hd::queue> all = t.queues();
  std::deque<hd::array<int>> own;
  {
    const hd::array<int> shared = zeros(t.q);
    const hd::event filled = t.q.record();
    for (const hd::queue& q : all) {
      q.wait_for(filled);
      hd::for_each(q, length, gather{hd::in(q, shared), hd::out(q, own.emplace_back(q, length))});
    }
  }
  t.weigh();
  t.q.device().wait();
  require_all(all.back(), own.back(), 1);
}

void arrays(const trial& t) {
  std::deque<hd::array<int>> all;
  for (int k = 0; k < t.n; ++k) all.push_back(zeros(t.q));
  for (hd::array<int>& x : all) add_one(t.q, x);
  t.weigh();
  require_all(t.q, all.front(), 1);
}

/// Every other array is freed with work on it, and another queue asks for as many again.
void fragments(const trial& t) {
  const hd::queue other{t.q.device()};
  std::vector<hd::array<int>> all(t.n);
  const auto size = [](int k) { return length * static_cast<int>(1 + random_bits(k, 1) % 8); };
  for (int k = 0; k < t.n; ++k) all[k] = zeros(t.q, size(k));
  for (int k = 0; k < t.n; k += 2) all[k] = {};
  for (int k = 0; k < t.n; k += 2) all[k] = zeros(other, size(k + 1));
  t.weigh();
  require_all(other, all.front(), 0);
  require_all(t.q, all.back(), 0);
}

void mirrors(const trial& t) {
  std::vector<std::vector<int>> data(t.n, std::vector<int>(length, 1));
  std::deque<hd::mirror<int>> all;
  for (std::vector<int>& each : data) all.emplace_back(t.q, each, hd::access::in);
  t.weigh();
  for (const hd::mirror<int>& each : all) {
    require(hd::to_vector(t.q, hd::in(t.q, each)).back() == 1, "a mirror holds a wrong value");
  }
}

void launches(const trial& t) {
  hd::array<int> x = zeros(t.q);
  for (int k = 0; k < t.n; ++k) add_one(t.q, x);
  t.weigh();
  require_all(t.q, x, t.n);
}

void events(const trial& t) {
  hd::array<int> x = zeros(t.q);
  std::deque<hd::event> all;
  for (int k = 0; k < t.n; ++k) {
    add_one(t.q, x);
    all.push_back(t.q.record());
  }
  t.weigh();
  for (const hd::event& each : all) each.wait();
  require_all(t.q, x, t.n);
}

void futures(const trial& t) {
  hd::array<int> x = zeros(t.q);
  add_one(t.q, x);
  std::deque<hd::future<int>> all;
  for (int k = 0; k < t.n; ++k)
    all.push_back(hd::reduce(t.q, length, hd::op::sum<int>{}, element{hd::in(t.q, x)}));
  t.weigh();
  for (const hd::future<int>& each : all) require(each.get() == length, "a sum is wrong");
}

void graph_nodes(const trial& t) {
  hd::array<int> x = zeros(t.q);
  const hd::graph all = hd::capture(t.q, [&] {
    for (int k = 0; k < t.n; ++k) add_one(t.q, x);
  });
  all.launch(t.q);
  t.weigh();
  require_all(t.q, x, t.n);
}

void graphs(const trial& t) {
  hd::array<int> x = zeros(t.q);
  std::deque<hd::graph> all;
  for (int k = 0; k < t.n; ++k) all.push_back(hd::capture(t.q, [&] { add_one(t.q, x); }));
  for (const hd::graph& each : all) each.launch(t.q);
  t.weigh();
  require_all(t.q, x, t.n);
}

/// Set HEDDLE_PROFILE to include the profiler's table of them.
void kernel_names(const trial& t) {
  hd::array<int> x = zeros(t.q);
  for (int k = 0; k < t.n; ++k) add_one(t.q, x, "step " + std::to_string(k));
  t.weigh();
  require_all(t.q, x, t.n);
}

/// The sum of `n` tensors.
void expression(const trial& t) {
  const hd::tensor one = ts::full(t.q, {length}, 1, hd::dtype::int32);
  one.evaluate();
  hd::tensor total = one;
  for (int k = 1; k < t.n; ++k) total = total + one;
  t.weigh();
  require(item(max(total)).as<std::int64_t>() == t.n, "an expression's value is wrong");
}

/// They all wait for their values, and then each is written to.
void tensors(const trial& t) {
  const hd::tensor one = ts::full(t.q, {length}, 1, hd::dtype::int32);
  one.evaluate();
  std::deque<hd::tensor> all;
  for (int k = 0; k < t.n; ++k) all.push_back(one + one);
  for (hd::tensor& each : all) each += one;
  t.weigh();
  require(item(max(all.front())).as<std::int64_t>() == 3, "a tensor's value is wrong");
}

/// The readers' inputs. Each is written by the first run that needs it, which isn't timed.
class input_files {
 public:
  input_files() { std::filesystem::create_directory(folder_); }
  input_files(const input_files&) = delete;
  input_files& operator=(const input_files&) = delete;
  ~input_files() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  void read_npy(const trial& t) const {
    const std::string path = folder_ / (std::to_string(t.n) + ".npy");
    if (!std::filesystem::exists(path)) save(ts::full(t.q, {t.n}, 7, hd::dtype::int32), path);
    const hd::tensor read = ts::load(t.q, path);
    t.weigh();
    require(read.size() == t.n && item(max(read)).as<std::int64_t>() == 7, "a .npy file was misread");
  }

#ifdef HEDDLE_BENCH_MATRICES
  /// One row is full, and the entries come in falling order.
  void read_matrix(const trial& t) const {
    const std::string path = folder_ / (std::to_string(t.n) + ".mtx");
    if (!std::filesystem::exists(path)) {
      std::ofstream file{path};
      file << "%%MatrixMarket matrix coordinate real symmetric\n";
      file << t.n << ' ' << t.n << ' ' << 2 * t.n - 1 << '\n';
      for (int row = t.n; row > 1; --row) file << row << ' ' << row << " 2\n" << row << " 1 -1\n";
      file << "1 1 " << t.n << '\n';
    }
    const command::sparse_matrix read = command::read_matrix(path);
    t.weigh();
    require(nonzeros(read) == 3 * t.n - 2 && read.values.front() == t.n, "a matrix was misread");
  }
#endif

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("heddle-growth-" + std::to_string(getpid()));
};

#ifdef __CUDACC__
__global__ void raw_increment(int* x) { atomicAdd(x + threadIdx.x, 1); }

/// What `queues` asks of the driver.
void raw_streams(const trial& t) {
  hd::array<int> x = zeros(t.q);
  t.q.wait();
  const std::deque<stream> all(t.n);
  for (const stream& s : all) raw_increment<<<1, length, 0, s>>>(x.data());
  t.weigh();
  for (const stream& s : all) s.wait();
  require_all(t.q, x, t.n);
}

void raw_graph_nodes(const trial& t) {
  hd::array<int> x = zeros(t.q);
  t.q.wait();
  const stream s;
  cudaGraph_t nodes = nullptr;
  cudaGraphExec_t all = nullptr;
  check(cudaStreamBeginCapture(s, cudaStreamCaptureModeRelaxed));
  for (int k = 0; k < t.n; ++k) raw_increment<<<1, length, 0, s>>>(x.data());
  check(cudaStreamEndCapture(s, &nodes));
  check(cudaGraphInstantiate(&all, nodes, 0));
  check(cudaGraphLaunch(all, s));
  t.weigh();
  s.wait();
  check(cudaGraphExecDestroy(all));
  check(cudaGraphDestroy(nodes));
  require_all(t.q, x, t.n);
}
#endif

/// Cache misses and searches in trees take the ratio a little past 10. A walk over everything takes it to
/// 100.
constexpr target in_proportion = time_at_most(15);

void grow(const hd::queue& q, const std::string& name, const std::function<void(const trial&)>& work, int n,
          target goal = in_proportion) {
  const auto bytes_for = [&](int size) {
    q.device().wait();
    hd::trim(q.device());
    const double before = bytes_in_use(q);
    double most = 0;
    work({q, size, &most});
    return most - before;
  };
  // The first run loads the kernels, and makes the records that the library keeps for reuse.
  bytes_for(10 * n);
  const double at_n = bytes_for(n);
  const double at_ten_n = bytes_for(10 * n);
  std::ostringstream usual;
  usual << "for " << n << ", memory " << std::fixed << std::setprecision(1);
  at_ten_n < 64 * 1024 ? usual << "flat" : usual << at_ten_n / at_n << " x";
  // Otherwise the smaller run would fit in memory that the larger left behind, and only one would pay for
  // pages.
  const auto trim = [&] {
    hd::trim(q.device());
    malloc_trim(0);
  };
  compare({.name = "growth/" + name,
           .heddle = {"ten times as many", [&] { work({q, 10 * n}); }, trim},
           .baselines = {{usual.str(), [&] { work({q, n}); }, trim}},
           .goal = goal,
           .rounds = 5});
}

void growth() {
  const hd::queue q{hd::device::select()};
  grow(q, "arrays", arrays, 2000);
  grow(q, "fragments", fragments, 2000);
  grow(q, "mirrors", mirrors, 500);
  grow(q, "launches", launches, 2000);
  grow(q, "events", events, 1000);
  grow(q, "futures", futures, 1000);
  grow(q, "graph-nodes", graph_nodes, 500);
  grow(q, "graphs", graphs, 100);
  grow(q, "kernel-names", kernel_names, 500);
  grow(q, "expression", expression, 10000);
  grow(q, "tensors", tensors, 1000);
  const input_files files;
  grow(q, "npy-file", [&](const trial& t) { files.read_npy(t); }, 1'000'000);
#ifdef HEDDLE_BENCH_MATRICES
  grow(q, "matrix-file", [&](const trial& t) { files.read_matrix(t); }, 50'000);
#endif
  grow(q, "queues", queues, 200);
  grow(q, "queues-sharing", queues_sharing, 200);
#ifdef __CUDACC__
  if (q.policy() != hd::policy::cuda) return;
  const target for_comparison{.stated_as_time = true};
  grow(q, "raw-streams", raw_streams, 200, for_comparison);
  grow(q, "raw-graph-nodes", raw_graph_nodes, 500, for_comparison);
#endif
}

const add_case growth_case{"growth", growth};

}  // namespace
}  // namespace bench
