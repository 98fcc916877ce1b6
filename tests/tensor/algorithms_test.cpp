// sort, argsort and cumulative_sum.
#include <heddle/scan.hpp>
#include <limits>
#include <random>

#include "elements.hpp"

namespace {

using namespace elements;     // NOLINT(google-build-using-namespace)
using namespace hd::tensors;  // NOLINT(google-build-using-namespace)
using positions = std::vector<std::int64_t>;

/// Any bits, with many ties and, for floats, every special value of both signs.
words awkward_bits(index_t count, dtype type, std::mt19937_64& random) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(type) - 1);
  const int fraction = type == dtype::float16 ? 10 : type == dtype::float32 ? 23 : 52;
  const std::uint64_t infinity = (sign - 1) >> fraction << fraction;
  const std::uint64_t special[]{0, 1, infinity, infinity + 1, infinity - 1, sign - 1, sign - 2};
  words bits(count);
  for (std::uint64_t& each : bits) {
    const std::uint64_t choice = random();
    each = choice % 3 != 0 ? random() & (sign - 1) : special[choice / 3 % 7];
    each = type == dtype::boolean ? choice >> 63U : each | (choice & sign);
  }
  return bits;
}

/// Only one permutation puts neighbours in order and ties in theirs, so this needs no second sort.
void expect_sorts(const tensor& x, int axis, bool descending) {
  SCOPED_TRACE(testing::Message{} << x.dtype() << x.shape() << " axis " << axis << " descending "
                                  << descending);
  const tensor sorted = sort(x, axis, descending);
  const tensor order = argsort(x, axis, descending);
  ASSERT_EQ(sorted.shape(), x.shape());
  ASSERT_EQ(order.shape(), x.shape());
  ASSERT_EQ(sorted.dtype(), x.dtype());
  ASSERT_EQ(order.dtype(), dtype::int64);

  const dtype type = x.dtype();
  const words given = bits_of(x);
  const words got = bits_of(sorted);
  const positions from = download<std::int64_t>(order);
  const index_t length = x.shape()[axis];
  const index_t inner = count_of(x.shape(), axis + 1);
  for (index_t i = 0; i < std::ssize(given); ++i) {
    const index_t place = i / inner % length;
    if (from[i] < 0 || from[i] >= length || got[i] != given[i + (from[i] - place) * inner])
      FAIL() << "element " << i << " isn't the one at position " << from[i];
    if (place == 0) continue;
    const long double a = value_of(got[i - inner], type);
    const long double b = value_of(got[i], type);
    const bool tie = a == b || (std::isnan(a) && std::isnan(b));
    if (!(tie ? from[i - inner] < from[i] : std::isnan(b) || (descending ? a > b : a < b)))
      FAIL() << "element " << i << " is out of order: " << a << " then " << b;
  }
}

DEVICE_TEST(Sort, KeepsTheTwoZerosInTheirOrder) {
  const tensor zeros = upload<float>(q, {0.0F, -0.0F, 0.0F, -0.0F});
  for (const bool descending : {false, true}) {
    EXPECT_EQ(download<std::int64_t>(argsort(zeros, -1, descending)), (positions{0, 1, 2, 3}));
    EXPECT_EQ(bits_of(sort(zeros, -1, descending)), (words{0, 0x80000000, 0, 0x80000000}));
  }
}

DEVICE_TEST(Sort, PutsNansLastEitherWay) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const tensor x = upload<double>(q, {2, -nan, -HUGE_VAL, nan, 1});
  EXPECT_EQ(download<std::int64_t>(argsort(x)), (positions{2, 4, 0, 1, 3}));
  EXPECT_EQ(download<std::int64_t>(argsort(x, 0, true)), (positions{0, 4, 2, 1, 3}));
  std::mt19937_64 random = seeded(1);
  for (const index_t size : {1023, 1'000'000})
    expect_sorts(from_bits(q, awkward_bits(size, dtype::float32, random), {size}, dtype::float32), 0, false);
}

