// Arrays, scalars, pointers and the pool.
#include <limits>
#include <map>
#include <memory_resource>
#include <utility>

#include "fixtures.hpp"

namespace {

static_assert(!std::is_copy_constructible_v<hd::array<int>> && !std::is_copy_assignable_v<hd::array<int>>);
static_assert(std::is_nothrow_move_constructible_v<hd::array<int>> &&
              std::is_nothrow_swappable_v<hd::array<int>>);
static_assert(std::is_default_constructible_v<hd::array<int, 3>>);
static_assert(std::is_constructible_v<hd::array<int>, hd::queue, std::size_t>);
static_assert(std::is_constructible_v<hd::array<int>, hd::queue, short>);
static_assert(!std::is_constructible_v<hd::array<int>, hd::queue, double>);
static_assert(!std::is_constructible_v<hd::array<int, 2>, hd::queue, int>);
static_assert(!std::is_constructible_v<hd::array<int, 2>, hd::queue, hd::box<3>>);

template <class A>
concept has_span = requires { std::declval<A>().span(); };
static_assert(has_span<const hd::array<int>&> && !has_span<hd::array<int>>);

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

DEVICE_TEST(Array, KnowsItsShapeKindAndName) {
  const auto bounds = hd::box<2>::between({-1, -2}, {3, 5});
  for (const hd::memory kind : memory_kinds) {
    hd::array<double, 2> x{
        q, bounds, {.name = std::string{"a name too long for a short string"}, .kind = kind}};
    EXPECT_EQ(x.bounds(), bounds);
    EXPECT_EQ(x.size(), 28);
    EXPECT_EQ(x.extent(1), 7);
    EXPECT_ERROR(check_failed, std::ignore = x.extent(2));
    EXPECT_EQ(x.kind(), kind);
    EXPECT_EQ(x.device(), q.device());
    EXPECT_EQ(x.name(), "a name too long for a short string");
    EXPECT_EQ(address_of(x.data()) % 256, 0U);
    hd::fill(q, x, 2.5);
    q.wait();
    if (kind == hd::memory::device && !is_cpu(q)) {
      EXPECT_ERROR(not_accessible, x.span());
    } else {
      EXPECT_EQ(std::ranges::count(x.span(), 2.5), 28) << kind;
    }
  }
}

DEVICE_TEST(Array, MovesAndSwapsItsStorage) {
  hd::array<int> a = array_of(q, counting(3), {.name = "a"});
  hd::array<int> b;
  EXPECT_TRUE(b.empty());
  EXPECT_EQ(b.data(), nullptr);
  const int* storage = a.data();
  swap(a, b);
  EXPECT_TRUE(a.empty());
  EXPECT_EQ(b.name(), "a");
  const std::size_t in_use = hd::statistics(q.device()).in_use;
  a = hd::array<int>{q, 1000};
  a = std::move(b);
  EXPECT_EQ(a.data(), storage);
  EXPECT_EQ(hd::statistics(q.device()).in_use, in_use);
  EXPECT_TRUE(identical(hd::to_vector(q, a), counting(3)));
}

DEVICE_TEST(Array, CloneIsIndependent) {
  const hd::queue cpu{hd::device::select("sequential")};
  for (const hd::memory kind : memory_kinds) {
    hd::array<int> original = array_of(q, counting(500), {.name = "x", .kind = kind});
    const hd::array<int> near = original.clone(q);
    const hd::array<int> far = original.clone(cpu);
    hd::fill(q, original, -1);
    EXPECT_EQ(near.kind(), kind);
    EXPECT_EQ(near.name(), "x");
    EXPECT_EQ(far.device(), cpu.device());
    EXPECT_TRUE(identical(hd::to_vector(q, near), counting(500)));
    EXPECT_TRUE(identical(hd::to_vector(cpu, far), counting(500)));
  }
  EXPECT_TRUE(hd::array<int>{}.clone(q).empty());
}

DEVICE_TEST(Array, ResizeKeepsSharedIndices) {
  hd::array<int, 2> x{q, {3, 4}};
  hd::copy(q, counting(12), x);
  x.resize(q, hd::box<2>::between({1, -2}, {5, 3}));
  const auto kept = hd::in(q, x).sub(hd::box<2>::between({1, 0}, {3, 3}));
  EXPECT_TRUE(identical(hd::to_vector(q, kept), {4, 5, 6, 8, 9, 10}));
  EXPECT_ERROR(invalid_argument, x.resize(q, {-1, 2}));
  EXPECT_EQ(x.size(), 20);
  EXPECT_TRUE(identical(hd::to_vector(q, kept), {4, 5, 6, 8, 9, 10}));
  x.resize(q, {0, 7});
  EXPECT_TRUE(x.empty());
  hd::array<int> grown;
  grown.resize(q, 5);
  EXPECT_EQ(grown.device(), q.device());
  EXPECT_EQ(grown.size(), 5);
}

DEVICE_TEST(Array, AdoptedMemoryIsNotFreed) {
  hd::array<int> owner = array_of(q, counting(10));
  const std::size_t in_use = hd::statistics(q.device()).in_use;
  {
    auto part = hd::array<int>::adopt(q, owner.data() + 7, 3, "part");
    EXPECT_EQ(part.kind(), hd::memory::device);
    add(q, part, 10);
  }
  EXPECT_EQ(hd::statistics(q.device()).in_use, in_use);
  EXPECT_TRUE(identical(hd::to_vector(q, owner), {0, 1, 2, 3, 4, 5, 6, 17, 18, 19}));
  EXPECT_ERROR(invalid_argument, hd::array<int>::adopt(q, nullptr, 1));
}

DEVICE_TEST(Array, SizesNeverWrap) {
  const std::size_t nearly_all = std::numeric_limits<std::size_t>::max() - 3;
  const hd::index_t wide = hd::index_t{1} << 32;
  EXPECT_ERROR(invalid_argument, const hd::array<char> x{q, nearly_all});
  EXPECT_ERROR(out_of_memory, const hd::array<double> x{q, (hd::index_t{1} << 61) + 1});
  EXPECT_ERROR(invalid_argument, const hd::array<char, 2> x{q, {wide, wide}});
  EXPECT_ERROR(invalid_argument, const hd::array<char> x{q, -1});
  EXPECT_ERROR(invalid_argument, const hd::array<char, 2> x{q, {-1, -1}});
  EXPECT_ERROR(invalid_argument, const hd::array<char, 2> x{q, {0, -1}});
  EXPECT_TRUE((hd::array<char, 3>{q, {wide, wide, 0}}.empty()));
  const volatile std::size_t unseen = nearly_all;  // The compiler would object to the constant.
  EXPECT_ERROR(out_of_memory,
               std::ignore = hd::memory_resource(q.device(), hd::memory::host)->allocate(unseen));
}

DEVICE_TEST(Scalar, HoldsOneValueAtOneAddress) {
  hd::scalar<int> x{q, 4, {.name = "count"}};
  const int* address = x.data();
  EXPECT_EQ(x.name(), "count");
  EXPECT_EQ(x.get(q), 4);
  stall(q);
  for (int value = 0; value < 5; ++value) x.set(q, value * 1000);
  add(q, x, 1);
  const hd::scalar<int> moved = std::move(x);
  EXPECT_EQ(moved.data(), address);
  EXPECT_EQ(moved.get(q), 4001);
}

DEVICE_TEST(Scalar, DefaultOneRefusesUse) {
  hd::scalar<int> none;
  EXPECT_ERROR(invalid_argument, none.set(q, 1));
  EXPECT_ERROR(invalid_argument, none.get(q));
}

DEVICE_TEST(Pointer, DescribesEachKind) {
  const hd::device cpu = hd::device::select("threads");
  const bool reaches_host = q.device().info().pageable_memory_access;
  for (const hd::memory kind : memory_kinds) {
    SCOPED_TRACE(kind);
    hd::array<int> x{q, 1000, {.kind = kind}};
    int* inside = x.data() + 999;
    const bool on_host = kind != hd::memory::device || is_cpu(q);
    const bool on_device = kind != hd::memory::host || is_cpu(q);
    const hd::pointer_attributes found = hd::pointer_info(inside);
    EXPECT_EQ(found.kind, kind);
    EXPECT_EQ(found.device, q.device());
    EXPECT_EQ(found.host_alias, on_host ? inside : nullptr);
    EXPECT_EQ(found.device_alias, on_device ? inside : nullptr);
    EXPECT_TRUE(printed(found).starts_with(printed(kind) + " memory of " + q.device().name()));
    EXPECT_EQ(printed(hd::accessibility(q.device(), inside)), on_device || reaches_host ? "yes" : "no");
    EXPECT_EQ(printed(hd::accessibility(cpu, inside)), on_host ? "yes" : "no");
    EXPECT_EQ(printed(hd::accessibility({}, inside)), "unknown");
  }
  EXPECT_EQ(printed(hd::memory::host) + printed(hd::memory::pinned), "hostpinned");
  EXPECT_EQ(printed(hd::memory::device) + printed(hd::memory::unified), "deviceunified");
}

DEVICE_TEST(Pointer, NullAndOrdinaryMemory) {
  EXPECT_EQ(hd::accessibility(q.device(), nullptr), hd::accessible::yes);
  EXPECT_EQ(hd::accessibility({}, nullptr), hd::accessible::yes);
  EXPECT_NO_THROW(hd::require_accessible(q, nullptr));
  std::vector<int> plain(10);
  const hd::pointer_attributes found = hd::pointer_info(plain.data());
  EXPECT_EQ(found.kind, hd::memory::host);
  EXPECT_EQ(found.device.policy(), hd::policy::none);
  EXPECT_EQ(found.host_alias, plain.data());
  if (q.device().info().pageable_memory_access) {
    EXPECT_NO_THROW(hd::require_accessible(q, plain.data()));
    return;
  }
  const hd::error thrown = error_from([&] { hd::require_accessible(q, plain.data(), "density"); });
  EXPECT_EQ(thrown.code(), hd::errc::not_accessible);
  EXPECT_EQ(thrown.array(), "density");
  EXPECT_TRUE(mentions(thrown, "ordinary host memory"));
  EXPECT_ERROR(not_accessible, hd::in(q, plain));
}

DEVICE_TEST(Pointer, CpuCannotViewDeviceMemory) {
  if (is_cpu(q)) GTEST_SKIP() << "A CPU device's memory is the host's.";
  const hd::queue cpu{hd::device::select("sequential")};
  const hd::array<int> x{q, 10, {.name = "density"}};
  const hd::error thrown = error_from([&] { hd::in(cpu, x.data() + 1, 9); });
  EXPECT_EQ(thrown.code(), hd::errc::not_accessible);
  EXPECT_EQ(thrown.array(), "density");
  EXPECT_TRUE(mentions(thrown, q.device().name()));
}

DEVICE_TEST(Pool, ServesStandardContainers) {
  EXPECT_ERROR(invalid_argument, hd::memory_resource(q.device(), hd::memory::device));
  for (const hd::memory kind : {hd::memory::host, hd::memory::pinned, hd::memory::unified}) {
    std::pmr::memory_resource* resource = hd::memory_resource(q.device(), kind);
    EXPECT_TRUE(resource->is_equal(*hd::memory_resource(q.device(), kind)));
    const std::size_t before = hd::statistics(q.device(), kind).in_use;
    for (const std::size_t alignment : {1, 64, 4096}) {
      void* memory = resource->allocate(100, alignment);
      EXPECT_EQ(address_of(memory) % alignment, 0U);
      resource->deallocate(memory, 100, alignment);
    }
    {
      std::pmr::vector<int> values(100, 3, resource);
      EXPECT_EQ(hd::pointer_info(values.data()).kind, kind);
      if (kind != hd::memory::host) {
        EXPECT_EQ(total(q, hd::in(q, values)).get(), 300);
      }
    }
    EXPECT_EQ(hd::statistics(q.device(), kind).in_use, before);
  }
}

DEVICE_TEST(Pool, KeepsABlockThatQueuedWorkTouches) {
  const hd::queue merger{q.device()};
  const hd::queue taker{q.device()};
  const hd::index_t size = 100000;
  // The first round loads the kernels, which may wait for the stall. Odd rounds allocate on the taker.
  for (int round = 0; round < 4; ++round) {
    {
      hd::array<int> x{round % 2 == 0 ? q : taker, size};
      stall(q);
      hd::fill(q, x, 1);
    }
    const hd::array<int> larger{merger, 3 * size + round};
    hd::array<int> y{taker, size};
    hd::fill(taker, y, 2);
    taker.wait();
    q.wait();
    EXPECT_TRUE(identical(hd::to_vector(taker, y), repeated(size, 2))) << "round " << round;
  }
}

DEVICE_TEST(Pool, SeesAViewThatAnotherQueueLaunches) {
  const hd::queue other{q.device()};
  for (int round = 0; round < 3; ++round) {
    {
      hd::array<int> x = array_of(q, repeated(1000, 0));
      stall(other);
      hd::for_each(other, 1000, add_amount{hd::inout(q, x), 1});
    }
    hd::array<int> y = array_of(q, repeated(1000, 2));
    other.wait();
    EXPECT_TRUE(identical(hd::to_vector(q, y), repeated(1000, 2)));
  }
}

DEVICE_TEST(Pool, GivesTheHostOnlyIdleMemory) {
  for (const hd::memory kind : {hd::memory::pinned, hd::memory::pinned, hd::memory::unified}) {
    if (kind == hd::memory::unified && !q.device().info().concurrent_unified_access) continue;
    {
      hd::array<int> x{q, 1000, {.kind = kind}};
      stall(q);
      hd::fill(q, x, 1);
    }
    hd::array<int> y{q, 1000, {.kind = kind}};
    std::ranges::fill(y.span(), 2);
    q.wait();
    EXPECT_EQ(std::ranges::count(y.span(), 2), 1000) << kind;
  }
}

DEVICE_TEST(Pool, SettlesOnUnalignedSizes) {
  for (const hd::memory kind : memory_kinds) {
    hd::trim(q.device(), kind);
    const std::size_t before = hd::statistics(q.device(), kind).upstream_calls;
    hd::trim(q.device(), kind);
    for (int round = 0; round < 1000; ++round) {
      const hd::array<char> a{q, 1001, {.kind = kind}};
      const hd::array<char> b{q, 1001, {.kind = kind}};
    }
    const std::size_t calls = hd::statistics(q.device(), kind).upstream_calls - before;
    EXPECT_TRUE(calls == 1 || calls == 2) << calls << " calls for " << kind;
  }
}

/// Allocates, hands over and frees arrays on three queues at random, and never waits.
class churn {
 public:
  churn(const hd::device& device, hd::memory kind)
      : device_{device}, kind_{kind}, queues_{hd::queue{device}, hd::queue{device}, hd::queue{device}} {}

