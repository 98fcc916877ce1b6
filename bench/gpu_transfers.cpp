// Moving ordinary host memory to a GPU, and through it.
#include "data.hpp"

#ifdef __CUDACC__
#include <heddle/pipeline.hpp>
#include <tuple>
#include <vector>

#include "cuda.hpp"
#include "plain_add/plain_add.hpp"

namespace bench {
namespace {

constexpr int n = 1 << 26;
constexpr std::size_t bytes = n * sizeof(float);

void upload() {
  const hd::queue q = gpu_queue();
  const stream s;
  const auto original = random_array<float>(q, {n}, 1);
  const std::vector<float> ordinary = hd::to_vector(q, original);
  hd::array<float> pinned{q, n, {.kind = hd::memory::pinned}};
  hd::copy(q, original, pinned);
  hd::array<float> ours{q, n};
  hd::array<float> theirs{q, n};
  const auto from = [&](const char* name, const float* source) {
    return s.repeated(
        name, 1, [&, source] { check(cudaMemcpyAsync(theirs.data(), source, bytes, cudaMemcpyDefault, s)); });
  };
  compare({.name = "upload",
           .heddle = repeated("copy", q, 1, [&] { hd::copy(q, ordinary, ours); }),
           .baselines = {from("from pinned memory", pinned.data())},
           .goal = speed_at_least(0.6),
           .bytes = bytes,
           .peers = {from("cudaMemcpy", ordinary.data())}});
  require_close(q, ours, original, 0);
  require_close(q, theirs, original, 0);
}

void add_by_heddle(const hd::queue& q, const std::vector<float>& a, const std::vector<float>& b,
                   std::vector<float>& sum) {
  hd::pipeline(q, std::tie(a, b), sum, HEDDLE_KERNEL((hd::index_t, float x, float y) { return x + y; }));
}

void host_add() {
  const hd::queue q = gpu_queue();
  const hd::queue cpu{hd::device::select("threads")};
  const std::vector<float> a = hd::to_vector(q, random_array<float>(q, {n}, 1));
  const std::vector<float> b = hd::to_vector(q, random_array<float>(q, {n}, 2));
  std::vector<float> ours(n);
  std::vector<float> theirs(n);
  std::vector<float> on_cpu(n);
  const auto plainly = [&] {
    check(static_cast<cudaError_t>(add_the_plain_way(a.data(), b.data(), theirs.data(), n)));
  };
  compare({.name = "host-add",
           .heddle = {"pipeline", [&] { add_by_heddle(q, a, b, ours); }},
           .baselines = {{"allocate, copy, launch, copy", plainly}},
           .goal = speed_at_least(5),
           .peers = {{"the CPU alone", [&] { add_by_heddle(cpu, a, b, on_cpu); }}},
           .rounds = 9});
  require(ours == theirs && on_cpu == theirs, "the sums differ");
}

const add_case upload_case{"upload", upload};
const add_case host_add_case{"host-add", host_add};

}  // namespace
}  // namespace bench
#endif