DEVICE_TEST(Sort, EveryTypeAlongEveryAxis) {
  std::mt19937_64 random = seeded(2);
  for (const dtype type : all_types) {
    const dims shape{3, 37, 10};
    const tensor x = from_bits(q, awkward_bits(count_of(shape), type, random), shape, type);
    for (int axis = 0; axis < 3; ++axis) expect_sorts(x, axis, random() % 2 == 0);
    expect_sorts(flip(permute_dims(x)), 2, true);
    expect_sorts(from_bits(q, awkward_bits(3000, type, random), {3000}, type), 0, random() % 2 == 0);
  }
}

DEVICE_TEST(Sort, RowsOnBothSidesOfEachChangeOfMethod) {
  std::mt19937_64 random = seeded(3);
  for (const dtype type : {dtype::float32, dtype::int64}) {
    for (const dims& shape : std::vector<dims>{{5000, 1},
                                               {3001, 2},
                                               {700, 9},
                                               {5, 512},
                                               {5, 1024},
                                               {3, 1025},
                                               {3, 2048},
                                               {3, 2049},
                                               {2, 4097},
                                               {2, 9001},
                                               {2, 32768}}) {
      expect_sorts(from_bits(q, awkward_bits(count_of(shape), type, random), shape, type), 1,
                   random() % 2 == 0);
    }
  }
  const dims longest{2, 1 << 19};
  expect_sorts(from_bits(q, awkward_bits(count_of(longest), dtype::int16, random), longest, dtype::int16), 1,
               true);
}

DEVICE_TEST(Sort, TakesRepeatedAndEmptyTensorsButNoWrongAxis) {
  const tensor x = upload<int>(q, {3, 1, 2});
  expect_sorts(broadcast_to(x, {4, 3}), 0, false);
  EXPECT_EQ(values_of(sort(x * 2)), (numbers{2, 4, 6}));
  EXPECT_EQ(values_of(x), (numbers{3, 1, 2}));
  expect_sorts(empty(q, {0, 3}, dtype::int8), 0, false);
  expect_sorts(empty(q, {0, 3}, dtype::int8), 1, false);
  EXPECT_THROW(sort(x, 1), hd::error);
  EXPECT_THROW(argsort(x, -2), hd::error);
  EXPECT_THROW(sort(full(q, {}, 1)), hd::error);
  EXPECT_THROW(sort(tensor{}), hd::error);
}

DEVICE_TEST(CumulativeSum, FollowsTheStandard) {
  const tensor x = upload<std::int8_t>(q, {100, 100, -3, 4, 5, 6}, {2, 3});
  EXPECT_EQ(cumulative_sum(x, 0).dtype(), dtype::int64);
  EXPECT_EQ(values_of(cumulative_sum(x, 0)), (numbers{100, 100, -3, 104, 105, 3}));
  EXPECT_EQ(values_of(cumulative_sum(x, -1)), (numbers{100, 200, 197, 4, 9, 15}));
  EXPECT_EQ(values_of(cumulative_sum(permute_dims(x), 0)), (numbers{100, 4, 200, 9, 197, 15}));
  EXPECT_EQ(values_of(cumulative_sum(x, 1, dtype::int8)), (numbers{100, -56, -59, 4, 9, 15}));
  EXPECT_EQ(values_of(cumulative_sum(x, 1, dtype::none, true)), (numbers{0, 100, 200, 197, 0, 4, 9, 15}));
  EXPECT_EQ(values_of(cumulative_sum(x > 4, 1)), (numbers{1, 2, 2, 0, 1, 2}));
  EXPECT_EQ(values_of(cumulative_sum(x > 4, 1, dtype::boolean)), (numbers{1, 1, 1, 0, 1, 1}));
  EXPECT_EQ(values_of(cumulative_sum(upload<float>(q, {1.5F, 1.5F}), 0, dtype::int32)), (numbers{1, 2}));
  EXPECT_EQ(bits_of(cumulative_sum(upload<std::uint64_t>(q, {~0ULL, 3}), 0)), (words{~0ULL, 2}));
  EXPECT_EQ(bits_of(cumulative_sum(full(q, {40}, -0.0, dtype::float32), 0)), words(40, 0x80000000));
  EXPECT_EQ(bits_of(cumulative_sum(full(q, {20, 2}, -0.0, dtype::float32), 0)), words(40, 0x80000000));
  EXPECT_EQ(cumulative_sum(empty(q, {2, 0}, dtype::uint8), 1).dtype(), dtype::uint64);
  EXPECT_EQ(values_of(cumulative_sum(empty(q, {2, 0}), 1, dtype::none, true)), (numbers{0, 0}));
  EXPECT_THROW(cumulative_sum(x, 2), hd::error);
  EXPECT_THROW(cumulative_sum(full(q, {}, 1), 0), hd::error);
}

