// Devices, queues, events, errors and host threads.
#include <chrono>
#include <cstdlib>
#include <latch>
#include <optional>
#include <thread>

#include "fixtures.hpp"

namespace {

/// Sets HEDDLE_DEVICE for a scope.
class requested_device {
 public:
  explicit requested_device(const char* name) {
    if (const char* value = std::getenv(variable)) before_ = value;
    setenv(variable, name, 1);
  }
  requested_device(const requested_device&) = delete;
  requested_device& operator=(const requested_device&) = delete;
  ~requested_device() { before_ ? setenv(variable, before_->c_str(), 1) : unsetenv(variable); }

 private:
  static constexpr const char* variable = "HEDDLE_DEVICE";
  std::optional<std::string> before_;
};

/// Calls `work(0)` to `work(count - 1)` at the same time, each on a new thread.
template <class Work>
void on_threads(int count, const Work& work) {
  std::latch start{count};
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int id = 0; id < count; ++id) {
    threads.emplace_back([&, id] {
      start.arrive_and_wait();
      try {
        work(id);
      } catch (const hd::error& thrown) {
        ADD_FAILURE() << thrown.what();
      }
    });
  }
}

TEST(Device, NamesIgnoreCase) {
  for (const char* name : {"threads", "THREADS", "Thread", "threads:0"}) {
    EXPECT_EQ(hd::device::select(name).policy(), hd::policy::threads) << name;
  }
  EXPECT_EQ(hd::device::select("Sequential"), hd::device::select(hd::policy::sequential));
  EXPECT_NE(hd::device::select("sequential"), hd::device::select("threads"));
}

TEST(Device, BadNameIsQuoted) {
  for (const char* name : {"gpu", "none", "cuda:", "cuda:x", "threads:0:0", ":0", "cuda:99999999999"}) {
    const hd::error thrown = error_from([&] { hd::device::select(name); });
    EXPECT_EQ(thrown.code(), hd::errc::invalid_argument) << name;
    EXPECT_TRUE(mentions(thrown, name));
  }
}

DEVICE_TEST(Device, AbsentIndexIsAnError) {
  const std::string name = printed(q.policy()) + ":999";
  const hd::error thrown = error_from([&] { hd::device::select(name); });
  EXPECT_EQ(thrown.code(), hd::errc::device_unavailable);
  EXPECT_TRUE(mentions(thrown, name));
  EXPECT_ERROR(device_unavailable, hd::device::select(q.policy(), -1));
}

TEST(Device, EachBackEndHasDevicesOrAReason) {
  std::vector<std::string> names;
  for (const hd::backend_info& backend : hd::backends()) {
    names.push_back(printed(backend.policy));
    SCOPED_TRACE(names.back());
    EXPECT_EQ(hd::devices(backend.policy).empty(), !backend.available);
    EXPECT_EQ(backend.reason.empty(), backend.available);
    if (backend.available) {
      EXPECT_EQ(hd::device::select(names.back()).policy(), backend.policy);
    } else {
      const hd::error thrown = error_from([&] { hd::device::select(names.back()); });
      EXPECT_EQ(thrown.code(), hd::errc::device_unavailable);
      EXPECT_TRUE(mentions(thrown, backend.reason));
    }
  }
  std::ranges::sort(names);
  EXPECT_EQ(names, (std::vector<std::string>{"cuda", "hip", "sequential", "sim", "sycl", "threads"}));
}

TEST(Device, ListedDevicesAreRealAndSelectable) {
  ASSERT_GE(hd::devices().size(), 2U);
  for (const hd::device& each : hd::devices()) {
    EXPECT_NE(each.policy(), hd::policy::sim);
    EXPECT_EQ(hd::device::select(printed(each)), each);
    EXPECT_EQ(hd::device::select(each.policy(), each.index()), each);
  }
}

TEST(Device, OnlyAutomaticNamesFallBack) {
  {
    const requested_device request{"sequential"};
    EXPECT_EQ(hd::device::select().policy(), hd::policy::sequential);
    EXPECT_EQ(hd::device::select("AUTO").policy(), hd::policy::sequential);
    EXPECT_EQ(hd::device::select("threads").policy(), hd::policy::threads);
  }
  {
    const requested_device request{"cuda:999"};
    const hd::error thrown = error_from([] { hd::device::select(); });
    EXPECT_EQ(thrown.code(), hd::errc::device_unavailable);
    EXPECT_TRUE(mentions(thrown, "HEDDLE_DEVICE"));
  }
  for (const char* name : {"", "auto"}) {
    const requested_device request{name};
    const hd::queue best{hd::device::select()};
    EXPECT_NE(best.policy(), hd::policy::sim);
    EXPECT_EQ(total(best, array_of(best, counting(100, 1))).get(), 5050);
  }
}

