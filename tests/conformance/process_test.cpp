// What takes a process of its own: faults, exit and fork.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <heddle/handles.hpp>
#include <iostream>
#include <optional>
#include <thread>

#include "fixtures.hpp"

namespace {

/// A test's own process reports nothing, so its failures go to stderr and into its status.
int report_failures() {
  const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int part = 0; part < result.total_part_count(); ++part) std::cerr << result.GetTestPartResult(part);
  return result.Failed() ? 1 : 0;
}

void expect_clean_exit(void (*scenario)()) {
  EXPECT_EXIT((scenario(), std::exit(report_failures())), testing::ExitedWithCode(0), "^$");
}

int status_of(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

/// Large enough to start the threads.
void expect_working(const hd::device& device) {
  const hd::queue q{device};
  hd::array<int> x{q, 1 << 20};
  hd::fill(q, x, 1);
  add(q, x, 2);
  EXPECT_EQ(total(q, x).get(), 3 << 20);
}

struct store_at {
  int* address;

  HEDDLE_FUNCTION void operator()() const { *address = 1; }
};

void lose_the_device() {
  const hd::device device = hd::device::select();
  const hd::queue q{device};
  const hd::queue other{device};
  hd::array<int> x = array_of(q, counting(10));
  const hd::graph g = hd::capture(q, [&] { add(q, x, 1); });
  EXPECT_EQ(total(q, x).get(), 45);
  const hd::event before = q.record();
  stall(q);
  hd::single(q, store_at{nullptr}, {.name = "wild"});
  const hd::error fault = error_from([&] { total(q, x).get(); });
  EXPECT_EQ(fault.code(), hd::errc::device_lost);
  EXPECT_NE(fault.vendor_name(), "");
  EXPECT_NE(fault.vendor_text(), "");
  EXPECT_TRUE(mentions(fault, "\"wild\" at process_test.cpp"));
  EXPECT_ERROR(device_lost, q.wait());
  EXPECT_TRUE(mentions(error_from([&] { add(other, x, 1); }), "until the process restarts"));
  EXPECT_ERROR(device_lost, g.launch(q));
  EXPECT_ERROR(device_lost, const hd::array<int> y{q, 10});
  EXPECT_ERROR(device_lost, const hd::queue fresh{device});
  expect_working(hd::device::select("threads"));
}

TEST(Process, FaultLosesTheDeviceAndNothingElse) {
  if (!hd::device::select().info().architecture.starts_with("sm_"))
    GTEST_SKIP() << "Only NVIDIA's driver lets a process survive a kernel's fault.";
  expect_clean_exit(lose_the_device);
}

hd::graph clearing(const hd::queue& q, hd::array<int>& x) {
  return hd::capture(q, [&] { hd::fill(q, x, 0); });
}

struct possessions {
  possessions()
      : q{hd::device::select()},
        on_device{array_of(q, counting(100))},
        pinned{q, 100, {.kind = hd::memory::pinned}},
        pooled(100, hd::memory_resource(q.device(), hd::memory::unified)),
        reached{q.record()},
        clear{clearing(q, on_device)} {}

  hd::queue q;
  hd::array<int> on_device;
  hd::array<int> pinned;
  std::pmr::vector<int> pooled;
  hd::event reached;
  hd::graph clear;
  hd::future<hd::index_t> sum;
};

// Constructed before any driver starts, and so destroyed after it has shut down.
std::optional<possessions> global;

TEST(Process, GlobalsOutliveTheDriver) {
  expect_clean_exit([] { global.emplace(); });
  expect_clean_exit([] {
    global.emplace();
    global->sum = total(global->q, global->on_device);
    stall(global->q);
    global->clear.launch(global->q);
  });
}

void fork_after_use() {
  const hd::device device = hd::device::select();
  const hd::device threads = hd::device::select("threads");
  expect_working(device);
  expect_working(threads);
  std::optional<possessions> inherited{std::in_place};
  inherited->q.wait();
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);  // A hang becomes a failure.
    expect_working(threads);
    if (is_cpu(inherited->q)) {
      expect_working(device);
    } else {
      EXPECT_ERROR(forked, inherited->clear.launch(inherited->q));
      EXPECT_ERROR(forked, const hd::queue fresh{device});
      EXPECT_TRUE(mentions(error_from([&] { inherited->q.wait(); }), "fork"));
    }
    inherited.reset();
    _exit(report_failures());
  }
  EXPECT_EQ(status_of(child), 0);
  expect_working(device);
}

