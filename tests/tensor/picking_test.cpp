// Gathers, scatters and sums into cells, beside plain loops.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "elements.hpp"

namespace {

using namespace elements;  // NOLINT(google-build-using-namespace)
namespace ts = hd::tensors;
using testing::ElementsAre;
using testing::IsNan;
using ts::slice;

constexpr double endless = std::numeric_limits<double>::infinity();

tensor random_indices(const hd::queue& q, index_t count, index_t length) {
  return ts::uniform(q, {count}, count, -length, length, dtype::int64);
}

/// How many picks there are, and among how many elements. They take each of the ways to find the last.
constexpr std::pair<index_t, index_t> sizes[]{
    {300, 7}, {200'000, 150'000}, {70'000, 20}, {500, 3'000}, {40, 900}};

DEVICE_TEST(Picking, TheLastDuplicateWins) {
  for (const auto& [count, length] : sizes) {
    for (const index_t width : {1, 3}) {
      const tensor at = random_indices(q, count, length);
      const tensor x = ts::full(q, width == 1 ? dims{length} : dims{length, width}, -1, dtype::int32);
      const tensor values = ts::arange(q, 0, count * width, 1, dtype::int32);
      ts::assign(flip(x, {0}), {at}, width == 1 ? values : reshape(values, {count, width}));
      std::vector<int> expected(length * width, -1);
      int next = 0;
      for (const index_t each : download<index_t>(at)) {
        for (index_t k = 0; k < width; ++k)
          expected[(length - 1 - (each + length) % length) * width + k] = next++;
      }
      ASSERT_EQ(download<int>(x), expected) << count << " picks of " << length;
    }
  }
}

DEVICE_TEST(Picking, AFewPicksOfALargeTensorTakeLittleMemory) {
  constexpr index_t length = (index_t{1} << 26) + 1;
  const tensor x = ts::empty(q, {length}, dtype::int8);
  const tensor at = upload<index_t>(q, {5, length - 1, 5, 0, length - 1});
  ts::assign(x, {at}, upload<std::int8_t>(q, {1, 2, 3, 4, 5}));
  ts::add_at(x, {at}, 10);
  EXPECT_THAT(download<std::int8_t>(index(x, {at})), ElementsAre(23, 25, 23, 14, 25));
}

DEVICE_TEST(Provoked, ABadIndexIsAnErrorAndChangesNothing) {
  for (const index_t length : {4, 1000}) {
    const tensor x = ts::arange(q, 0, length, 1, dtype::float32);
    const std::vector<float> before = download<float>(x);
    const tensor bad = upload<index_t>(q, {1, 1234, 2});
    const tensor values = upload<float>(q, {7, 8, 9});
    const std::function<void()> uses[]{[&] { download<float>(index(x, {bad}) + 1); },
                                       [&] { index(x, {bad}); },
                                       [&] { download<float>(index(index(x, {bad}), {0}) + 1); },
                                       [&] { ts::assign(x, {bad}, values); },
                                       [&] { ts::assign(x, {bad}, 0); },
                                       [&] { ts::add_at(x, {bad}, values); }};
    for (const auto& use : uses) {
      const hd::error found = error_from([&] {
        use();
        download<float>(x);
      });
      EXPECT_EQ(found.code(), hd::errc::out_of_bounds) << &use - uses;
      EXPECT_TRUE(mentions(found, "1234")) << found.what();
      // Each kernel that meets the index may report it.
      try {
        q.wait();
      } catch (const hd::error& again) {
        EXPECT_EQ(again.code(), hd::errc::out_of_bounds);
      }
      EXPECT_EQ(download<float>(x), before) << &use - uses;
    }
  }
  EXPECT_ERROR(out_of_bounds,
               download<int>(index(upload<int>(q, {1, 2}), {upload<std::uint64_t>(q, {~0ULL})})));
  EXPECT_ERROR(out_of_bounds, index(ts::empty(q, {0}), {upload<int>(q, {0})}));
}

DEVICE_TEST(Picking, AGraphFollowsItsIndices) {
  const tensor x = upload<int>(q, {10, 20, 30});
  const tensor at = upload<int>(q, {2, 2});
  const tensor read = ts::full(q, {2}, 0, dtype::int32);
  const tensor sums = ts::full(q, {3}, 0.0);
  const hd::graph step = hd::capture(q, [&] {
    ts::assign(read, index(x, {at}) + ts::arange(q, 1, 3));
    ts::assign(x, {at}, read);
    ts::add_at(sums, {at}, 0.25);
  });
  step.launch(q);
  ts::assign(at, {0}, -3);
  step.launch(q);
  EXPECT_THAT(download<int>(x), ElementsAre(11, 20, 34));
  EXPECT_THAT(download<double>(sums), ElementsAre(0.25, 0, 0.75));
}

DEVICE_TEST(Picking, MasksPickInIndexOrder) {
  const tensor x = reshape(ts::arange(q, 0, 6000, 1, dtype::int16), {60, 100});
  std::vector<std::int16_t> expected;
  for (int column = 0; column < 100; ++column) {
    for (int k = column; k < 6000; k += 100) {
      if (k % 7 == 3) expected.push_back(static_cast<std::int16_t>(k));
    }
  }
  const tensor turned = permute_dims(x);
  const tensor mask = equal(remainder(turned, 7), 3);
  EXPECT_EQ(download<std::int16_t>(index(turned, {mask})), expected);
  EXPECT_EQ(download<std::int16_t>(index(expand_dims(turned, 0), {0, mask})), expected);
}

DEVICE_TEST(Accumulate, SumsAreAccurateAndIgnoreOrder) {
  const hd::queue reference{hd::device::select("sequential")};
  for (const auto& [count, length] : sizes) {
    for (const dtype type : {dtype::float32, dtype::float64, dtype::int16, dtype::int64}) {
      const tensor at = random_indices(q, count, length);
      const tensor terms = ts::uniform(q, {count}, 5, 0, 9, type);
      const tensor x = ts::full(q, {length}, 1, type);
      ts::add_at(x, {at}, terms);

      numbers expected(length, 1);
      const numbers given = values_of(terms);
      const auto places = download<index_t>(at);
      for (index_t k = 0; k < count; ++k) expected[(places[k] + length) % length] += given[k];
      const numbers found = values_of(x);
      const long double tolerance = type == dtype::float32 ? 0x1.1p-24 : 0x1.1p-52;
      for (index_t k = 0; k < length; ++k)
        ASSERT_LE(std::fabs(found[k] - expected[k]), tolerance * expected[k])
            << type << ", " << count << " into " << length;

      const tensor again = ts::full(reference, {length}, 1, type);
      ts::add_at(again, {flip(clone(reference, at))}, flip(clone(reference, terms)));
      ASSERT_EQ(bits_of(x), bits_of(again));
    }
  }
}

DEVICE_TEST(Accumulate, EachCellHasItsOwnScale) {
  const tensor x = ts::full(q, {8}, -0.0);
  ts::add_at(x, {upload<int>(q, {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6})},
             upload<double>(q, {1e308, 0x1p-1074, 0x1p-1073, -endless, 1, endless, -endless, std::nan(""), 1,
                                -0x1.0000000000001p-600, 1e308, 1e308}));
  const std::vector<double> found = download<double>(x);
  EXPECT_THAT(found,
              ElementsAre(1e308, 0x3p-1074, -endless, IsNan(), IsNan(), -0x1.0000000000001p-600, endless, 0));
  EXPECT_TRUE(std::signbit(found[7]));
}

DEVICE_TEST(Accumulate, RowsOfAViewAreAddedTo) {
  const tensor x = ts::full(q, {2, 3}, 1, dtype::float32);
  ts::add_at(permute_dims(x), {upload<int>(q, {2, 0, 2})}, upload<float>(q, {10, 20}));
  EXPECT_THAT(download<float>(x), ElementsAre(11, 1, 21, 21, 1, 41));
  EXPECT_ERROR(type_mismatch, ts::add_at(ts::full(q, {2}, 0), {upload<int>(q, {0})}, 0.5));
}

DEVICE_TEST(Accumulate, BincountCountsOrWeighs) {
  const tensor x = upload<std::int8_t>(q, {3, 0, 3, 1});
  EXPECT_THAT(download<index_t>(bincount(x)), ElementsAre(1, 1, 0, 2));
  EXPECT_THAT(download<double>(bincount(x, upload<int>(q, {1, 2, 4, 8}), 5)), ElementsAre(2, 8, 0, 5, 0));
  EXPECT_THAT(download<index_t>(bincount(index(x, {slice{.stop = 0}}), {}, 2)), ElementsAre(0, 0));
  EXPECT_TRUE(mentions(error_from([&] { bincount(x - 1); }), "-1"));
}

DEVICE_TEST(Accumulate, AHistogramPutsEdgesInTheBinAbove) {
  const tensor edges = ts::linspace(q, -0.7, 2.3, 31);
  const tensor x =
      ts::concat({ts::normal(q, {50'000}, 1), edges, upload<double>(q, {std::nan(""), endless})});
  const auto bounds = download<double>(edges);
  std::vector<index_t> expected(30);
  for (const double each : download<double>(x)) {
    if (each >= bounds.front() && each <= bounds.back())
      ++expected[std::min<index_t>(std::ranges::upper_bound(bounds, each) - bounds.begin() - 1, 29)];
  }
  for (const bool evenly_spaced : {false, true})
    EXPECT_EQ(download<index_t>(histogram(x, edges, {}, evenly_spaced)), expected);
  EXPECT_ERROR(invalid_argument, histogram(x, flip(edges)));
}

}  // namespace
