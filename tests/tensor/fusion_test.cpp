// Steps wait to be fused, and results are as if each had run at once.
#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <thread>

#include "elements.hpp"

namespace {

using namespace elements;  // NOLINT(google-build-using-namespace)
namespace ts = hd::tensors;
using testing::Each;
using testing::ElementsAre;

tensor floats(const hd::queue& q, const std::vector<float>& values) { return upload(q, values); }

DEVICE_TEST(Fusion, AChainTakesMemoryForItsResultAlone) {
  constexpr index_t n = 1 << 18;
  const tensor a = ts::full(q, {n}, 3, dtype::float32);
  const tensor b = ts::full(q, {n}, 4, dtype::float32);
  const std::size_t before = in_use(q);
  const tensor kept = a * a + b * b;
  const tensor result = sqrt(kept) * a + 1;
  EXPECT_EQ(in_use(q), before);
  q.wait();
  EXPECT_EQ(in_use(q), before + n * sizeof(float));
  EXPECT_THAT(download<float>(result), Each(16));
}

DEVICE_TEST(Fusion, NoTemporaryHoldsAStep) {
  constexpr index_t n = 1 << 22;
  const tensor x = ts::full(q, {n}, 3, dtype::float32);
  hd::trim(q.device());
  // A temporary would be left in the pool.
  const std::size_t before = hd::statistics(q.device()).cached;
  const tensor result = (x * x + 1) / 2;
  EXPECT_EQ(item(sum(ts::pow(x - 2, 2))).as<double>(), n);
  q.wait();
  EXPECT_LT(hd::statistics(q.device()).cached, before + n * sizeof(float));
}

DEVICE_TEST(Fusion, ALaterWriteDoesNotReachAnEarlierStep) {
  const tensor x = floats(q, {1, 2, 3});
  const tensor doubled = x * 2;
  const tensor more = doubled + x;
  ts::assign(index(x, {ts::slice{.start = 1}}), 0);
  doubled += 100;
  EXPECT_THAT(download<float>(more), ElementsAre(3, 6, 9));
  EXPECT_THAT(download<float>(doubled), ElementsAre(102, 104, 106));
  EXPECT_THAT(download<float>(x), ElementsAre(1, 0, 0));
}

DEVICE_TEST(Fusion, AValueThatReadsItsTargetKeepsItsOwnElements) {
  const tensor x = floats(q, {1, 2, 3});
  const tensor next = x * 2 + 1;
  const tensor after = next + 10;
  ts::assign(x, next);
  ts::assign(x, 0);
  EXPECT_THAT(download<float>(next), ElementsAre(3, 5, 7));
  EXPECT_THAT(download<float>(after), ElementsAre(13, 15, 17));
}

DEVICE_TEST(Fusion, UpdatingInPlaceTakesNoMemory) {
  const tensor x = floats(q, {1, 2, 3});
  const std::size_t before = in_use(q);
  const tensor next = x * x + 1;
  ts::assign(x, next);
  EXPECT_EQ(in_use(q), before);
  ts::assign(x, 0);
  EXPECT_THAT(download<float>(next), ElementsAre(2, 5, 10));
}

DEVICE_TEST(Fusion, RandomProgramsMatchPlainVectors) {
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed)
  constexpr index_t n = 6;
  std::vector<tensor> tensors;
  std::vector<std::vector<std::uint32_t>> plain;
  for (std::uint32_t k = 0; k < 4; ++k) {
    plain.emplace_back(n);
    std::iota(plain.back().begin(), plain.back().end(), k * 10);
    tensors.push_back(upload(q, plain.back()));
  }
  // Each new expression is compiled on a GPU.
  const bool compiles = q.policy() == hd::policy::cuda || q.policy() == hd::policy::hip;
  for (int round = 0; round < (compiles ? 80 : 2000); ++round) {
    const std::size_t to = random() % 4;
    const std::size_t a = random() % 4;
    const std::size_t b = random() % 4;
    const std::size_t how = random() % 6;
    const std::vector<std::uint32_t> x = plain[a];
    const std::vector<std::uint32_t> y = plain[b];
    for (index_t i = 0; i < n && how < 5; ++i) {
      plain[to][i] = how == 4 ? plain[to][i] + x[n - 1 - i] : x[i] * 3 + y[i];
    }
    if (how < 2) tensors[to] = tensors[a] * 3 + tensors[b];
    if (how == 2 || how == 3) ts::assign(tensors[to], tensors[a] * 3 + tensors[b]);
    if (how == 4) tensors[to] += flip(tensors[a]);
    if (how == 5) {
      ASSERT_EQ(download<std::uint32_t>(tensors[to]), plain[to]) << "round " << round;
    }
  }
  for (std::size_t k = 0; k < 4; ++k) EXPECT_EQ(download<std::uint32_t>(tensors[k]), plain[k]);
}

