// How `sim` behaves when the program is right. CTest gives it two devices of 64 MiB.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <heddle/heddle.hpp>
#include <heddle/pipeline.hpp>
#include <iostream>
#include <numeric>
#include <thread>
#include <vector>

#include "../conformance/fixtures.hpp"

namespace {

using hd::index_t;

hd::queue sim_queue(int device = 0) { return hd::queue{hd::device::select(hd::policy::sim, device)}; }

/// Runs `body` in a new process with one more environment variable, and expects what it prints.
template <class Pattern, class Body>
void expect_prints(const char* variable, const char* value, const Pattern& pattern, const Body& body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto child = [&] {
    setenv(variable, value, 1);
    try {
      body();
    } catch (const hd::error& thrown) {
      std::cerr << thrown.code() << ' ' << thrown.what();
    }
    std::_Exit(0);
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(0), pattern);
}

// Kernels on sim are host code, so they can tell the test of their progress through this.
std::vector<index_t> visited;

std::vector<index_t> order_of_loop(index_t size) {
  const hd::queue q = sim_queue();
  visited.clear();
  hd::for_each(q, size, [](index_t i) { visited.push_back(i); });
  q.wait();
  return visited;
}

TEST(sim, puts_work_off_until_it_is_waited_for) {
  const hd::queue q = sim_queue();
  visited.clear();
  hd::single(q, [] { visited.push_back(1); });
  const hd::event first = q.record();
  EXPECT_FALSE(first.ready());
  EXPECT_TRUE(visited.empty());
  while (!first.ready()) {
  }
  EXPECT_EQ(visited, std::vector<index_t>{1});
}

TEST(sim, runs_each_index_once_in_a_shuffled_order) {
  for (const index_t size : {100, 257, 100'003}) {
    std::vector<index_t> order = order_of_loop(size);
    EXPECT_FALSE(std::ranges::is_sorted(order));
    std::ranges::sort(order);
    std::vector<index_t> expected(size);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(order, expected);
  }
}

/// Matches any text, and keeps it.
struct kept_in {
  using is_gtest_matcher = void;

  std::string* text;

  // NOLINTBEGIN(readability-identifier-naming): GoogleTest chooses these names.
  bool MatchAndExplain(const std::string& seen, std::ostream* /*out*/) const {
    return !(*text = seen).empty();
  }
  static void DescribeTo(std::ostream* out) { *out << "isn't empty"; }
  static void DescribeNegationTo(std::ostream* out) { *out << "is empty"; }
  // NOLINTEND(readability-identifier-naming)
};

TEST(sim, the_seed_decides_the_order) {
  const auto order_for = [](const char* seed) {
    std::string order;
    expect_prints("HEDDLE_SIM_SEED", seed, testing::Matcher<const std::string&>{kept_in{&order}}, [] {
      for (const index_t i : order_of_loop(20)) std::cerr << i << ' ';
    });
    return order;
  };
  const std::vector orders{order_for("7"), order_for("7"), order_for("8")};
  EXPECT_EQ(orders[0], orders[1]);
  EXPECT_NE(orders[0], orders[2]);
  expect_prints("HEDDLE_SIM_SEED", "18446744073709551615", "^18446744073709551615$",
                [] { std::cerr << hd::sim::seed(); });
}

TEST(sim, interleaves_queues_but_keeps_each_in_order) {
  const std::vector queues{sim_queue(), sim_queue(), sim_queue(1)};
  visited.clear();
  for (index_t k = 0; k < 90; ++k) hd::single(queues[k / 30], [k] { visited.push_back(k); });
  for (const hd::queue& q : queues) queues[0].wait_for(q.record());
  queues[0].wait();
  ASSERT_EQ(visited.size(), 90U);
  index_t switches = 0;
  for (std::size_t i = 1; i < visited.size(); ++i) switches += visited[i] / 30 != visited[i - 1] / 30 ? 1 : 0;
  EXPECT_GT(switches, 10);
  std::ranges::stable_sort(visited, {}, [](index_t k) { return k / 30; });
  EXPECT_TRUE(std::ranges::is_sorted(visited));
}

TEST(sim, poisons_new_memory_also_when_it_is_reused) {
  const hd::queue q = sim_queue();
  for (const hd::memory kind : memory_kinds) {
    for (int round = 0; round < 2; ++round) {
      hd::array<double> x{q, 1001, {.kind = kind}};
      EXPECT_TRUE(std::ranges::all_of(hd::to_vector(q, x), [](double v) { return std::isnan(v); })) << kind;
      hd::fill(q, x, 1.0);
      q.wait();
    }
  }
}

// If this didn't hold, tests of the pool's ordering would pass on sim whatever the pool did.
TEST(sim, arrays_that_share_a_block_share_their_memory) {
  const hd::queue q = sim_queue();
  hd::trim(q.device());
  auto first = array_of(q, repeated(4, 1), {.kind = hd::memory::pinned});
  const auto table = array_of(q, std::vector{reinterpret_cast<std::intptr_t>(first.data())});
  // The pool can't see this use of `first`, so it hands the block on while the kernel is still to run.
  const hd::queue hidden = sim_queue();
  hd::single(hidden, [pointers = hd::in(hidden, table)] { reinterpret_cast<int*>(pointers[0])[2] = 7; });
  first = {};
  hd::array<int> second{q, 4, {.kind = hd::memory::pinned}};
  std::ranges::fill(second.span(), 2);
  hidden.wait();
  EXPECT_EQ(hd::to_vector(q, second), (std::vector{2, 2, 7, 2}));
}

TEST(sim, follows_pointers_that_a_kernel_finds_in_memory) {
  const hd::queue q = sim_queue();
  const auto a = array_of(q, counting(3, 10));
  const auto b = array_of(q, counting(3, 20));
  const auto table = array_of(q, std::vector{a.data(), b.data()});
  const auto rows = hd::in(q, table);
  EXPECT_EQ(hd::reduce(q, 6, hd::op::sum<int>{}, [=](index_t i) { return rows[i / 3][i % 3]; }).get(), 96);
}

TEST(sim, a_kernel_may_hold_and_store_a_host_pointer) {
  const hd::queue q = sim_queue();
  const std::vector<int> host = counting(8);
  const int* first = host.data();
  hd::array<const int*> addresses{q, 8};
  const auto stored = hd::out(q, addresses);
  hd::for_each(q, 8, [=](index_t i) { stored[i] = first + i; });
  EXPECT_EQ(hd::to_vector(q, addresses)[5], &host[5]);
}

TEST(sim, a_held_host_pointer_changes_no_data_that_resembles_it) {
  const hd::queue q = sim_queue();
  const std::vector<int> host = counting(8);
  const int* held = host.data();
  // Pairs of the pointer's lower half and every number that an upper half could be.
  constexpr index_t most = 1 << 16;
  const auto pair = [held](index_t i) {
    return (i - most) << 32 | (reinterpret_cast<index_t>(held) & 0xffffffff);
  };
  hd::array<index_t> pairs{q, 2 * most};
  const auto written = hd::out(q, pairs);
  hd::for_each(q, 2 * most, [=](index_t i) { written[i] = pair(i); });
  const std::vector<index_t> found = hd::to_vector(q, pairs);
  for (index_t i = 0; i < 2 * most; ++i) ASSERT_EQ(found[i], pair(i)) << i;
}

#ifdef __x86_64__
extern "C" int load_through_rbp(const int* address);
asm(R"(.pushsection .text
load_through_rbp:
  .cfi_startproc
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rdi, %rbp
  mov (%rbp), %eax
  pop %rbp
  ret
  .cfi_endproc
.popsection)");

TEST(sim, reports_a_host_pointer_in_the_register_that_faults_with_sigbus) {
  const auto follow = [] {
    const hd::queue q = sim_queue();
    const std::vector<int> host = counting(8);
    hd::single(q, [first = host.data()] { load_through_rbp(first); });
    q.wait();
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(follow(), "uses ordinary host memory");
}
#endif

TEST(sim, native_work_reaches_both_memories_from_any_thread) {
  const hd::queue q = sim_queue();
  const auto x = array_of(q, counting(4));
  std::vector<int> host(4);
  q.enqueue_native([&](void*) { std::jthread{[&] { std::copy_n(x.data(), 4, host.data()); }}.join(); });
  EXPECT_EQ(host, counting(4));
}

TEST(sim, a_kernel_that_waits_gets_an_error_and_no_deadlock) {
  static const hd::queue other = sim_queue();
  const hd::queue q = sim_queue();
  hd::single(q, [] { other.wait(); });
  EXPECT_TRUE(mentions(error_from([&] { q.wait(); }), "a kernel can't use a queue"));
}

TEST(sim, has_the_limits_that_it_is_given) {
  EXPECT_EQ(hd::devices(hd::policy::sim).size(), 2U);
  const hd::queue q = sim_queue();
  hd::trim(q.device());
  EXPECT_EQ(q.device().info().total_memory, std::size_t{64} << 20U);
  const hd::array<char> most{q, 40 << 20};
  EXPECT_ERROR(out_of_memory, hd::array<char>(q, 40 << 20));
  EXPECT_ERROR(out_of_memory, hd::array<char>(q, 40 << 20, {.kind = hd::memory::unified}));
  EXPECT_NO_THROW(hd::array<char>(sim_queue(1), 40 << 20));
  EXPECT_ERROR(invalid_argument, hd::for_each(q, 1, [](index_t) {}, {.block_size = 1025}));
}

TEST(sim, refuses_more_arrays_than_it_can_map) {
  const hd::queue q = sim_queue();
  std::vector<hd::array<char>> arrays;
  const hd::error thrown = error_from([&] {
    for (int i = 0; i < 70'000; ++i) arrays.emplace_back(q, 1);
  });
  EXPECT_TRUE(mentions(thrown, "24,000 arrays"));
  arrays.clear();
  EXPECT_EQ(hd::to_vector(q, array_of(q, counting(3))), counting(3));
}

TEST(sim, says_what_is_wrong_with_a_setting) {
  const auto select = [] { sim_queue(); };
  expect_prints("HEDDLE_SIM_SEED", "abc", "^device_unavailable .*HEDDLE_SIM_SEED is \"abc\"", select);
  expect_prints("HEDDLE_SIM_DEVICES", "0", "from 1 to 64", select);
  expect_prints("HEDDLE_SIM_MEMORY", "99999999999G", "from 2M to 16T", select);
  expect_prints("HEDDLE_SIM_FAIL_ALLOCATION", "-1", "must be a whole number", select);
  EXPECT_ERROR(invalid_argument, hd::sim::fail_allocation(-1));
}

TEST(sim, listing_it_installs_no_handler) {
  expect_prints("HEDDLE_SIM_DEVICES", "3", "^3 1$", [] {
    struct sigaction before{};
    struct sigaction after{};
    sigaction(SIGSEGV, nullptr, &before);
    hd::backends();
    std::cerr << hd::devices(hd::policy::sim).size() << ' ';
    sigaction(SIGSEGV, nullptr, &after);
    std::cerr << (before.sa_handler == after.sa_handler);
  });
}

TEST(sim, passes_other_faults_to_the_earlier_handler) {
  expect_prints("HEDDLE_SIM_DEVICES", "1", "^mine$", [] {
    std::signal(SIGSEGV, [](int) { std::_Exit(write(STDERR_FILENO, "mine", 4) == 4 ? 0 : 1); });
    const hd::array<int> x{sim_queue(), 1};
    *reinterpret_cast<volatile int*>(4096) = 0;
  });
}

TEST(sim, fails_the_chosen_allocation_once) {
  const hd::queue q = sim_queue();
  const std::size_t in_use = hd::statistics(q.device()).in_use;
  hd::sim::fail_allocation(2);
  EXPECT_NO_THROW(hd::array<int>(q, 10));
  const hd::error thrown = error_from([&] { hd::array<int>(q, 10, {.name = "second"}); });
  EXPECT_EQ(thrown.code(), hd::errc::out_of_memory);
  EXPECT_EQ(thrown.array(), "second");
  EXPECT_NO_THROW(hd::array<int>(q, 10));
  EXPECT_EQ(hd::statistics(q.device()).in_use, in_use);
}

TEST(sim, takes_the_allocation_to_fail_from_the_environment) {
  expect_prints("HEDDLE_SIM_FAIL_ALLOCATION", "2", "^out_of_memory .*can't allocate \"b\"", [] {
    const hd::queue q = sim_queue();
    const hd::array<int> a{q, 1, {.name = "a"}};
    const hd::array<int> b{q, 1, {.name = "b"}};
  });
}

void lose_a_device() {
  const hd::queue q = sim_queue();
  const hd::queue spare = sim_queue(1);
  auto x = array_of(q, counting(4), {.kind = hd::memory::pinned});
  add(q, x, 10);
  hd::single(q, [] {}, {.name = "doomed"});
  add(q, x, 100);
  spare.wait_for(q.record());
  const hd::error thrown = error_from([&] { q.wait(); });
  std::cerr << thrown.code() << ' ' << static_cast<bool>(mentions(thrown, "\"doomed\"")) << ' ' << x.span()[1]
            << ' ' << total(spare, array_of(spare, counting(101))).get() << ' ';
  add(q, x, 1);
}

TEST(sim, loses_one_device_at_the_chosen_launch) {
  const std::string expected = "^device_lost 1 11 5050 device_lost ";
  expect_prints("HEDDLE_SIM_LOSE_DEVICE_AT_LAUNCH", "2", expected, lose_a_device);
  expect_prints("HEDDLE_SIM_LOSE_DEVICE_AT_LAUNCH", "0", expected, [] {
    hd::sim::lose_device_at_launch(2);
    lose_a_device();
  });
}

TEST(sim, refuses_a_kernel_that_waits_as_the_cpu_devices_do) {
  for (const char* name : {"sequential", "threads", "sim"}) {
    const hd::queue q{hd::device::select(name)};
    static const hd::queue* own = nullptr;
    own = &q;
    hd::for_each(q, 1000, [](index_t) { own->wait(); });
    EXPECT_ERROR(invalid_argument, q.wait());
  }
}

TEST(sim, a_hosts_write_to_mirrored_data_is_reported) {
  const hd::queue q = sim_queue();
  std::vector<int> data = counting(4);
  {
    hd::mirror lent{q, data, hd::access::inout};
    hd::fill(q, lent, 7);
    lent.copy_back();
    lent.copy_back();
    data[1] = 50;
    EXPECT_ERROR(data_race, lent.copy_back());
    data[3] = 50;
  }
  EXPECT_ERROR(data_race, q.wait());

  // The second to end has nothing to bring back.
  {
    const hd::mirror source{q, data, hd::access::in};
    hd::mirror target{q, data, hd::access::out};
    hd::fill(q, target, 9);
  }
  q.wait();
  EXPECT_TRUE(identical(data, {9, 9, 9, 9}));
}

void write_in_a_phase(std::int64_t* target) {
  hd::detail::watch_team(
      static_cast<const void*>(&target), sizeof target,
      [](const void* closure) { ++**static_cast<std::int64_t* const*>(closure); },
      static_cast<const void*>(&target));
}

// Scratch memory may be mapped just above a thread's stack, and a phase may write there.
TEST(sim, only_a_kernels_own_frames_hold_its_variables) {
  static thread_local std::int64_t above = 0;  // A new thread's lies just above its stack.
  std::thread{[] {
    EXPECT_NO_THROW(
        hd::detail::watch_team(nullptr, 0, [](const void* /*state*/) { write_in_a_phase(&above); }, nullptr));
    EXPECT_EQ(above, 1);
  }}.join();

  const auto writes_its_own = [](const void* /*state*/) {
    std::int64_t own = 0;
    write_in_a_phase(&own);
  };
  EXPECT_ERROR(check_failed, hd::detail::watch_team(nullptr, 0, writes_its_own, nullptr));
}

TEST(sim, pipeline_takes_arrays_larger_than_the_device) {
  const hd::queue q = sim_queue();
  const auto n = static_cast<index_t>(q.device().info().total_memory / sizeof(int)) + 12345;
  std::vector<int> data = counting(n);
  EXPECT_ERROR(out_of_memory, hd::mirror(q, data, hd::access::inout));
  hd::pipeline(q, data, data, HEDDLE_KERNEL((index_t, int value) { return value + 3; }));
  EXPECT_TRUE(identical(data, counting(n, 3)));
}

}  // namespace