DEVICE_TEST(CumulativeSum, CountsInEveryType) {
  for (const dtype type : all_types) {
    const numbers sums = values_of(cumulative_sum(full(q, {300, 2}, true, type), 0));
    for (index_t i = 0; i < 600; ++i) ASSERT_EQ(sums[i], i / 2 + 1) << type;
  }
  // In float16 itself, adding 1 to 2048 changes nothing.
  const tensor halves = cumulative_sum(astype(upload<float>(q, {2048, 1, 1, 1, 1}), dtype::float16), 0);
  EXPECT_EQ(halves.dtype(), dtype::float16);
  EXPECT_EQ(values_of(halves), (numbers{2048, 2048, 2050, 2052, 2052}));
}

template <class T>
void expect_bits_of_inclusive_scan(const hd::queue& q, const dims& shape) {
  std::mt19937_64 random = seeded(4);
  std::vector<T> terms(count_of(shape));
  for (T& each : terms) each = std::uniform_real_distribution<T>{-1, 2}(random);
  const std::vector<T> sums = download<T>(cumulative_sum(upload(q, terms, shape), 1));

  const hd::queue reference{hd::device::select("sequential")};
  std::vector<T> line(shape[1]);
  for (index_t number = 0; number < shape[0] * shape[2]; ++number) {
    const index_t first = number / shape[2] * shape[1] * shape[2] + number % shape[2];
    for (index_t k = 0; k < shape[1]; ++k) line[k] = terms[first + k * shape[2]];
    hd::inclusive_scan(reference, line, line);
    for (index_t k = 0; k < shape[1]; ++k) {
      if (sums[first + k * shape[2]] != line[k]) FAIL() << shape << ": line " << number << ", element " << k;
    }
  }
}

DEVICE_TEST(CumulativeSum, EachLineHasTheBitsOfInclusiveScan) {
  for (const dims& shape : std::vector<dims>{{1, 1, 1},
                                             {50, 16, 1},
                                             {9, 17, 3},
                                             {2, 257, 5},
                                             {2, 20, 300},
                                             {3, 4097, 1},
                                             {1, 4500, 2},
                                             {1, 70001, 1},
                                             {2, 65536, 1}}) {
    expect_bits_of_inclusive_scan<float>(q, shape);
    expect_bits_of_inclusive_scan<double>(q, shape);
  }
}

DEVICE_TEST(Algorithms, AGraphRunsThemOnNewValues) {
  const tensor x = upload<int>(q, {0, 0, 0});
  tensor sums;
  const hd::graph recorded = hd::capture(q, [&] { sums = cumulative_sum(sort(x), 0); });
  assign(x, upload<int>(q, {5, 1, 3}));
  recorded.launch(q);
  EXPECT_EQ(values_of(sums), (numbers{1, 4, 9}));
}

}  // namespace