const hd::work_total& work_named(const hd::profile_totals& all, std::string_view region,
                                 std::string_view name) {
  const auto found = std::ranges::find_if(
      all.work, [&](const auto& row) { return row.region == region && row.name == name; });
  return all.work.at(found - all.work.begin());
}

void read_own_profile() {
  EXPECT_TRUE(mentions(error_from([] { hd::read_profile(); }), "start_profile"));
  hd::start_profile();
  const hd::queue q{hd::device::select()};
  hd::array<int> x{q, 1000};
  hd::arena owner{q};
  const hd::view<int> kept = owner.make<int>(1000);
  hd::fill(q, kept, 0);
  const hd::graph adding = hd::capture(q, [&] { add(q, x, 1); });
  for (int round = 0; round < 3; ++round) {
    const hd::profile_region outer{"step"};
    hd::fill(q, x, 0);
    {
      const hd::profile_region inner{"solve"};
      adding.launch(q);
      add(q, x, 2);
      hd::for_each(q, 10, add_amount{hd::inout(q, x), 1}, {.name = "edge"});
      hd::for_each(q, 1000, add_amount{kept, 1}, {.name = "kept"});
    }
    const hd::profile_region later{"check"};
    static_cast<void>(
        hd::reduce(q, 1000, hd::op::sum<hd::index_t>{}, read_element{hd::in(q, x)}, {.name = "sum"}));
  }

  const hd::profile_totals all = hd::read_profile();
  ASSERT_EQ(all.regions.size(), 3U);
  for (std::size_t k = 0; const char* path : {"step", "step/solve", "step/check"}) {
    EXPECT_EQ(all.regions[k].path, path);
    EXPECT_EQ(all.regions[k++].calls, 3);
  }
  const hd::work_total& fills = work_named(all, "step", "fill");
  EXPECT_EQ(fills.device, q.device());
  EXPECT_NEAR(all.regions[0].device_seconds,
              fills.seconds + all.regions[1].device_seconds + all.regions[2].device_seconds, 1e-9);
  EXPECT_GE(all.regions[0].host_seconds, all.regions[1].host_seconds + all.regions[2].host_seconds);
  EXPECT_EQ(work_named(all, "step/solve", "add").calls, 6);
  EXPECT_EQ(work_named(all, "step/solve", "add").bytes, 6U * 2 * 4000);
  EXPECT_EQ(work_named(all, "step/check", "sum").bytes, 3U * 4000);
  EXPECT_EQ(work_named(all, "step/solve", "edge").bytes, 0U);
  EXPECT_EQ(work_named(all, "step/solve", "kept").bytes, 0U);
}

TEST(Process, AProgramReadsItsOwnProfile) { expect_clean_exit(read_own_profile); }

TEST(Process, ChildOfAForkWorksOrSaysWhyNot) { expect_clean_exit(fork_after_use); }

constexpr const char* fork_first = "HEDDLE_TEST_FORK_FIRST";

// main selects a device, so the fork that must come before any use of Heddle happens here.
bool fork_if_asked() {
  if (std::getenv(fork_first) == nullptr) return false;
  if (const pid_t child = fork(); child != 0) _exit(status_of(child));
  return true;
}
const bool forked_first = fork_if_asked();