DEVICE_TEST(Fusion, ManyWaitingTensorsKeepTheirValues) {
  const tensor x = floats(q, {1});
  std::vector<tensor> many;
  many.reserve(700);
  for (int k = 0; k < 700; ++k) many.push_back(x + k);
  ts::assign(x, -1);
  const std::vector<float> all = download<float>(ts::concat(many));
  for (int k = 0; k < 700; ++k) ASSERT_EQ(all[k], k + 1);
}

DEVICE_TEST(Fusion, AnExpressionOfAThousandTensorsIsSplit) {
  tensor total = ts::full(q, {3, 5}, 0, dtype::float32);
  for (int k = 0; k < 1000; ++k)
    total = total + ts::full(q, k % 2 == 0 ? dims{3, 5} : dims{5}, 1, dtype::float32);
  EXPECT_THAT(download<float>(total), Each(1000));
}

DEVICE_TEST(Fusion, TwoExpressionsAtTheLimitAreJoined) {
  const auto wide = [&] {
    tensor total = floats(q, {1, 1});
    for (int k = 1; k < 16; ++k) total = total + floats(q, {1, 1});
    return total;
  };
  const auto deep = [&] {
    tensor total = floats(q, {0, 0});
    for (int k = 0; k < 30; ++k) total = total + 1;
    return total;
  };
  EXPECT_THAT(download<float>(wide() + wide()), Each(32));
  EXPECT_THAT(download<float>(deep() + deep()), Each(60));
}

DEVICE_TEST(Fusion, AnOutputMayOverlapItsInput) {
  const tensor x = reshape(ts::arange(q, 0, 10000), {100, 100});
  x += permute_dims(x);
  EXPECT_TRUE(item(all(equal(x, permute_dims(x)))).as<bool>());
  EXPECT_EQ(item(sum(x)).as<std::int64_t>(), 99990000);

  const tensor v = ts::arange(q, 0, 5000);
  ts::assign(v, {ts::slice{.start = 1}}, index(v, {ts::slice{.stop = -1}}));
  const auto shifted = download<std::int64_t>(v);
  for (index_t i = 1; i < 5000; ++i) ASSERT_EQ(shifted[i], i - 1);

  EXPECT_TRUE(mentions(error_from([&] { broadcast_to(v, {2, 5000}) += 1; }), "share memory"));
}

DEVICE_TEST(Fusion, MisalignedViewsShareAKernel) {
  constexpr index_t n = 4099;
  for (index_t skip = 0; skip < 4; ++skip) {
    const tensor x = ts::arange(q, 0, n, 1, dtype::float32);
    const tensor y = ts::full(q, {n}, -1, dtype::float32);
    ts::assign(y, {ts::slice{.start = skip}}, index(x, {ts::slice{.start = skip}}) + 1);
    const auto found = download<float>(y);
    for (index_t i = 0; i < n; ++i) ASSERT_EQ(found[i], i < skip ? -1 : i + 1);
  }
}

DEVICE_TEST(Fusion, AGraphRecordsStepsThatWereWaiting) {
  const tensor x = floats(q, {1, 2});
  const tensor before = x + 100;
  tensor inside;
  const hd::graph twice = hd::capture(q, [&] {
    x *= 2;
    inside = x + before;
    EXPECT_EQ(error_from([&] { item(sum(x)); }).code(), hd::errc::capturing);
  });
  const tensor between = x - 1;
  twice.launch(q);
  twice.launch(q);
  EXPECT_THAT(download<float>(between), ElementsAre(0, 1));
  EXPECT_THAT(download<float>(inside), ElementsAre(105, 110));
}

