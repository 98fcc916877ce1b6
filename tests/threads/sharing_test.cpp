// Which threads run which indices, with eight threads.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <heddle/heddle.hpp>
#include <random>
#include <set>
#include <span>
#include <thread>
#include <vector>

namespace {

namespace hd = heddle;
using hd::index_t;
using thread_id = std::thread::id;

constexpr std::size_t threads = 8;

hd::queue on(const char* device) { return hd::queue{hd::device::select(device)}; }

std::size_t different(std::span<const thread_id> owners) {
  return std::set<thread_id>{owners.begin(), owners.end()}.size();
}

/// The thread that ran each index. Each type of `Sleep`, which gives an index's microseconds, is a new
/// kernel.
template <class Sleep>
std::vector<thread_id> owners(index_t count, Sleep sleep) {
  std::vector<thread_id> found(count);
  const hd::queue q = on("threads");
  hd::for_each(q, count, [sleep, to = found.data()](index_t i) {
    to[i] = std::this_thread::get_id();
    if (const unsigned time = sleep(i); time > 0) usleep(time);
  });
  q.wait();
  return found;
}

TEST(Sharing, UnevenWorkIsSpreadFromTheFirstLaunch) {
  const auto check = [](index_t from, auto new_kernel) {
    const auto heavy = [from, new_kernel](index_t i) {
      return new_kernel(i >= from && i < from + 32) ? 10'000U : 0;
    };
    for (int launch = 0; launch < 4; ++launch) {
      const std::vector<thread_id> found = owners(256, heavy);
      EXPECT_GE(different(std::span{found}.subspan(from, 32)), threads / 2) << from << ", launch " << launch;
    }
  };
  check(0, [](bool is) { return is; });
  check(96, [](bool is) { return is; });
  check(224, [](bool is) { return is; });
}

TEST(Sharing, EvenLoopsKeepTheirIndices) {
  // A busy machine can make any thread late, so one launch in several is enough.
  int kept = 0;
  for (int launch = 0; launch < 10; ++launch) {
    const std::vector<thread_id> found = owners(64, [](index_t) { return 3000U; });
    bool whole = different(found) == threads;
    for (std::size_t share = 0; share < threads; ++share)
      whole = whole && different(std::span{found}.subspan(8 * share, 8)) == 1;
    kept += whole ? 1 : 0;
  }
  EXPECT_GT(kept, 0);
}

TEST(Sharing, AnUnevenLoopLeavesOthersTheirThreads) {
  int alone = 0;
  for (int step = 0; step < 8; ++step) {
    owners(threads, [](index_t i) { return i >= 2 && i < 6 ? 30'000U : 0; });
    for (int k = 0; k < 5; ++k)
      alone += different(owners(threads, [](index_t) { return 2000U; })) == 1 ? 1 : 0;
  }
  EXPECT_LT(alone, 20);
}

TEST(Sharing, EachIndexRunsOnceHoweverUnevenTheLoop) {
  const hd::queue q = on("threads");
  std::mt19937 random{5};  // NOLINT(*-random-generator-seed)
  for (int round = 0; round < 300; ++round) {
    const auto count = static_cast<index_t>(1 + random() % (2U << (round % 17)));
    const auto slow = static_cast<index_t>(random() % count);
    std::vector<int> runs(count);
    hd::for_each(q, count, [slow, to = runs.data()](index_t i) {
      hd::atomic_ref{to[i]} += 1;
      if (i >= slow && i < slow + 4) usleep(200);
    });
    q.wait();
    ASSERT_EQ(std::ranges::count(runs, 1), count) << "round " << round;
  }
}

TEST(Sharing, AShortHeavyReductionUsesEveryThreadInTheUsualOrder) {
  for (const index_t count : {9, 100, 256, 257, 1000}) {
    std::vector<thread_id> found(count);
    const auto term = [](index_t i) {
      return std::ldexp(1.0F + static_cast<float>(i % 7) / 7, static_cast<int>(i % 23));
    };
    const auto heavy = [term, count, to = found.data()](index_t i) {
      to[i] = std::this_thread::get_id();
      usleep(static_cast<unsigned>(200'000 / count));
      return term(i);
    };
    const hd::ops both{hd::op::sum<float>{}, hd::op::argmax<float>{}};
    const auto [sum, peak] = hd::reduce(on("sequential"), count, both, term).get();
    for (int launch = 0; launch < 2; ++launch) {
      const auto [shared_sum, shared_peak] = hd::reduce(on("threads"), count, both, heavy).get();
      EXPECT_EQ(shared_sum, sum) << count;
      EXPECT_EQ(shared_peak, peak) << count;
      EXPECT_GT(different(found), threads / 2) << count;
    }
  }
}

TEST(Sharing, AKernelThatThrowsEndsABalancedLoop) {
  const hd::queue q = on("threads");
  const auto fails = [](index_t i) {
    if (i == 3) throw hd::error{hd::errc::invalid_argument, "three"};
    usleep(100);
    return 1;
  };
  EXPECT_THROW(hd::reduce(q, 200, hd::op::sum<int>{}, fails).get(), hd::error);
  EXPECT_EQ(hd::reduce(q, 3, hd::op::sum<int>{}, fails).get(), 3);
}

}  // namespace