TEST(Process, ForkBeforeFirstUseCostsNothing) {
  setenv(fork_first, "1", 1);
  expect_clean_exit([] {
    EXPECT_TRUE(forked_first);
    expect_working(hd::device::select());
  });
  unsetenv(fork_first);
}

// The bound depends on the pool's peak, so this needs a pool that nothing else has used.
TEST(Process, CacheStaysBoundedInALoopThatNeverWaits) {
  expect_clean_exit([] {
    const hd::queue q{hd::device::select()};
    constexpr std::size_t step = 2 << 20;
    for (std::size_t size = step; size <= 24 * step; size += step) {
      hd::array<char> growing{q, size};
      hd::fill(q, hd::out(q, growing).sub({1}), 'x');
    }
    EXPECT_LE(hd::statistics(q.device()).cached, (2 * 24 + 32) * step);
  });
}

void fail_in_a_kernel(const hd::queue& q) {
  hd::for_each(q, 10, HEDDLE_KERNEL((hd::index_t i) { HEDDLE_CHECK(i != 5); }));
}

void expect_failing_exit(void (*scenario)()) {
  EXPECT_EXIT((scenario(), std::exit(0)), testing::ExitedWithCode(1), "i != 5");
}

TEST(Process, AFailureThatNothingSawFailsTheExit) {
  expect_failing_exit([] { fail_in_a_kernel(hd::queue{hd::device::select()}); });
  expect_failing_exit([] { fail_in_a_kernel(hd::default_queue(hd::device::select())); });
  expect_failing_exit([] {
    global.emplace();
    fail_in_a_kernel(global->q);
  });
  expect_failing_exit([] {
    const hd::queue q{hd::device::select()};
    std::vector<int> data(10);
    const hd::mirror lent{q, data, hd::access::inout};
    fail_in_a_kernel(q);
  });
  expect_clean_exit([] {
    const hd::queue q{hd::device::select()};
    fail_in_a_kernel(q);
    EXPECT_ERROR(check_failed, q.wait());
  });
}

void fork_while_busy() {
  const hd::queue q = hd::default_queue(hd::device::select("threads"));
  const auto work = [&] {
    const hd::array<int> x = array_of(q, counting(1 << 16));
    return total(q, x).get() == (hd::index_t{1} << 15) * ((1 << 16) - 1);
  };
  const std::jthread busy{[&](const std::stop_token& stop) {
    while (!stop.stop_requested()) work();
  }};
  for (int round = 0; round < 20; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      alarm(30);
      try {
        _exit(work() ? 0 : 1);
      } catch (const hd::error& refusal) {
        _exit(refusal.code() == hd::errc::forked ? 0 : 1);
      }
    }
    EXPECT_EQ(status_of(child), 0);
  }
}

TEST(Process, AForkBesideABusyThreadDoesntHang) { expect_clean_exit(fork_while_busy); }

[[maybe_unused]] hd::index_t count_subnormal_products(const hd::queue& q, const hd::array<float>& x) {
  const auto xs = hd::in(q, x);
  const auto is_kept = HEDDLE_KERNEL((hd::index_t i) { return xs[i] * 1e-10F != 0 ? 1 : 0; });
  return hd::reduce(q, x.size(), hd::op::sum<hd::index_t>{}, is_kept).get();
}

DEVICE_TEST(FloatMode, FlushToZeroReachesNoKernel) {
#ifdef __x86_64__
  hd::array<float> x{q, 1 << 18};
  hd::fill(q, x, 1e-30F);
  constexpr unsigned flushing = 0x8040;
  const unsigned usual = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(usual | flushing);
  const hd::index_t kept = count_subnormal_products(q, x);
  const unsigned after = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(usual);
  EXPECT_EQ(kept, x.size());
  EXPECT_EQ(after & flushing, flushing);
#else
  GTEST_SKIP() << "It sets the mode of x86.";
#endif
}

}  // namespace
