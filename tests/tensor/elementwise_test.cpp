// Types, the edges of each operation, creation and subscripts. The Python package tests them against NumPy.
#include <gmock/gmock.h>

#include <heddle/random.hpp>
#include <limits>

#include "elements.hpp"

namespace {

using namespace elements;  // NOLINT(google-build-using-namespace)
namespace ts = hd::tensors;
using testing::ElementsAre;
using ts::slice;

DEVICE_TEST(Elementwise, IntegersWrapAndNeverTrap) {
  const tensor a = upload<std::int32_t>(q, {INT32_MIN, 7, -7, 7, INT32_MAX});
  const tensor b = upload<std::int32_t>(q, {-1, 0, 2, -2, 40});
  EXPECT_THAT(download<int>(floor_divide(a, b)), ElementsAre(INT32_MIN, 0, -4, -4, 53687091));
  EXPECT_THAT(download<int>(remainder(a, b)), ElementsAre(0, 0, 1, -1, 7));
  EXPECT_THAT(download<int>(a + b), ElementsAre(INT32_MAX, 7, -5, 5, INT32_MIN + 39));
  EXPECT_THAT(download<int>(bitwise_left_shift(a, b)), ElementsAre(0, 7, -28, 0, 0));
  EXPECT_THAT(download<int>(bitwise_right_shift(a, b)), ElementsAre(-1, 7, -2, 0, 0));
  EXPECT_THAT(download<std::uint16_t>(square(upload<std::uint16_t>(q, {65535, 256}))), ElementsAre(1, 0));
}

DEVICE_TEST(Elementwise, IntegersCompareExactly) {
  const tensor whole = upload<std::int64_t>(q, {-1, INT64_MAX, 5});
  const tensor natural = upload<std::uint64_t>(q, {UINT64_MAX, std::uint64_t{1} << 63U, 5});
  EXPECT_THAT(download<char>(whole < natural), ElementsAre(1, 1, 0));
  EXPECT_THAT(download<char>(equal(natural, whole)), ElementsAre(0, 0, 1));
  EXPECT_THAT(download<char>(natural > -1), ElementsAre(1, 1, 1));
  EXPECT_THAT(download<char>(upload<std::int8_t>(q, {127}) < 1000), ElementsAre(1));
}

DEVICE_TEST(Elementwise, NumbersTakeTheTensorsType) {
  const tensor small = upload<std::uint8_t>(q, {200});
  EXPECT_EQ((small + 100).dtype(), dtype::uint8);
  EXPECT_EQ((small * 0.5).dtype(), dtype::float64);
  EXPECT_EQ((astype(small, dtype::float16) * 0.5).dtype(), dtype::float16);
  const tensor mixed[]{astype(small, dtype::int16), astype(small, dtype::uint16),
                       astype(small, dtype::float32)};
  EXPECT_EQ(ts::concat(mixed).dtype(), dtype::float32);
  EXPECT_EQ(sqrt(small).dtype(), dtype::float16);
  EXPECT_EQ((small + astype(small, dtype::int8)).dtype(), dtype::int16);
  EXPECT_EQ(error_from([&] { return small + 256; }).code(), hd::errc::overflow);
  EXPECT_EQ(error_from([&] { small *= 0.5; }).code(), hd::errc::type_mismatch);
  EXPECT_EQ(error_from([&] { return sqrt(small) & small; }).code(), hd::errc::type_mismatch);
  EXPECT_TRUE(
      mentions(error_from([&] { return ts::empty(q, {2, 3}) + ts::empty(q, {2}); }), "(2, 3) and (2,)"));
}

DEVICE_TEST(Elementwise, FloatsSaturateAsIntegers) {
  const tensor x = upload<double>(q, {1e30, -1e30, std::nan(""), -1.9, 0x1p63});
  EXPECT_THAT(download<std::int64_t>(astype(x, dtype::int64)),
              ElementsAre(INT64_MAX, INT64_MIN, 0, -1, INT64_MAX));
  EXPECT_THAT(download<std::uint8_t>(astype(x, dtype::uint8)), ElementsAre(255, 0, 0, 0, 255));
}

DEVICE_TEST(Elementwise, EveryHalfWidensExactlyAndTiesRoundToEven) {
  std::vector<std::uint16_t> halves;
  std::vector<double> edges;
  words nearest;
  for (std::uint16_t bits = 0; bits < 0x7c00; ++bits) {
    halves.push_back(bits | 0x8000);
    const auto below = static_cast<double>(value_of(bits, dtype::float16));
    const double tie =
        (below + (bits == 0x7bff ? 65536 : static_cast<double>(value_of(bits + 1, dtype::float16)))) / 2;
    edges.insert(edges.end(), {std::nextafter(tie, 0), tie, std::nextafter(tie, 1e9)});
    nearest.insert(nearest.end(), {bits, bits + bits % 2U, bits + 1U});
  }
  const tensor all = upload(q, halves, {0x7c00}, dtype::float16);
  EXPECT_EQ(values_of(astype(all, dtype::float32)), values_of(all));
  EXPECT_EQ(bits_of(astype(upload(q, edges), dtype::float16)), nearest);
}

DEVICE_TEST(Elementwise, EachFusedStepRoundsByItself) {
  const tensor x = upload<float>(q, {1 + 0x1p-12F});
  EXPECT_EQ(item(x * x - (1 + 0x1p-11)).as<double>(), 0);
  EXPECT_EQ(item((ts::full(q, {}, 2048, dtype::float16) + 1) + 1).as<double>(), 2048);
}

DEVICE_TEST(Creation, RangesAndIdentity) {
  EXPECT_THAT(download<std::int64_t>(ts::arange(q, 5, -2, -3)), ElementsAre(5, 2, -1));
  EXPECT_EQ(ts::arange(q, 5, 2).size(), 0);
  EXPECT_THAT(download<double>(ts::arange(q, 3, 4, HUGE_VAL)), ElementsAre(3));
  EXPECT_THAT(download<double>(ts::arange(q, UINT64_MAX - 1, UINT64_MAX, 1, dtype::float64)),
              ElementsAre(0x1p64));
  EXPECT_THAT(download<double>(ts::arange(q, 0, 1, 0.25)), ElementsAre(0, 0.25, 0.5, 0.75));
  EXPECT_THAT(download<std::uint64_t>(ts::arange(q, UINT64_MAX - 2, UINT64_MAX, 1, dtype::uint64)),
              ElementsAre(UINT64_MAX - 2, UINT64_MAX - 1));
  EXPECT_THAT(download<double>(ts::linspace(q, 1, 2, 3)), ElementsAre(1, 1.5, 2));
  EXPECT_THAT(download<int>(ts::eye(q, 2, 3, 1, dtype::int32)), ElementsAre(0, 1, 0, 0, 0, 1));
  EXPECT_EQ(error_from([&] { ts::arange(q, 0, 300, 1, dtype::uint8); }).code(), hd::errc::overflow);
  EXPECT_EQ(error_from([&] { ts::arange(q, 0, 1, 0); }).code(), hd::errc::invalid_argument);
  EXPECT_EQ(error_from([&] { ts::empty(q, {index_t{1} << 32, index_t{1} << 32}); }).code(),
            hd::errc::out_of_memory);
  EXPECT_EQ(error_from([&] { ts::empty(q, {-1}); }).code(), hd::errc::invalid_argument);
}

TEST(Number, IsReadAsAnyTypeThatHoldsIt) {
  EXPECT_EQ(ts::number{15}.as<double>(), 15);
  EXPECT_EQ(ts::number{-2.75}.as<int>(), -2);
  EXPECT_EQ(ts::number{true}.as<std::uint8_t>(), 1);
  EXPECT_EQ(ts::number{UINT64_MAX}.as<std::uint64_t>(), UINT64_MAX);
  EXPECT_EQ(ts::number{-0x1p63}.as<std::int64_t>(), INT64_MIN);
  EXPECT_TRUE(ts::number{0.5}.as<bool>());
  for (const ts::number each : std::initializer_list<ts::number>{1e30, NAN, UINT64_MAX, -129, 128})
    EXPECT_EQ(error_from([&] { each.as<std::int8_t>(); }).code(), hd::errc::overflow);
  EXPECT_EQ(error_from([] { ts::number{-1}.as<std::uint64_t>(); }).code(), hd::errc::overflow);
}

DEVICE_TEST(Creation, RandomElementsFollowTheirStreams) {
  const auto floats = download<float>(ts::uniform(q, {10, 10}, 42, -1, 3, dtype::float32));
  const auto integers = download<std::int8_t>(ts::uniform(q, {100}, 42, -128, 128, dtype::int8));
  const auto normals = download<double>(ts::normal(q, {100}, 42, 5, 2));
  for (index_t i = 0; i < 100; ++i) {
    EXPECT_EQ(floats[i], hd::philox(42, i).uniform(-1.0F, 3.0F));
    EXPECT_EQ(integers[i], hd::philox(42, i).integer(-128, 128));
    EXPECT_NEAR(normals[i], hd::philox(42, i).normal(5.0, 2.0), 1e-12);
  }
  EXPECT_EQ(download<double>(ts::uniform(q, {1}, 42, 0, 1))[0], hd::philox(42, 0).uniform(0.0, 1.0));
  EXPECT_LT(item(max(ts::uniform(q, {100000}, 1, 0, 1, dtype::float16))).as<double>(), 1);
  EXPECT_EQ(error_from([&] { ts::uniform(q, {1}, 1, 0, 3, dtype::boolean); }).code(), hd::errc::overflow);
}

std::vector<std::int64_t> at(const tensor& x, std::initializer_list<ts::subscript> where) {
  return download<std::int64_t>(index(x, where));
}

DEVICE_TEST(Subscripts, ViewsShareTheirElements) {
  const tensor x = reshape(ts::arange(q, 0, 12), {3, -1});
  EXPECT_THAT(at(x, {slice{.step = -2}, -1}), ElementsAre(11, 3));
  EXPECT_THAT(at(x, {ts::ellipsis{}, slice{INT64_MIN, INT64_MAX, INT64_MAX}}), ElementsAre(0, 4, 8));
  ts::assign(reshape(index(x, {slice{}, slice{.step = 2}}), {6}), -1);
  EXPECT_THAT(at(x, {2}), ElementsAre(-1, 9, -1, 11));
  // No strides give this one, so it is a copy.
  ts::assign(reshape(permute_dims(x), {12}), 0);
  EXPECT_EQ(item(max(x)).as<std::int64_t>(), 11);
  EXPECT_EQ(error_from([&] { index(x, {3}); }).code(), hd::errc::out_of_bounds);
}

DEVICE_TEST(Subscripts, TensorsPickElements) {
  const tensor x = reshape(ts::arange(q, 0, 12), {3, 4});
  const tensor picks = upload<std::int8_t>(q, {-1, 0});
  EXPECT_THAT(at(x, {picks, picks}), ElementsAre(11, 0));
  EXPECT_THAT(at(x, {x > 8}), ElementsAre(9, 10, 11));
  EXPECT_THAT(download<std::int64_t>(take(x, picks, 1)), ElementsAre(3, 0, 7, 4, 11, 8));
  EXPECT_THAT(download<std::int64_t>(nonzero(x > 9)), ElementsAre(2, 2, 2, 3));
  EXPECT_TRUE(mentions(error_from([&] { bits_of(take(x, picks - 3, 0)); }), "index -4"));
  ts::assign(x, {x < 2}, upload<float>(q, {70, 80}));
  ts::assign(x, {0, upload<int>(q, {3, 2, 3, 3})}, upload<int>(q, {1, 2, 3, 4}));
  EXPECT_THAT(at(x, {0}), ElementsAre(70, 80, 2, 4));
}

}  // namespace