  void step(int tag) {
    const hd::index_t action = roll_.below(5);
    if (live_.empty() || (action < 2 && live_.size() < 24)) return allocate(tag);
    const auto chosen = std::next(live_.begin(), roll_.below(static_cast<hd::index_t>(live_.size())));
    tenant& held = chosen->second;
    if (action == 2) {
      const hd::queue& next = queues_[roll_.below(3)];
      next.wait_for(held.q.record());
      add(next, held.values, tag - held.tag);
      held.q = next;
      held.tag = tag;
      return;
    }
    sums_.emplace_back(total(held.q, held.values), held.tag * held.values.size());
    live_.erase(chosen);
  }

  void finish() {
    for (const auto& [address, held] : live_) {
      EXPECT_TRUE(identical(hd::to_vector(held.q, held.values), repeated(held.values.size(), held.tag)));
    }
    for (const auto& [sum, expected] : sums_) EXPECT_EQ(sum.get(), expected);
  }

 private:
  struct tenant {
    hd::array<int> values;
    hd::queue q;
    int tag;
  };

  void allocate(int tag) {
    const hd::queue& q = queues_[roll_.below(3)];
    const hd::index_t size =
        1 + roll_.below(hd::index_t{1} << roll_.below(kind_ == hd::memory::device ? 21 : 15));
    const hd::pool_statistics before = hd::statistics(device_, kind_);
    hd::array<int> values{q, size, {.kind = kind_}};
    const hd::pool_statistics after = hd::statistics(device_, kind_);
    EXPECT_GE(after.in_use, before.in_use + size * sizeof(int));
    EXPECT_EQ(after.peak, std::max(before.peak, after.in_use));
    if (after.upstream_calls == before.upstream_calls) {
      EXPECT_EQ(after.in_use + after.cached, before.in_use + before.cached);
    }
    const std::uintptr_t begin = address_of(values.data());
    for (const auto& [address, other] : live_) {
      EXPECT_TRUE(address >= begin + size * sizeof(int) ||
                  begin >= address + other.values.size() * sizeof(int));
    }
    if (tag % 50 == 0) stall(q);
    hd::fill(q, values, tag);
    live_.emplace(begin, tenant{std::move(values), q, tag});
  }

