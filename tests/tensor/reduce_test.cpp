// Reductions: their values, and the order that gives every device the same bits.
#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <numbers>
#include <random>

#include "elements.hpp"

namespace {

using namespace elements;  // NOLINT(google-build-using-namespace)
namespace ts = hd::tensors;
using testing::Each;
using testing::ElementsAre;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

std::vector<float> noise(index_t count) {
  std::mt19937 random{static_cast<unsigned>(count)};
  std::uniform_real_distribution<float> spread{-1, 1};
  std::vector<float> values(count);
  for (float& each : values) each = spread(random);
  return values;
}

const hd::queue& plain_queue() {
  static const hd::queue q{hd::device::select("sequential")};
  return q;
}

DEVICE_TEST(TensorReduce, ASumHasTheBitsOfALoopsReduction) {
  for (const index_t n : {1, 255, 257, 70001, 300007, 1300003}) {
    const std::vector<float> values = noise(n);
    const auto xs = hd::in(plain_queue(), values);
    const float expected =
        hd::reduce(plain_queue(), n, hd::op::sum<float>{}, HEDDLE_KERNEL((index_t i) { return xs[i] * xs[i]; })).get();
    const tensor x = upload(q, values);
    EXPECT_EQ(item(sum(x * x)).as<float>(), expected) << n;
  }
}

DEVICE_TEST(TensorReduce, SumsOverAxesAreRightAndTheSameOnEveryDevice) {
  const std::pair<dims, dims> cases[]{
      {{700, 3}, {1}},   {{5000, 3}, {0}},   {{900, 40}, {0}},   {{40, 33}, {1}},      {{7, 300}, {1}},
      {{3, 20000}, {1}}, {{2100, 600}, {0}}, {{5, 70, 17}, {1}}, {{9, 4, 50}, {0, 2}}, {{6, 1, 5}, {1}}};
  for (const auto& [shape, axes] : cases) {
    const std::vector<float> values = noise(count_of(shape));
    const tensor x = upload(q, values, shape);
    const tensor sums = sum(x, {.axes = axes, .keepdims = true});
    std::vector<double> expected(sums.size());
    for (index_t i = 0; i < std::ssize(values); ++i) {
      index_t at = 0;
      for (int d = 0; d < shape.size(); ++d) {
        at = at * sums.shape()[d] + i / count_of(shape, d + 1) % shape[d] % sums.shape()[d];
      }
      expected[at] += values[i];
    }
    EXPECT_THAT(download<float>(sums), testing::Pointwise(testing::FloatNear(1e-3F), expected)) << shape;
    const words bits = bits_of(sums);
    EXPECT_EQ(bits, bits_of(sum(clone(plain_queue(), x), {.axes = axes}))) << shape;
    // The same elements, stored the other way round.
    EXPECT_EQ(bits, bits_of(sum(permute_dims(clone(q, permute_dims(x))), {.axes = axes}))) << shape;
  }
}

DEVICE_TEST(TensorReduce, AFloatSumDoesNotStall) {
  constexpr index_t n = index_t{1} << 25;
  const tensor one = ts::full(q, {}, 1, dtype::float32);
  EXPECT_EQ(item(sum(broadcast_to(one, {n}))).as<double>(), n);
  EXPECT_THAT(download<float>(sum(broadcast_to(one, {n, 2}), {.axes = {0}})), Each(n));
  EXPECT_EQ(item(sum(ts::full(q, {5000}, 1, dtype::float16))).as<double>(), 5000);
}

DEVICE_TEST(TensorReduce, PositionsPassThirtyTwoBits) {
  if (q.policy() != hd::policy::cuda && q.policy() != hd::policy::hip)
    GTEST_SKIP() << "only GPUs narrow their positions";
  constexpr index_t n = (index_t{1} << 32) + 5;
  const tensor bytes = ts::full(q, {n}, 1, dtype::uint8);
  ts::assign(bytes, {n - 2}, 3);
  EXPECT_EQ(item(sum(bytes)).as<std::int64_t>(), n + 2);
  EXPECT_EQ(item(argmax(bytes)).as<std::int64_t>(), n - 2);
  EXPECT_THAT(download<std::uint64_t>(sum(reshape(bytes, {3, n / 3}), {.axes = {1}})),
              ElementsAre(n / 3, n / 3, n / 3 + 2));
}

DEVICE_TEST(TensorReduce, NotANumberWins) {
  for (const index_t at : {0, 51234, 99999}) {
    const tensor x = ts::full(q, {100000}, 1, dtype::float32);
    ts::assign(x, {at}, not_a_number);
    EXPECT_TRUE(std::isnan(item(min(x)).as<double>()));
    EXPECT_TRUE(std::isnan(item(max(x * 2)).as<double>()));
    EXPECT_EQ(item(argmin(x)).as<std::int64_t>(), at);
  }
  for (const dtype type : {dtype::float16, dtype::float32, dtype::float64}) {
    const tensor x = astype(upload<float>(q, {1, not_a_number, 3, not_a_number}), type);
    EXPECT_EQ(item(argmax(x)).as<std::int64_t>(), 1);
    EXPECT_THAT(download<char>(isnan(maximum(x, 1))), ElementsAre(0, 1, 0, 1));
    EXPECT_THAT(download<char>(isnan(minimum(1, x))), ElementsAre(0, 1, 0, 1));
  }
}

DEVICE_TEST(TensorReduce, ExtremesAndTies) {
  EXPECT_EQ(item(min(upload<float>(q, {infinity, infinity}))).as<double>(), infinity);
  EXPECT_EQ(item(max(upload<float>(q, {-3, -2}))).as<double>(), -2);
  EXPECT_EQ(item(argmax(upload<float>(q, {-1, -0.0F, 0.0F, -infinity}))).as<std::int64_t>(), 1);
  EXPECT_EQ(item(argmin(upload<float>(q, {-1, 5, -infinity, -infinity}))).as<std::int64_t>(), 2);
  EXPECT_EQ(item(argmax(upload<std::uint32_t>(q, {1, 0xffffffff, 0xffffffff}))).as<std::int64_t>(), 1);
  EXPECT_EQ(item(argmin(upload<std::int64_t>(q, {1, INT64_MIN, INT64_MIN}))).as<std::int64_t>(), 1);
  EXPECT_EQ(item(max(upload<std::int8_t>(q, {-128, -100}))).as<std::int64_t>(), -100);
}

DEVICE_TEST(TensorReduce, NoElementsGiveTheIdentity) {
  const tensor none = ts::empty(q, {2, 0}, dtype::int32);
  EXPECT_THAT(download<std::int64_t>(sum(none, {.axes = {1}})), ElementsAre(0, 0));
  EXPECT_EQ(item(prod(none)).as<std::int64_t>(), 1);
  EXPECT_TRUE(item(all(none)).as<bool>());
  EXPECT_FALSE(item(any(none)).as<bool>());
  EXPECT_TRUE(std::isnan(item(mean(none)).as<double>()));
  EXPECT_EQ(max(none, {.axes = {0}}).shape(), dims{0});
  EXPECT_EQ(error_from([&] { max(none); }).code(), hd::errc::shape_mismatch);
}

DEVICE_TEST(TensorReduce, VarianceAndSoftmaxDoNotCancelOrOverflow) {
  const tensor x = upload<double>(q, {1e9 + 1, 1e9 + 2, 1e9 + 3});
  EXPECT_EQ(item(var(x, {.correction = 1})).as<double>(), 1);
  const double total = 1 + std::numbers::e + std::exp(2.0);
  const std::vector expected{1 / total, std::numbers::e / total, std::exp(2.0) / total};
  EXPECT_THAT(download<double>(softmax(x)), testing::Pointwise(testing::DoubleNear(1e-15), expected));
}

}  // namespace