DEVICE_TEST(Device, DescribesItself) {
  const hd::device_info info = q.device().info();
  EXPECT_FALSE(info.name.empty());
  EXPECT_GT(info.free_memory, 0U);
  EXPECT_GE(info.total_memory, info.free_memory);
  EXPECT_GE(info.multiprocessors, 1);
  EXPECT_GE(info.warp_size, 1);
  EXPECT_GE(info.max_block_size, 256);
  EXPECT_GE(info.max_grid_size[0], 65535);
  EXPECT_GT(info.shared_memory_per_block, 0U);
  EXPECT_GE(info.max_shared_memory_per_block, info.shared_memory_per_block);
}

TEST(Device, DefaultHandleStandsForNone) {
  const hd::device none;
  EXPECT_EQ(none.policy(), hd::policy::none);
  EXPECT_EQ(printed(none), "none");
  EXPECT_ERROR(invalid_argument, none.info());
  EXPECT_ERROR(invalid_argument, none.wait());
  EXPECT_ERROR(invalid_argument, const hd::queue q{none});
}

DEVICE_TEST(Device, WaitCoversEveryQueue) {
  const hd::queue other{q.device()};
  hd::array<int> a{q, 100, {.kind = hd::memory::pinned}};
  hd::array<int> b{other, 100, {.kind = hd::memory::pinned}};
  stall(q);
  hd::fill(q, a, 1);
  stall(other);
  hd::fill(other, b, 2);
  q.device().wait();
  EXPECT_EQ(a.span()[99], 1);
  EXPECT_EQ(b.span()[99], 2);
}

DEVICE_TEST(Queue, CopiesAreOneQueue) {
  std::optional<hd::queue> first{std::in_place, q.device()};
  const hd::queue second = *first;
  EXPECT_TRUE(*first == second);
  EXPECT_FALSE(second == q);
  hd::array<int> x{second, 100};
  stall(*first);
  hd::fill(*first, x, 3);
  first.reset();
  add(second, x, 4);
  EXPECT_TRUE(identical(hd::to_vector(second, x), repeated(100, 7)));
}

DEVICE_TEST(Queue, LastHandleWaitsAndArraysOutliveIt) {
  hd::array<int> x;
  {
    const hd::queue brief{q.device(), {.priority = hd::priority::low}};
    EXPECT_EQ(brief.priority(), hd::priority::low);
    x = hd::array<int>{brief, 100};
    stall(brief);
    hd::fill(brief, x, 5);
  }
  EXPECT_EQ(q.priority(), hd::priority::normal);
  EXPECT_TRUE(identical(hd::to_vector(q, x), repeated(100, 5)));
}

DEVICE_TEST(Queue, WaitForOrdersTwoQueues) {
  const hd::queue other{q.device()};
  hd::array<int> x = array_of(q, repeated(1000, 0));
  for (int round = 1; round <= 3; ++round) {
    stall(q);
    hd::fill(q, x, round);
    other.wait_for(q.record());
    add(other, x, 10);
    EXPECT_TRUE(identical(hd::to_vector(other, x), repeated(1000, round + 10)));
  }
}

DEVICE_TEST(Queue, WaitForCrossesDevices) {
  const hd::queue cpu{hd::device::select("sequential")};
  hd::array<int> x{q, 1000, {.kind = hd::memory::pinned}};
  stall(q);
  hd::fill(q, x, 1);
  cpu.wait_for(q.record());
  add(cpu, x, 2);
  q.wait_for(cpu.record());
  EXPECT_EQ(total(q, x).get(), 3000);
}

DEVICE_TEST(Queue, EventsMarkFixedPoints) {
  hd::array<int> x{q, 10, {.kind = hd::memory::pinned}};
  const hd::event start = q.record();
  stall(q);
  hd::fill(q, x, 1);
  const hd::event filled = q.record();
  filled.wait();
  EXPECT_EQ(x.span()[9], 1);
  const double seconds = hd::elapsed_seconds(start, filled);
  EXPECT_GE(seconds, 0);
  stall(q);
  const hd::event later = q.record();
  EXPECT_TRUE(start.ready());
  EXPECT_TRUE(filled.ready());
  EXPECT_GE(hd::elapsed_seconds(start, later), seconds);
  EXPECT_EQ(hd::elapsed_seconds(start, filled), seconds);
}

DEVICE_TEST(Queue, DefaultEventIsReachedAndOthersOutliveTheirQueue) {
  hd::event reached;
  EXPECT_TRUE(reached.ready());
  reached.wait();
  q.wait_for(reached);
  EXPECT_ERROR(invalid_argument, hd::elapsed_seconds(reached, q.record()));
  reached = hd::queue{q.device()}.record();
  q.wait_for(reached);
  reached.wait();
  EXPECT_TRUE(reached.ready());
}

DEVICE_TEST(Queue, NativeWorkIsCalledOnceAndMayThrow) {
  const hd::queue own{q.device()};
  int calls = 0;
  void* given = &calls;
  own.enqueue_native([&](void* stream) {
    ++calls;
    given = stream;
  });
  own.wait();
  EXPECT_EQ(calls, 1);
  if (own.policy() != hd::policy::sim) {
    EXPECT_EQ(given, own.native());
    EXPECT_EQ(given == nullptr, is_cpu(own));
  }
  EXPECT_THROW(own.enqueue_native([](void*) { throw std::domain_error{"mine"}; }), std::domain_error);
  EXPECT_NO_THROW(own.wait());
}