  hd::device device_;
  hd::memory kind_;
  std::vector<hd::queue> queues_;
  dice roll_{12};
  std::map<std::uintptr_t, tenant> live_;
  std::vector<std::pair<hd::future<hd::index_t>, hd::index_t>> sums_;
};

DEVICE_TEST(Pool, SurvivesRandomUse) {
  for (const hd::memory kind : {hd::memory::device, hd::memory::pinned, hd::memory::unified}) {
    SCOPED_TRACE(kind);
    {
      churn random{q.device(), kind};
      for (int tag = 1; tag <= 600; ++tag) random.step(tag);
      random.finish();
    }
    EXPECT_EQ(hd::statistics(q.device(), kind).in_use, 0U);
    EXPECT_GT(hd::statistics(q.device(), kind).cached, 0U);
    hd::trim(q.device());
    EXPECT_EQ(hd::statistics(q.device(), kind).cached, 0U);
  }
}

DEVICE_TEST(Pool, TrimWaitsForQueuedWorkAndSparesLiveArrays) {
  const hd::array<int> kept = array_of(q, counting(100));
  const std::size_t size = std::size_t{16} << 20U;
  {
    hd::array<char> dropped{q, size};
    stall(q);
    hd::fill(q, dropped, 'x');
  }
  EXPECT_GE(hd::statistics(q.device()).cached, size);
  hd::trim(q.device());
  EXPECT_LT(hd::statistics(q.device()).cached, size);
  EXPECT_TRUE(identical(hd::to_vector(q, kept), counting(100)));
}

DEVICE_TEST(Provoked, RunningOutTrimsReportsAndIsForgotten) {
  std::ignore = hd::array<char>{q, 1 << 22};
  EXPECT_GT(hd::statistics(q.device()).cached, 0U);
  const hd::error thrown =
      error_from([&] { const hd::array<char> x{q, hd::index_t{1} << 50, {.name = "vast"}}; });
  EXPECT_EQ(thrown.code(), hd::errc::out_of_memory);
  EXPECT_EQ(thrown.array(), "vast");
  EXPECT_TRUE(mentions(thrown, "1 PiB"));
  EXPECT_TRUE(mentions(thrown, "is free"));
  EXPECT_EQ(hd::statistics(q.device()).cached, 0U);
  EXPECT_EQ(total(q, array_of(q, counting(100, 1))).get(), 5050);
}

}  // namespace