DEVICE_TEST(Fusion, AGraphOnAnotherQueueComesAfterEarlierSteps) {
  const tensor x = floats(q, {1});
  const hd::graph add = hd::capture(q, [&] { x += 10; });
  const tensor doubled = x * 2;
  const hd::queue other{q.device()};
  add.launch(other);
  other.wait();
  EXPECT_EQ(item(doubled).as<double>(), 2);
  EXPECT_EQ(item(x).as<double>(), 11);
}

DEVICE_TEST(Fusion, TemporariesOfAnUpdateAreNotStored) {
  const tensor x = floats(q, {1, 2});
  const std::size_t before = in_use(q);
  // Temporaries last until the end of the whole expression.
  EXPECT_EQ((ts::assign(x, abs(-(x * 2 + 1)) - x), x += x * 3, in_use(q)), before);
  EXPECT_THAT(download<float>(x), ElementsAre(8, 12));
}

DEVICE_TEST(Provoked, ReadingATensorLeavesOtherStepsWaiting) {
  const tensor x = floats(q, {2, 1});
  const tensor huge = broadcast_to(x, {index_t{1} << 48, 2}) + 1;
  EXPECT_THAT(download<float>(cumulative_sum(sort(x), 0)), ElementsAre(1, 3));
  EXPECT_THAT(download<float>(x + floats(hd::queue{q.device()}, {1})), ElementsAre(3, 2));
  std::vector<tensor> many(300);
  for (tensor& each : many) each = x + 1;
  EXPECT_EQ(error_from([&] { huge.evaluate(); }).code(), hd::errc::out_of_memory);
}

DEVICE_TEST(Process, TensorsWorkAfterMainHasEnded) {
  const auto run = [] {
    std::atexit([] {
      const hd::queue late{hd::device::select("threads")};
      std::_Exit(static_cast<int>(item(sum(ts::full(late, {10}, 1) * 2 + 1)).as<std::int64_t>()));
    });
    ts::full(hd::queue{hd::device::select("threads")}, {10}, 1);
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(30), "");
}

DEVICE_TEST(Provoked, AResultThatDoesNotFitIsReportedOnce) {
  const tensor x = floats(q, {1});
  const tensor huge = broadcast_to(x, {index_t{1} << 48}) + 1;
  const hd::queue other{q.device()};
  const tensor elsewhere = sum(floats(other, {1}));
  const hd::event reached = other.record();
  EXPECT_EQ(error_from([&] { q.device().wait(); }).code(), hd::errc::out_of_memory);
  EXPECT_TRUE(reached.ready());
  q.wait();
  EXPECT_EQ(item(x + 1).as<double>(), 2);
}

DEVICE_TEST(Fusion, QueuesOfOneDeviceAreOrderedForTheirTensors) {
  const hd::queue other{q.device()};
  const tensor theirs = ts::full(other, {1 << 16}, 2, dtype::int32) * 3;
  const tensor result = ts::full(q, {1 << 16}, 1, dtype::int32) + theirs;
  theirs += 1;
  EXPECT_EQ(result.queue(), q);
  EXPECT_THAT(download<std::int32_t>(result), Each(7));
  EXPECT_THAT(download<std::int32_t>(theirs), Each(7));

  const hd::queue elsewhere{
      hd::device::select(q.policy() == hd::policy::sequential ? "threads" : "sequential")};
  const tensor far = clone(elsewhere, result);
  EXPECT_EQ(error_from([&] { return result + far; }).code(), hd::errc::not_accessible);
  EXPECT_EQ(item(sum(clone(q, far + 1))).as<std::int64_t>(), 8 << 16);
}

DEVICE_TEST(Fusion, ThreadsShareAQueueAndItsTensors) {
  const tensor shared = ts::arange(q, 0, 100) * 2;
  const tensor counter = ts::full(q, {4}, 0);
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int t = 0; t < 4; ++t) {
      threads.emplace_back([&, t] {
        for (int round = 0; round < 25; ++round) {
          counter += 1;
          EXPECT_EQ(item(sum(shared + t)).as<std::int64_t>(), 9900 + 100 * t);
        }
      });
    }
  }
  EXPECT_THAT(download<std::int64_t>(counter), Each(100));
}