TEST(Queue, CpuHasNoStreamToAdopt) {
  const hd::device cpu = hd::device::select("sequential");
  int not_a_stream = 0;
  EXPECT_ERROR(invalid_argument, hd::queue::adopt(cpu, &not_a_stream));
  EXPECT_EQ(hd::queue::adopt(cpu, nullptr).device(), cpu);
}

DEVICE_TEST(Error, NamesTheArrayAndTheCallersLine) {
  const hd::array<int> from{q, 3};
  hd::array<int> to{q, 4, {.name = "density"}};
  const int line = __LINE__ + 1;
  const hd::error thrown = error_from([&] { hd::copy(q, from, to); });
  EXPECT_EQ(printed(thrown.code()), "shape_mismatch");
  EXPECT_EQ(thrown.array(), "density");
  EXPECT_EQ(thrown.where().line(), line);
  EXPECT_TRUE(std::string_view{thrown.what()}.starts_with("heddle: "));
  EXPECT_TRUE(mentions(thrown, "(queue_test.cpp:" + std::to_string(line) + ")"));
  EXPECT_EQ(thrown.vendor_name(), "");
}

DEVICE_TEST(Threads, ShareAQueue) {
  hd::array<int> shared = array_of(q, repeated(1000, 0));
  on_threads(4, [&](int id) {
    for (int round = 0; round < 25; ++round) {
      add(q, shared, 1);
      hd::array<int> own{q, 300 + round};
      hd::fill(q, own, id);
      EXPECT_EQ(total(q, own).get(), id * (300 + round));
      if (round % 8 == id) q.wait();
    }
  });
  EXPECT_TRUE(identical(hd::to_vector(q, shared), repeated(1000, 100)));
}

DEVICE_TEST(Threads, ShareAQueueWithItsMaker) {
  constexpr int steps = 20;
  for (int round = 0; round < 30; ++round) {
    const hd::queue own{q.device()};
    hd::array<int> shared = array_of(own, repeated(1000, 0));
    std::latch start{2};
    const auto add_all = [&] {
      start.arrive_and_wait();
      for (int step = 0; step < steps; ++step) add(own, shared, 1);
    };
    std::jthread newcomer{add_all};
    add_all();
    newcomer.join();
    ASSERT_TRUE(identical(hd::to_vector(own, shared), repeated(1000, 2 * steps)));
  }
}

DEVICE_TEST(Threads, ShareAQueueOnlyAfterItsMakersCapture) {
  const hd::queue own{q.device()};
  hd::array<int> shared = array_of(own, repeated(10, 0));
  std::jthread newcomer;
  const hd::graph step = hd::capture(own, [&] {
    newcomer = std::jthread{[&] { add(own, shared, 100); }};
    // If the newcomer got in now, its work would be recorded, and run twice.
    std::this_thread::sleep_for(std::chrono::milliseconds{30});
    add(own, shared, 1);
  });
  newcomer.join();
  step.launch(own);
  step.launch(own);
  EXPECT_TRUE(identical(hd::to_vector(own, shared), repeated(10, 102)));
}

DEVICE_TEST(Threads, ShareADeviceAndItsPools) {
  const hd::array<int> constant = array_of(q, counting(100, 1));
  on_threads(4, [&](int id) {
    dice roll{static_cast<std::uint64_t>(id)};
    for (int round = 0; round < 12; ++round) {
      const hd::queue own{q.device()};
      const hd::index_t size = 1 + roll.below(5000);
      hd::array<int> x = array_of(own, counting(size));
      const hd::graph step = hd::capture(own, [&] { add(own, x, id); });
      step.launch(own);
      step.launch(own);
      EXPECT_EQ(total(own, constant).get(), 5050);
      if (id == 0) hd::trim(q.device());
      if (id == 1) q.device().wait();
      EXPECT_TRUE(identical(hd::to_vector(own, x), counting(size, 2 * id)));
    }
  });
}

DEVICE_TEST(Threads, TakeTurnsWithOneGraph) {
  hd::array<int> x = array_of(q, repeated(5000, 0));
  const hd::graph step = hd::capture(q, [&] { add(q, x, 1); });
  on_threads(3, [&](int /*id*/) {
    const hd::queue own{q.device()};
    for (int round = 0; round < 20; ++round) step.launch(own);
    own.wait();
  });
  EXPECT_TRUE(identical(hd::to_vector(q, x), repeated(5000, 60)));
}

DEVICE_TEST(Threads, HandAnArrayOn) {
  hd::array<int> x;
  std::vector<int> result;
  on_threads(1, [&](int /*id*/) { x = array_of(q, counting(1000)); });
  on_threads(1, [&](int /*id*/) { add(q, x, 5); });
  on_threads(1, [&](int /*id*/) { result = hd::to_vector(q, x); });
  on_threads(1, [&](int /*id*/) { x = {}; });
  EXPECT_TRUE(identical(result, counting(1000, 5)));
}

}  // namespace
