// Runs of keys, searches and the three-way partition on a GPU, against CUB and Thrust.
#include <cstdint>
#include <heddle/algorithm.hpp>

#include "data.hpp"

#ifdef __CUDACC__
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "cub.hpp"

namespace bench {
namespace {

using word = std::uint32_t;

constexpr int count = 1 << 26;
constexpr int times = 5;
constexpr target goal = speed_at_least(0.9);

/// Rising keys, in runs of about this length.
hd::array<word> sorted_keys(const hd::queue& q, int length) {
  hd::array<word> keys{q, count};
  hd::inclusive_scan(q, HEDDLE_KERNEL((hd::index_t i) { return random_bits(i, 1) % length == 0 ? 1U : 0U; }), keys);
  return keys;
}

/// An output for each side, the same where neither writes.
template <class T>
struct outputs {
  explicit outputs(const hd::queue& q) : ours{random_array<T>(q, {count}, 9)}, theirs{ours.clone(q)} {}

  hd::array<T> ours;
  hd::array<T> theirs;
};

void unique_case() {
  const hd::queue q = gpu_queue();
  const stream s;
  const auto keys = sorted_keys(q, 4);
  outputs<word> kept{q};
  hd::scalar<int> found{q};
  compare({.name = "unique",
           .heddle = repeated("unique", q, times, [&] { hd::unique(q, keys, kept.ours); }),
           .baselines = {by_cub("CUB", q, s, times,
                                [&](void* scratch, std::size_t& bytes) {
                                  return cub::DeviceSelect::Unique(scratch, bytes, keys.data(),
                                                                   kept.theirs.data(), found.data(), count,
                                                                   s);
                                })},
           .goal = goal,
           .operations = times});
  require_close(q, kept.ours, kept.theirs, 0);
}

template <class T>
void reduce_by_key_case(const char* name, int length) {
  const hd::queue q = gpu_queue();
  const stream s;
  const auto keys = sorted_keys(q, length);
  const auto values = random_array<T>(q, {count}, 2);
  outputs<word> kept{q};
  outputs<T> totals{q};
  hd::scalar<int> found{q};
  compare({.name = name,
           .heddle = repeated("reduce_by_key", q, times,
                              [&] { hd::reduce_by_key(q, keys, values, kept.ours, totals.ours); }),
           .baselines = {by_cub("CUB", q, s, times,
                                [&](void* scratch, std::size_t& bytes) {
                                  return cub::DeviceReduce::ReduceByKey(
                                      scratch, bytes, keys.data(), kept.theirs.data(), values.data(),
                                      totals.theirs.data(), found.data(), cuda::std::plus<T>{}, count, s);
                                })},
           .goal = goal,
           .operations = times});
  require_close(q, kept.ours, kept.theirs, 0);
  require_close(q, totals.ours, totals.theirs, std::is_integral_v<T> ? 0 : 1e-4 * length);
}

void lower_bound_case() {
  constexpr int size = 1 << 22;
  const hd::queue q = gpu_queue();
  const stream s;
  auto table = random_array<word>(q, {size}, 1);
  hd::sort(q, table);
  const auto values = random_array<word>(q, {count}, 2);
  outputs<word> positions{q};
  q.wait();
  const auto by_thrust = [&] {
    for (int i = 0; i < times; ++i) {
      thrust::lower_bound(thrust::cuda::par_nosync.on(s), table.data(), table.data() + size, values.data(),
                          values.data() + count, positions.theirs.data());
    }
    s.wait();
  };
  compare({.name = "lower-bound",
           .heddle =
               repeated("lower_bound", q, times, [&] { hd::lower_bound(q, table, values, positions.ours); }),
           .baselines = {{"Thrust", by_thrust}},
           .goal = goal,
           .operations = times});
  require_close(q, positions.ours, positions.theirs, 0);
}

struct leaves {
  word remainder;

  HEDDLE_FUNCTION bool operator()(word value) const { return value % 3 == remainder; }
};

void partition_case() {
  const hd::queue q = gpu_queue();
  const stream s;
  const auto from = random_array<word>(q, {count}, 1);
  outputs<word> first{q};
  outputs<word> second{q};
  outputs<word> rest{q};
  hd::array<int> found{q, 2};
  const auto by_heddle = [&] {
    hd::partition(q, from, first.ours, second.ours, rest.ours, leaves{0}, leaves{1});
  };
  compare({.name = "partition-three",
           .heddle = repeated("partition", q, times, by_heddle),
           .baselines = {by_cub("CUB", q, s, times,
                                [&](void* scratch, std::size_t& bytes) {
                                  return cub::DevicePartition::If(
                                      scratch, bytes, from.data(), first.theirs.data(), second.theirs.data(),
                                      rest.theirs.data(), found.data(), count, leaves{0}, leaves{1}, s);
                                })},
           .goal = goal,
           .operations = times});
  for (const outputs<word>* part : {&first, &second, &rest}) require_close(q, part->ours, part->theirs, 0);
}

const add_case added[] = {
    {"unique", unique_case},
    {"reduce-by-key-u32", [] { reduce_by_key_case<word>("reduce-by-key-u32", 16); }},
    {"reduce-by-key-short", [] { reduce_by_key_case<float>("reduce-by-key-short", 4); }},
    {"reduce-by-key-long", [] { reduce_by_key_case<float>("reduce-by-key-long", 1000); }},
    {"lower-bound", lower_bound_case},
    {"partition-three", partition_case}};

}  // namespace
}  // namespace bench
#endif
