// Graphs, and loops whose condition stays on the device.
#include <thread>

#include "fixtures.hpp"

namespace {

struct count_down {
  hd::view<int> left;
  hd::view<bool> more;

  HEDDLE_FUNCTION void operator()() const { *more = --*left > 0; }
};

/// A loop's condition, which stays true for a number of steps.
struct countdown {
  countdown(const hd::queue& q, int steps) : left{q}, more{q} { reset(q, steps); }

  void reset(const hd::queue& q, int steps) {
    left.set(q, steps);
    more.set(q, steps > 0);
  }
  void step(const hd::queue& q) { hd::single(q, count_down{hd::inout(q, left), hd::out(q, more)}); }

  hd::scalar<int> left;
  hd::scalar<bool> more;
};

struct require_below {
  hd::view<const int> value;
  int limit;

  HEDDLE_FUNCTION void operator()() const { HEDDLE_CHECK(*value < limit); }
};

DEVICE_TEST(Graph, RunsOnlyWhenLaunched) {
  hd::array<int> x = array_of(q, counting(1000));
  int recordings = 0;
  int amount = 10;
  const hd::graph g = hd::capture(q, [&] {
    ++recordings;
    add(q, x, amount);
  });
  amount = 0;
  EXPECT_TRUE(identical(hd::to_vector(q, x), counting(1000)));
  for (int launch = 0; launch < 3; ++launch) g.launch(q);
  hd::graph{}.launch(q);
  hd::capture(q, [] {}).launch(q);
  EXPECT_TRUE(identical(hd::to_vector(q, x), counting(1000, 30)));
  EXPECT_EQ(recordings, 1);
}

DEVICE_TEST(Graph, RecordsCopiesFillsAndReductions) {
  for (const hd::memory kind : {hd::memory::device, hd::memory::pinned, hd::memory::unified}) {
    hd::array<int> x = array_of(q, counting(3000), {.kind = kind});
    hd::array<int> y{q, 3000};
    hd::scalar<hd::index_t> sum{q};
    hd::future<hd::index_t> latest;
    const hd::graph shift = hd::capture(q, [&] {
      hd::copy(q, hd::in(q, x.data() + 1, 2999), hd::out(q, x.data(), 2999));
      hd::fill(q, hd::out(q, x.data() + 2999, 1), 0);
      hd::prefetch(q, x);
      hd::copy_async(q, x, y);
      hd::reduce_into(q, 3000, hd::op::sum<hd::index_t>{}, sum, read_element{hd::in(q, y)});
      latest = total(q, x);
    });
    EXPECT_ERROR(invalid_argument, latest.get());
    for (const hd::index_t lost : {0, 1, 3, 6}) {
      stall(q);
      shift.launch(q);
      EXPECT_EQ(latest.get(), 2999 * 3000 / 2 - lost) << kind;
      EXPECT_EQ(sum.get(q), 2999 * 3000 / 2 - lost) << kind;
    }
  }
}

DEVICE_TEST(Graph, OwnsTheMemoryThatItUses) {
  hd::array<int> result{q, 1000};
  const std::size_t in_use = hd::statistics(q.device()).in_use;
  {
    hd::array<int> outer = array_of(q, counting(1000));
    const hd::graph g = hd::capture(q, [&] {
      add(q, outer, 1);
      hd::array<int> temporary = outer.clone(q);
      add(q, temporary, 100);
      hd::copy(q, temporary, result);
    });
    outer = {};
    hd::trim(q.device());
    const hd::array<int> a = array_of(q, repeated(1000, -1));
    const hd::array<int> b = array_of(q, repeated(1000, -1));
    g.launch(q);
    g.launch(q);
    EXPECT_EQ(total(q, a).get() + total(q, b).get(), -2000);
  }
  q.wait();
  EXPECT_TRUE(identical(hd::to_vector(q, result), counting(1000, 102)));
  EXPECT_EQ(hd::statistics(q.device()).in_use, in_use);
}

DEVICE_TEST(Graph, MayBeDroppedWhileItRuns) {
  const hd::queue other{q.device()};
  for (int round = 0; round < 3; ++round) {
    {
      const hd::graph g = hd::capture(q, [&] {
        hd::array<int> temporary{q, 1000};
        hd::fill(q, temporary, 1);
      });
      stall(other);
      g.launch(other);
    }
    const hd::array<int> y = array_of(q, repeated(1000, 2));
    other.wait();
    EXPECT_TRUE(identical(hd::to_vector(q, y), repeated(1000, 2)));
  }
}

DEVICE_TEST(Graph, LaunchesOnOtherQueuesFollowEachOther) {
  hd::array<int> x = array_of(q, repeated(10, 0));
  hd::graph g;
  {
    const hd::queue brief{q.device()};
    g = hd::capture(brief, [&] { add(brief, x, 1); });
  }
  const hd::queue other{q.device()};
  for (int round = 1; round <= 3; ++round) {
    stall(q);
    g.launch(q);
    g.launch(other);
    EXPECT_TRUE(identical(hd::to_vector(other, x), repeated(10, 2 * round)));
  }
  const hd::queue foreign{
      hd::device::select(q.policy() == hd::policy::sequential ? "threads" : "sequential")};
  EXPECT_ERROR(invalid_argument, g.launch(foreign));
}

DEVICE_TEST(Graph, MayLaunchAnother) {
  hd::scalar<int> x{q, 0};
  hd::graph inner = hd::capture(q, [&] { add(q, x, 1); });
  const hd::graph outer = hd::capture(q, [&] {
    inner.launch(q);
    add(q, x, 10);
    inner.launch(q);
  });
  inner = {};
  outer.launch(q);
  outer.launch(q);
  EXPECT_EQ(x.get(q), 24);
}

DEVICE_TEST(Graph, RefusesWhatNeedsTheHostAndGoesOn) {
  hd::scalar<int> x{q, 1};
  std::vector<int> host{5};
  const hd::future<hd::index_t> earlier = total(q, x);
  const hd::event before = q.record();
  const hd::graph g = hd::capture(q, [&] {
    add(q, x, 1);
    EXPECT_ERROR(capturing, q.wait());
    EXPECT_ERROR(capturing, q.device().wait());
    EXPECT_ERROR(capturing, earlier.get());
    EXPECT_ERROR(capturing, total(q, x).get());
    EXPECT_ERROR(capturing, x.get(q));
    EXPECT_ERROR(capturing, hd::to_vector(q, x));
    EXPECT_ERROR(capturing, hd::copy(q, host, x));
    EXPECT_ERROR(capturing, hd::copy(q, x, host));
    EXPECT_ERROR(capturing, hd::fill(q, host, 0));
    EXPECT_ERROR(capturing, const hd::mirror lent{q, host, hd::access::in});
    EXPECT_ERROR(capturing, q.record());
    EXPECT_ERROR(capturing, q.wait_for(before));
    EXPECT_ERROR(capturing, std::ignore = hd::capture(q, [] {}));
    add(q, x, 1);
  });
  g.launch(q);
  EXPECT_EQ(x.get(q), 3);
  EXPECT_EQ(earlier.get(), 1);
}

DEVICE_TEST(Graph, TreatsAMirrorAsHeddlesMemory) {
  std::vector<int> host = counting(4);
  hd::array<int> x{q, 4};
  {
    hd::mirror lent{q, host, hd::access::inout};
    const hd::graph g = hd::capture(q, [&] {
      hd::copy(q, lent, x);
      add(q, x, 10);
      hd::copy_async(q, x, lent);
      hd::fill(q, hd::out(q, lent).sub(hd::box<1>::between(3, 4)), -1);
    });
    g.launch(q);
    g.launch(q);
  }
  EXPECT_TRUE(identical(host, {20, 21, 22, -1}));
  EXPECT_ERROR(capturing, std::ignore = hd::capture(q, [&] { hd::copy(q, host, x); }));
}

DEVICE_TEST(Graph, RefusesToRunAfterItsMirrorHasEnded) {
  std::vector<int> host = counting(4);
  hd::graph by_kernel;
  hd::graph by_fill;
  {
    hd::mirror lent{q, host, hd::access::inout, "lent"};
    const hd::graph inner = hd::capture(q, [&] { add(q, lent, 1); });
    by_kernel = hd::capture(q, [&] { inner.launch(q); });
    by_fill = hd::capture(q, [&] { hd::fill(q, lent, 0); });
  }
  EXPECT_EQ(error_from([&] { by_kernel.launch(q); }).array(), "lent");
  EXPECT_ERROR(use_after_free, by_fill.launch(q));
  EXPECT_TRUE(identical(host, counting(4)));
}

DEVICE_TEST(Graph, ResizeInACaptureLosesNothing) {
  hd::array<int> x = array_of(q, counting(4));
  EXPECT_ERROR(capturing, std::ignore = hd::capture(q, [&] { x.resize(q, 8); }));
  EXPECT_TRUE(identical(hd::to_vector(q, x), counting(4)));
}

DEVICE_TEST(Graph, CaptureLeavesOtherQueuesAlone) {
  hd::scalar<int> x{q, 0};
  const hd::queue other{q.device()};
  const hd::graph g = hd::capture(q, [&] {
    add(q, x, 1);
    std::thread{[&] {
      EXPECT_EQ(total(other, array_of(other, counting(100, 1))).get(), 5050);
      std::ignore = hd::array<char>{other, 1 << 24};
      hd::trim(other.device());
    }}.join();
    add(q, x, 1);
  });
  g.launch(q);
  EXPECT_EQ(x.get(q), 2);
}

DEVICE_TEST(Graph, ExceptionInTheBodyDiscardsTheRecording) {
  hd::scalar<int> x{q, 0};
  countdown loop{q, 3};
  const std::size_t in_use = hd::statistics(q.device()).in_use;
  const auto throwing = [&] {
    const hd::array<int> temporary{q, 100};
    add(q, x, 100);
    throw std::domain_error{"mine"};
  };
  EXPECT_THROW(std::ignore = hd::capture(q, throwing), std::domain_error);
  EXPECT_THROW(hd::repeat_while(q, loop.more, 5, throwing), std::domain_error);
  EXPECT_THROW(hd::repeat_while(q, loop.more, 5, [&] { hd::repeat_while(q, loop.more, 5, throwing); }),
               std::domain_error);
  EXPECT_ERROR(capturing, hd::repeat_while(q, loop.more, 5, [&] { q.wait(); }));
  hd::capture(q, [&] { add(q, x, 1); }).launch(q);
  EXPECT_EQ(x.get(q), 1);
  EXPECT_EQ(hd::statistics(q.device()).in_use, in_use);
}

DEVICE_TEST(Graph, FailedCheckGoesToTheLaunchingQueue) {
  const hd::queue other{q.device()};
  hd::scalar<int> x{q};
  const hd::graph g =
      hd::capture(q, [&] { hd::single(q, require_below{hd::in(q, x), 5}, {.name = "limit"}); });
  for (int round = 0; round < 2; ++round) {
    x.set(other, 9);
    g.launch(other);
    EXPECT_NO_THROW(q.wait());
    EXPECT_EQ(error_from([&] { other.wait(); }).kernel(), "limit");
    x.set(other, 0);
    g.launch(other);
    EXPECT_NO_THROW(other.wait());
  }
}

DEVICE_TEST(RepeatWhile, StopsAtTheConditionOrTheLimit) {
  for (const auto& [steps, limit, rounds] :
       std::vector<std::array<int, 3>>{{5, 100, 5}, {5, 5, 5}, {5, 3, 3}, {1, 9, 1}, {5, 0, 0}, {0, 9, 0}}) {
    countdown loop{q, steps};
    hd::scalar<int> x{q, 0};
    const hd::future<hd::index_t> run = hd::repeat_while(q, loop.more, limit, [&] {
      add(q, x, 1);
      loop.step(q);
    });
    add(q, x, 100);
    EXPECT_EQ(run.get(), rounds) << steps << " steps, at most " << limit;
    EXPECT_EQ(x.get(q), rounds + 100);
  }
  const hd::scalar<bool> always{q, true};
  EXPECT_EQ(hd::repeat_while(q, always, 7, [] {}).get(), 7);
  EXPECT_ERROR(invalid_argument, hd::repeat_while(q, always, -1, [] {}));
  EXPECT_ERROR(invalid_argument, hd::repeat_while(q, hd::scalar<bool>{}, 1, [] {}));
}

DEVICE_TEST(RepeatWhile, NestsAndStartsAfreshAtEachLaunch) {
  countdown outer{q, 0};
  countdown inner{q, 0};
  hd::scalar<int> x{q, 0};
  hd::future<hd::index_t> rounds;
  const hd::graph g = hd::capture(q, [&] {
    x.set(q, 0);
    rounds = hd::repeat_while(q, outer.more, 10, [&] {
      inner.reset(q, 3);
      hd::repeat_while(q, inner.more, 100, [&] {
        add(q, x, 1);
        inner.step(q);
      });
      outer.step(q);
    });
    add(q, x, 1000);
  });
  for (const int steps : {4, 0, 12}) {
    outer.reset(q, steps);
    g.launch(q);
    EXPECT_EQ(rounds.get(), std::min(steps, 10));
    EXPECT_EQ(x.get(q), 1000 + 3 * std::min(steps, 10));
  }
  EXPECT_ERROR(capturing, std::ignore = hd::capture(q, [&] { g.launch(q); }));
}

void check_loop_body(const hd::queue& q, hd::memory kind) {
  countdown loop{q, 4};
  hd::array<int> x = array_of(q, counting(3000), {.kind = kind});
  hd::scalar<hd::index_t> sum{q};
  const hd::graph child = hd::capture(q, [&] { loop.step(q); });
  hd::repeat_while(q, loop.more, 100, [&] {
    hd::array<int> temporary{q, 3000};
    hd::copy(q, x, temporary);
    hd::fill(q, x, 0);
    add(q, temporary, 1);
    hd::copy(q, temporary, x);
    hd::reduce_into(q, 3000, hd::op::sum<hd::index_t>{}, sum, read_element{hd::in(q, temporary)});
    child.launch(q);
  });
  EXPECT_TRUE(identical(hd::to_vector(q, x), counting(3000, 4)));
  EXPECT_EQ(sum.get(q), 2999 * 3000 / 2 + 4 * 3000);
}

DEVICE_TEST(RepeatWhile, BodyMayUseDeviceMemory) { check_loop_body(q, hd::memory::device); }
DEVICE_TEST(RepeatWhile, BodyMayUsePinnedMemory) { check_loop_body(q, hd::memory::pinned); }
DEVICE_TEST(RepeatWhile, BodyMayUseUnifiedMemory) { check_loop_body(q, hd::memory::unified); }

DEVICE_TEST(RepeatWhile, FailedCheckArrivesWithTheCount) {
  countdown loop{q, 4};
  const hd::future<hd::index_t> run = hd::repeat_while(q, loop.more, 100, [&] {
    loop.step(q);
    hd::single(q, require_below{hd::in(q, loop.left), 3});
  });
  EXPECT_ERROR(check_failed, run.get());
}

}  // namespace
