// Threaded sorts and scans: libstdc++'s, and ones written for OpenMP.
#include <omp.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <parallel/algorithm>
#include <parallel/numeric>
#include <utility>
#include <vector>

#include "cpu_baselines.hpp"

namespace bench::plain {
namespace {

using word = std::uint32_t;

constexpr int buckets = 256;
using tally = std::array<std::int64_t, buckets>;

word byte_of(word key, int number) { return (key >> (8 * number)) % buckets; }

/// Moves each key to the next place of its top byte, two cache lines at a time.
void split_by_top_byte(const word* first, const word* last, tally& places, word* to) {
  constexpr unsigned batch = 32;
  alignas(64) word waiting[buckets][batch];
  unsigned sizes[buckets]{};
  for (; first != last; ++first) {
    const word b = byte_of(*first, 3);
    waiting[b][sizes[b]] = *first;
    if (++sizes[b] < batch) continue;
    std::copy_n(waiting[b], batch, to + places[b]);
    places[b] += batch;
    sizes[b] = 0;
  }
  for (int b = 0; b < buckets; ++b) std::copy_n(waiting[b], sizes[b], to + places[b]);
}

/// Sorts by the three low bytes. The passes go to and fro, so they end in `to`, and overwrite `from`.
void sort_low_bytes(std::int64_t n, word* from, word* to) {
  tally places[3]{};
  for (std::int64_t i = 0; i < n; ++i) {
    for (int pass = 0; pass < 3; ++pass) ++places[pass][byte_of(from[i], pass)];
  }
  for (int pass = 0; pass < 3; ++pass, std::swap(from, to)) {
    tally& next = places[pass];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::int64_t{0});
    for (std::int64_t i = 0; i < n; ++i) to[next[byte_of(from[i], pass)]++] = from[i];
  }
}

}  // namespace

void gnu_parallel_sort(std::int64_t n, word* keys) { __gnu_parallel::sort(keys, keys + n); }

void parallel_radix_sort(std::int64_t n, word* keys, word* spare) {
  std::vector<tally> places(omp_get_max_threads());
  std::array<std::int64_t, buckets + 1> starts{};
#pragma omp parallel
  {
    const int me = omp_get_thread_num();
    const word* first = keys + n * me / omp_get_num_threads();
    const word* last = keys + n * (me + 1) / omp_get_num_threads();
    tally mine{};
    std::for_each(first, last, [&](word key) { ++mine[byte_of(key, 3)]; });
    places[me] = mine;
#pragma omp barrier
#pragma omp single
    for (int b = 0; b < buckets; ++b) {
      starts[b + 1] = starts[b];
      for (tally& each : places) each[b] = std::exchange(starts[b + 1], starts[b + 1] + each[b]);
    }
    mine = places[me];
    split_by_top_byte(first, last, mine, spare);
#pragma omp barrier
#pragma omp for schedule(dynamic)
    for (int b = 0; b < buckets; ++b)
      sort_low_bytes(starts[b + 1] - starts[b], spare + starts[b], keys + starts[b]);
  }
}

void gnu_parallel_scan(std::int64_t n, const double* from, double* to) {
  __gnu_parallel::partial_sum(from, from + n, to);
}

void parallel_scan(std::int64_t n, std::int64_t block, const double* from, double* to) {
  // Two rows of totals in turn, so that a round needs only one barrier.
  std::vector<double> rows(2 * omp_get_max_threads());
#pragma omp parallel
  {
    const int me = omp_get_thread_num();
    const int threads = omp_get_num_threads();
    const std::int64_t size = std::min(block, (n + threads - 1) / threads);
    double carry = 0;
    for (std::int64_t round = 0; round * threads * size < n; ++round) {
      const std::int64_t first = std::min(n, (round * threads + me) * size);
      const std::int64_t last = std::min(n, first + size);
      double* totals = rows.data() + round % 2 * threads;
      double total = 0;
#pragma omp simd reduction(+ : total)
      for (std::int64_t i = first; i < last; ++i) total += from[i];
      totals[me] = total;
#pragma omp barrier
      double sum = std::accumulate(totals, totals + me, carry);
      carry = std::accumulate(totals, totals + threads, carry);
#pragma omp simd reduction(inscan, + : sum)
      for (std::int64_t i = first; i < last; ++i) {
        sum += from[i];
#pragma omp scan inclusive(sum)
        to[i] = sum;
      }
    }
  }
}

}  // namespace bench::plain