DEVICE_TEST(Sharing, ATensorViewsAnArray) {
  hd::array<int, 2> cells{q, hd::box{2, 3}};
  hd::fill(q, cells, 5);
  const tensor viewed = ts::as_tensor(q, cells);
  const tensor before = viewed * 2;
  hd::fill(q, cells, 7);
  viewed += 1;
  EXPECT_EQ(viewed.shape(), (dims{2, 3}));
  EXPECT_THAT(hd::to_vector(q, cells), Each(8));
  cells = {};
  EXPECT_THAT(download<int>(before), Each(10));
  EXPECT_THAT(download<int>(viewed), Each(8));
}

DEVICE_TEST(Sharing, AnArrayViewsATensor) {
  const tensor x = ts::full(q, {2, 2}, 1, dtype::float32) + 1;
  const tensor earlier = x * 10;
  tensor during;
  {
    const ts::loan lent = lend(x);
    auto cells = ts::as_array<float, 2>(q, lent);
    EXPECT_THAT(hd::to_vector(q, cells), Each(2));
    during = x * 100;
    hd::fill(q, cells, 3);
    EXPECT_EQ(error_from([&] { ts::as_array<double, 2>(q, lent); }).code(), hd::errc::type_mismatch);
    EXPECT_EQ(error_from([&] { ts::as_array<float>(q, lent); }).code(), hd::errc::shape_mismatch);
  }
  const std::size_t before = in_use(q);
  const tensor later = x + 1;
  EXPECT_EQ(in_use(q), before);
  EXPECT_THAT(download<float>(earlier), Each(20));
  EXPECT_THAT(download<float>(during), Each(200));
  EXPECT_THAT(download<float>(later), Each(4));

  const ts::loan turned = lend(permute_dims(x));
  EXPECT_TRUE(mentions(error_from([&] { ts::as_array<float, 2>(q, turned); }), "side by side"));
}

DEVICE_TEST(Sharing, AdoptedMemoryGoesBackOnceItsViewsHaveEnded) {
  hd::array<float> memory{q, 4};
  int returned = 0;
  tensor part =
      index(ts::adopt(q, {.data = memory.data(), .dtype = dtype::float32, .shape = {4}}, [&] { ++returned; }),
            {ts::slice{.start = 2}});
  EXPECT_EQ(returned, 0);
  part = {};
  EXPECT_EQ(returned, 1);

  const ts::layout odd{
      .data = reinterpret_cast<char*>(memory.data()) + 1, .dtype = dtype::float32, .shape = {2}};
  EXPECT_TRUE(mentions(error_from([&] { ts::adopt(q, odd, [&] { ++returned; }); }), "aligned"));
  EXPECT_EQ(returned, 1);
}

DEVICE_TEST(Sharing, AGraphKeepsAdoptedMemory) {
  hd::array<float> memory{q, 2};
  hd::fill(q, memory, 3);
  int returned = 0;
  const ts::layout elements{.data = memory.data(), .dtype = dtype::float32, .shape = {2}};
  tensor used = ts::adopt(q, elements, [&] { ++returned; });
  tensor dropped = ts::adopt(q, elements, [&] { ++returned; });
  tensor result;
  hd::graph recorded = hd::capture(q, [&] {
    result = used * 2;
    dropped = {};
    float strided[3]{};
    const ts::layout own{.data = strided, .dtype = dtype::float32, .shape = {2}, .strides = {2}};
    EXPECT_EQ(error_from([&] { ts::copy_from(q, own); }).code(), hd::errc::capturing);
  });
  used = {};
  recorded.launch(q);
  EXPECT_EQ(returned, 0);
  recorded = {};
  EXPECT_THAT(download<float>(result), Each(6));
  EXPECT_EQ(returned, 2);
}

DEVICE_TEST(Sharing, ElementsAreCopiedFromAnyLayout) {
  alignas(4) char bytes[1 + 6 * sizeof(float)];
  const float values[]{0, 1, 2, 3, 4, 5};
  for (const int skip : {0, 1}) {
    std::memcpy(bytes + skip, values, sizeof values);
    const ts::layout turned{.data = bytes + skip + 2 * sizeof(float),
                            .dtype = dtype::float32,
                            .shape = {3, 2},
                            .strides = {-1, 3}};
    EXPECT_THAT(download<float>(ts::copy_from(q, turned)), ElementsAre(2, 5, 1, 4, 0, 3));
  }
  EXPECT_EQ(item(sum(upload<std::int8_t>(q, {0, 2, 1, -1}, {4}, dtype::boolean))).as<std::int64_t>(), 3);
}

}  // namespace
