// Scans, sorts, selection and histograms on a GPU, against CUB.
#include <cstdint>
#include <heddle/algorithm.hpp>
#include <vector>

#include "data.hpp"
#include "peers.hpp"

#ifdef __CUDACC__
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "cub.hpp"

namespace bench {
namespace {

using word = std::uint32_t;

constexpr int large = 1 << 28;

/// CUB's kernels differ with the type of the count, so both types are timed.
template <class T>
void scan_case(const char* name, double goal, double tolerance) {
  constexpr int times = 10;
  const hd::queue q = gpu_queue();
  const stream s;
  const auto from = random_array<T>(q, {large}, 1);
  hd::array<T> ours{q, large};
  hd::array<T> theirs{q, large};
  const auto counted_in = [&](const char* label, auto n) {
    return by_cub(label, q, s, times, [&, n](void* scratch, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSum(scratch, bytes, from.data(), theirs.data(), n, s);
    });
  };
  hd::array<T> peers{q, large};
  std::vector<contender> by_kokkos;
  if constexpr (std::is_same_v<T, word>) {
    const auto by_loop = [&] { kokkos::parallel_scan(from.data(), peers.data(), large); };
    const auto by_library = [&] { kokkos::inclusive_scan(from.data(), peers.data(), large); };
    by_kokkos = with_kokkos(times, by_library, "Kokkos, inclusive_scan",
                            with_kokkos(times, by_loop, "Kokkos, parallel_scan"));
  }
  compare({.name = name,
           .heddle = repeated("inclusive_scan", q, times, [&] { hd::inclusive_scan(q, from, ours); }),
           .baselines = {counted_in("CUB, 32-bit count", large),
                         counted_in("CUB, 64-bit count", hd::index_t{large})},
           .goal = speed_at_least(goal),
           .operations = times,
           .peers = by_kokkos});
  for (const contender& each : by_kokkos) {
    hd::fill(q, peers, T{});
    q.wait();
    each.run();
    require_close(q, peers, theirs, tolerance);
  }
  require_close(q, ours, theirs, tolerance);
}

template <class T, class... Count>
void sort_case(const char* name, target goal, Count... counts) {
  const hd::queue q = gpu_queue();
  const stream s;
  const auto keys = random_array<T>(q, {large}, 1);
  hd::array<T> ours{q, large};
  hd::array<T> theirs{q, large};
  hd::array<T> spare{q, large};
  bool ends_in_spare = false;
  const auto counted_in = [&](auto n) {
    const auto call = [&, n](void* scratch, std::size_t& bytes) {
      cub::DoubleBuffer<T> buffers{theirs.data(), spare.data()};
      const cudaError_t status =
          cub::DeviceRadixSort::SortKeys(scratch, bytes, buffers, n, 0, 8 * sizeof(T), s);
      ends_in_spare = buffers.selector != 0;
      return status;
    };
    return refilled(by_cub(sizeof n == 4 ? "CUB, 32-bit count" : "CUB, 64-bit count", q, s, 1, call), q, keys,
                    theirs);
  };
  hd::array<T> peers{q, large};
  std::vector<contender> by_kokkos;
  if constexpr (std::is_same_v<T, word>)
    by_kokkos = with_kokkos(1, [&] { kokkos::sort(peers.data(), large); });
  for (contender& each : by_kokkos) each = refilled(each, q, keys, peers);
  compare({.name = name,
           .heddle = refilled(repeated("sort", q, 1, [&] { hd::sort(q, ours); }), q, keys, ours),
           .baselines = {counted_in(counts)...},
           .goal = goal,
           .peers = by_kokkos});
  if (!by_kokkos.empty()) require_close(q, ours, peers, 0);
  require_close(q, ours, ends_in_spare ? spare : theirs, 0);
}

struct by_high_half {
  HEDDLE_FUNCTION bool operator()(word a, word b) const { return a >> 16U < b >> 16U; }
};

void sort_by_comparison_case() {
  constexpr int n = 1 << 24;
  const hd::queue q = gpu_queue();
  const stream s;
  const auto keys = random_array<word>(q, {n}, 1);
  hd::array<word> ours{q, n};
  hd::array<word> theirs{q, n};
  const contender cub = by_cub("CUB merge sort", q, s, 1, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, theirs.data(), n, by_high_half{}, s);
  });
  compare(
      {.name = "sort-by-comparison",
       .heddle = refilled(repeated("sort", q, 1, [&] { hd::sort(q, ours, by_high_half{}); }), q, keys, ours),
       .baselines = {refilled(cub, q, keys, theirs)}});
  require_close(q, ours, theirs, 0);
}

struct is_odd {
  HEDDLE_FUNCTION bool operator()(word value) const { return value % 2 != 0; }
};

void copy_if_case() {
  constexpr int times = 5;
  const hd::queue q = gpu_queue();
  const stream s;
  const auto from = random_array<word>(q, {large}, 1);
  auto ours = random_array<word>(q, {large}, 2);
  auto theirs = ours.clone(q);
  hd::scalar<hd::index_t> our_count{q};
  hd::scalar<hd::index_t> their_count{q};
  compare({.name = "copy-if",
           .heddle = repeated("copy_if_into", q, times,
                              [&] { hd::copy_if_into(q, from, ours, our_count, is_odd{}); }),
           .baselines = {by_cub("CUB select", q, s, times,
                                [&](void* scratch, std::size_t& bytes) {
                                  return cub::DeviceSelect::If(scratch, bytes, from.data(), theirs.data(),
                                                               their_count.data(), large, is_odd{}, s);
                                })},
           .operations = times});
  require(our_count.get(q) == their_count.get(q), "the counts differ");
  require_close(q, ours, theirs, 0);
}

void histogram_case() {
  constexpr int times = 5;
  constexpr int bins = 256;
  const hd::queue q = gpu_queue();
  const stream s;
  const auto samples = random_array<float>(q, {large}, 1);
  hd::array<int> ours{q, bins};
  hd::array<int> theirs{q, bins};
  compare({.name = "histogram",
           .heddle = repeated("histogram", q, times, [&] { hd::histogram(q, samples, ours, 0, 1); }),
           .baselines = {by_cub("CUB histogram", q, s, times,
                                [&](void* scratch, std::size_t& bytes) {
                                  return cub::DeviceHistogram::HistogramEven(scratch, bytes, samples.data(),
                                                                             theirs.data(), bins + 1, 0.0F,
                                                                             1.0F, large, s);
                                })},
           .operations = times});
  require_close(q, ours, theirs, 0);
}

const add_case scan_u32{"scan-u32", [] { scan_case<word>("scan-u32", 0.97, 0); }};
// The last sum is about half the count, and CUB adds its tiles' totals in a chain of roundings.
const add_case scan_f32{"scan-f32", [] { scan_case<float>("scan-f32", 0.6, 1e-5 * large); }};
const add_case sort_u32{"sort-u32",
                        [] { sort_case<word>("sort-u32", speed_at_least(0.97), large, hd::index_t{large}); }};
const add_case sort_f32{"sort-f32", [] { sort_case<float>("sort-f32", {}, hd::index_t{large}); }};
const add_case sort_by_comparison{"sort-by-comparison", sort_by_comparison_case};
const add_case copy_if{"copy-if", copy_if_case};
const add_case histogram{"histogram", histogram_case};

}  // namespace
}  // namespace bench
#endif
