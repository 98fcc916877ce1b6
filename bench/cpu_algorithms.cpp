// Sorts and scans on threads, beside the standard library's and threaded ones.
#include <algorithm>
#include <cstdint>
#include <heddle/scan.hpp>
#include <heddle/sort.hpp>
#include <numeric>
#include <vector>

#include "cpu_baselines.hpp"
#include "data.hpp"

namespace bench {
namespace {

constexpr int n = 1 << 24;

void sort() {
  using word = std::uint32_t;
  const hd::queue q{hd::device::select("threads")};
  const auto keys = random_array<word>(q, {n}, 1);
  hd::array<word> ours{q, n};
  hd::array<word> theirs{q, n};
  hd::array<word> merged{q, n};
  hd::array<word> by_radix{q, n};
  hd::array<word> spare{q, n};
  const contender standard{"std::sort", [&] { std::sort(theirs.data(), theirs.data() + n); }};
  const contender gnu{"__gnu_parallel::sort", [&] { plain::gnu_parallel_sort(n, merged.data()); }};
  const contender radix{"OpenMP radix sort",
                        [&] { plain::parallel_radix_sort(n, by_radix.data(), spare.data()); }};
  compare({.name = "cpu-sort",
           .heddle = refilled(repeated("sort", q, 1, [&] { hd::sort(q, ours); }), q, keys, ours),
           .baselines = {refilled(standard, q, keys, theirs)},
           .goal = speed_at_least(6),
           .peers = {refilled(gnu, q, keys, merged), refilled(radix, q, keys, by_radix)},
           .rounds = 5});
  for (const auto* each : {&ours, &merged, &by_radix}) require_close(q, *each, theirs, 0);
}

void scan() {
  const hd::queue q{hd::device::select("threads")};
  const auto from = random_array<double>(q, {n}, 1);
  hd::array<double> ours{q, n};
  hd::array<double> serial{q, n};
  hd::array<double> theirs{q, n};
  const auto in_blocks = [&](const char* name, std::int64_t block) {
    return warmed({name, [&, block] { plain::parallel_scan(n, block, from.data(), theirs.data()); }});
  };
  const std::vector by_hand{in_blocks("OpenMP, blocks of 128 KiB", 1 << 14),
                            in_blocks("OpenMP, blocks of 512 KiB", 1 << 16),
                            in_blocks("OpenMP, a block for each thread", n)};
  const contender gnu{"__gnu_parallel::partial_sum",
                      [&] { plain::gnu_parallel_scan(n, from.data(), theirs.data()); }};
  const contender standard{"std::partial_sum",
                           [&] { std::partial_sum(from.data(), from.data() + n, serial.data()); }};
  compare({.name = "cpu-scan",
           .heddle = warmed(repeated("inclusive_scan", q, 1, [&] { hd::inclusive_scan(q, from, ours); })),
           .baselines = by_hand,
           .bytes = 16.0 * n,
           .peers = {warmed(gnu), warmed(standard)}});

  constexpr double tolerance = 1e-12 * n;
  const auto check = [&](const contender& threaded) {
    hd::fill(q, theirs, -1.0);
    q.wait();
    threaded.run();
    require_close(q, theirs, serial, tolerance);
  };
  std::ranges::for_each(by_hand, check);
  check(gnu);
  require_close(q, ours, serial, tolerance);
}

const add_case sort_case{"cpu-sort", sort};
const add_case scan_case{"cpu-scan", scan};

}  // namespace
}  // namespace bench
