#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "support.hpp"

namespace {

using hd::index_t;

enum slot : std::uint8_t { added, taken, least, greatest, swapped, exchanged, returned, slots };

/// Every iteration hits the same few elements. The values are small integers, so floats are exact too.
template <class T>
struct contend {
  hd::view<const int> values;
  hd::view<T> results;

  HEDDLE_FUNCTION static void hit(const hd::view<T>& at, T x) {
    hd::atomic_ref{at[+added]}.fetch_add(x);
    hd::atomic_ref{at[+taken]}.fetch_sub(x, std::memory_order_acq_rel);
    hd::atomic_ref{at[+least]}.fetch_min(x);
    hd::atomic_ref{at[+greatest]}.fetch_max(x, std::memory_order_seq_cst);
    const hd::atomic_ref by_hand{at[+swapped]};
    T old = by_hand.load();
    while (!by_hand.compare_exchange_weak(old, old + 1)) {
    }
    hd::atomic_ref{at[+returned]} += hd::atomic_ref{at[+exchanged]}.exchange(x);
  }

  /// Team 0 works on the results in place, and team 1 on a copy in scratch memory.
  HEDDLE_FUNCTION void operator()(hd::team& team) const {
    const auto copy = team.scratch<T>(+slots);
    const auto target = team.index() == 0 ? results : copy;
    team.for_each(+slots, [&](index_t k) { copy[k] = results[slots + k]; });
    team.for_each(values.size(), [&](index_t i) { hit(target, static_cast<T>(values[i])); });
    if (team.index() == 1) team.for_each(+slots, [&](index_t k) { results[2 * slots + k] = copy[k]; });
  }
};

template <class T>
void check_contention(const hd::queue& q) {
  constexpr int start = 100;
  std::mt19937 random{3};  // NOLINT(bugprone-random-generator-seed)
  std::vector<int> values(3001);
  for (int& x : values) x = static_cast<int>(random() % 2000) - 1000;
  const int sum = std::accumulate(values.begin(), values.end(), 0);
  const std::vector<T> converted(values.begin(), values.end());

  const hd::mirror lent{q, values, hd::access::in};
  hd::array<T> results{q, 3 * slots};
  hd::fill(q, results, start);
  hd::for_each_team(q, 2, contend<T>{hd::in(q, lent), hd::inout(q, results)},
                    {.scratch_bytes = hd::scratch_size<T>(+slots)});
  const std::vector<T> found = hd::to_vector(q, results);
  for (const T* at : {found.data(), found.data() + 2 * slots}) {
    EXPECT_EQ(at[added], static_cast<T>(start + sum));
    EXPECT_EQ(at[taken], static_cast<T>(start - sum));
    EXPECT_EQ(at[least], *std::min_element(converted.begin(), converted.end()));
    EXPECT_EQ(at[greatest], *std::max_element(converted.begin(), converted.end()));
    EXPECT_EQ(at[swapped], static_cast<T>(start + 3001));
    // Each value that was stored either came back out or is still there.
    EXPECT_EQ(at[returned] + at[exchanged], static_cast<T>(2 * start + sum));
  }
}

DEVICE_TEST(atomic, loses_no_update_in_global_or_scratch_memory) {
  check_contention<std::int32_t>(q);
  check_contention<std::uint32_t>(q);
  check_contention<std::int64_t>(q);
  check_contention<std::uint64_t>(q);
  check_contention<float>(q);
  check_contention<double>(q);
}

DEVICE_TEST(atomic, hands_out_each_ticket_once_across_a_loop) {
  constexpr index_t n = 200'003;
  hd::scalar<index_t> next{q, 0};
  hd::scalar<double> total{q, 0};
  hd::scalar<std::uint64_t> parity{q, 0};
  hd::array<index_t> tickets{q, n};
  auto ns = hd::inout(q, next);
  auto sum = hd::inout(q, total);
  auto ps = hd::inout(q, parity);
  auto ts = hd::out(q, tickets);
  hd::for_each(q, n, HEDDLE_KERNEL((index_t i) {
                 ts[i] = hd::atomic_ref{*ns}++;
                 hd::atomic_ref{*sum} += 0.5;
                 hd::atomic_ref{*ps} ^= static_cast<std::uint64_t>(i) << 30U;
               }));
  std::vector<index_t> found = hd::to_vector(q, tickets);
  std::sort(found.begin(), found.end());
  std::vector<index_t> expected(n);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(total.get(q), 100'001.5);
  EXPECT_EQ(parity.get(q), std::uint64_t{200'003} << 30U);  // 0 ^ 1 ^ ... ^ m is m + 1 if m % 4 is 2.
}

DEVICE_TEST(atomic, members_return_what_the_standard_says) {
  constexpr int most = std::numeric_limits<int>::max();
  const std::vector<int> expected{12, 12, 8, 11, 14, 6, 7, 2, 3, 3,         3,
                                  3,  8,  6, 0,  6,  1, 9, 9, 4, -most - 1, 0};
  hd::scalar<int> value{q, 0};
  hd::array<int> log{q, expected.size()};
  auto v = hd::inout(q, value);
  auto ls = hd::out(q, log);
  hd::single(q, HEDDLE_KERNEL(() {
               const hd::atomic_ref x{*v};
               int guess = 5;
               const int steps[] = {
                   x = 12,
                   x.fetch_and(10),
                   x.fetch_or(3),
                   x.fetch_xor(5),
                   x.load(std::memory_order_acquire),
                   x &= 7,
                   x |= 3,
                   x ^= 5,
                   ++x,
                   x++,
                   --x,
                   x--,
                   x += 6,
                   x -= 2,
                   x.compare_exchange_strong(guess, 9),
                   guess,
                   x.compare_exchange_strong(guess, 9, std::memory_order_release, std::memory_order_acquire),
                   x.fetch_max(-1),
                   x.fetch_min(4),
                   x.exchange(most),
                   ++x,
                   x -= -most - 1};
               for (index_t k = 0; k < ls.size(); ++k) ls[k] = steps[k];
               x.store(77, std::memory_order_release);
             }));
  EXPECT_EQ(hd::to_vector(q, log), expected);
  EXPECT_EQ(value.get(q), 77);
}

DEVICE_TEST(atomic, lets_nan_win_and_compares_bits) {
  constexpr index_t n = 1000;
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  hd::array<float> results{q, 4};
  auto rs = hd::inout(q, results);
  for (const index_t where : {index_t{0}, n / 2, n - 1}) {
    hd::fill(q, results, 0.0F);
    hd::for_each(q, n, HEDDLE_KERNEL((index_t i) {
                   const float x = i == where ? nan : static_cast<float>(i - 300);
                   hd::atomic_ref{rs[0]}.fetch_min(x);
                   hd::atomic_ref{rs[1]}.fetch_max(x);
                   hd::atomic_ref{rs[2]}.fetch_add(x);
                   float other_zero = -0.0F;
                   hd::atomic_ref{rs[3]}.compare_exchange_strong(other_zero, 1.0F);
                 }));
    const std::vector<float> found = hd::to_vector(q, results);
    EXPECT_TRUE(std::isnan(found[0]) && std::isnan(found[1]) && std::isnan(found[2])) << where;
    EXPECT_EQ(found[3], 0.0F);
  }
}

static_assert(!hd::atomic_value<short> && !hd::atomic_value<const int> && !hd::atomic_value<int*>);

}  // namespace
