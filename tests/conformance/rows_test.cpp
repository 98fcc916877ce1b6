// Reductions along an axis, and reductions and scans of segments, against their documented orders.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <heddle/scan_segments.hpp>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include "algorithm_support.hpp"
#include "fixtures.hpp"

namespace {

using algorithm_tests::generate;
using algorithm_tests::model_scan;
using algorithm_tests::upload;
using hd::index_t;

/// Of mixed sizes and signs, so that another order rounds differently.
std::vector<float> terms(index_t size) {
  return generate(size, 20, [](std::uint64_t bits) {
    return std::ldexp(static_cast<float>(bits % 200001) - 1e5F, static_cast<int>(bits >> 61U)) / 7;
  });
}

float sum_in_order(std::span<const float> row) {
  std::vector<float> totals;
  for (std::size_t first = 0; first < row.size(); first += 512) {
    const auto chunk = row.subspan(first, std::min<std::size_t>(512, row.size() - first));
    const std::size_t whole = chunk.size() / 16 * 16;
    float lanes[16]{};
    for (std::size_t k = 0; k < whole; ++k) lanes[k % 16] += chunk[k];
    for (int half = 8; half > 0; half /= 2) {
      for (int l = 0; l < half; ++l) lanes[l] += lanes[l + half];
    }
    totals.push_back(std::accumulate(chunk.begin() + static_cast<index_t>(whole), chunk.end(), lanes[0]));
  }
  for (std::size_t apart = 1; apart < totals.size(); apart *= 2) {
    for (std::size_t k = 0; k + apart < totals.size(); k += 2 * apart) totals[k] += totals[k + apart];
  }
  return totals.empty() ? 0 : totals[0];
}

using sum_and_peak = hd::ops<hd::op::sum<float>, hd::op::argmax<float>>;

testing::AssertionResult sums_up(const sum_and_peak::value_type& got, std::span<const float> row,
                                 index_t lower) {
  const index_t at = row.empty() ? hd::no_index : lower + (std::ranges::max_element(row) - row.begin());
  if (hd::get<1>(got).index != at)
    return testing::AssertionFailure() << "the peak is at " << hd::get<1>(got).index << ", not " << at;
  return identical(std::vector{hd::get<0>(got)}, {sum_in_order(row)});
}

/// Takes each value away, so a second call for an index would give another.
struct take {
  hd::view<float, 3> cells;

  HEDDLE_FUNCTION float operator()(index_t i, index_t j, index_t k) const {
    const float value = cells(i, j, k);
    cells(i, j, k) = 0;
    return value;
  }
};

template <int Dim>
void check_along(const hd::queue& q, index_t before, index_t length, index_t other, int block_size = 0) {
  const auto range = Dim == 1 ? hd::box<3>::between({-2, 5, 1}, {before - 2, length + 5, other + 1})
                              : hd::box<3>::between({-2, 1, 5}, {before - 2, other + 1, length + 5});
  SCOPED_TRACE(printed(range) + " along " + std::to_string(Dim));
  const std::vector<float> values = terms(range.size());
  hd::array<float, 3> cells{q, range};
  hd::copy(q, values, hd::out(q, cells).flat());
  hd::array<sum_and_peak::value_type> results{q, before * other};
  hd::reduce_along<Dim>(q, range, sum_and_peak{}, results, take{hd::inout(q, cells)},
                        {.block_size = block_size});
  const auto got = hd::to_vector(q, results);
  std::vector<float> row(length);
  for (index_t r = 0; r < before * other; ++r) {
    for (index_t k = 0; k < length; ++k)
      row[k] = values[Dim == 1 ? (r / other * length + k) * other + r % other : r * length + k];
    ASSERT_TRUE(sums_up(got[r], row, 5)) << "row " << r;
  }
}

DEVICE_TEST(Rows, AlongAnAxisTheOrderDependsOnTheLengthAlone) {
  std::mt19937_64 bits{20};
  for (const index_t length : {0, 1, 3, 8, 15, 16, 17, 47, 80, 511, 512, 513, 1550, 8192, 8193, 140001}) {
    const auto most = std::clamp<index_t>(50000 / (length + 1), 2, 1500);
    const auto other = static_cast<index_t>(1 + bits() % most);
    const index_t before = length < 100000 ? 3 : 1;
    check_along<1>(q, before, length, other);
    check_along<1>(q, 2, length, 1 + length % 3);
    check_along<2>(q, before, length, other, length % 2 == 0 ? 0 : 96);
  }
  check_along<1>(q, 1, 35, 2501);
  check_along<1>(q, 0, 5, 3);
  check_along<2>(q, 3, 5, 0);
}

struct entry {
  hd::view<const float, 2> matrix;

  HEDDLE_FUNCTION float operator()(index_t i, index_t j) const { return matrix(i, j); }
};

DEVICE_TEST(Rows, ResultsMayHaveGapsOrLieInTheInput) {
  const index_t n = 600;
  const hd::op::sum<float> sum;
  hd::array<float, 2> matrix{q, {n, n}};
  const auto all = hd::inout(q, matrix);
  const entry kernel{hd::in(q, matrix)};
  hd::fill(q, matrix, 1.0F);
  // Only the first rows, so that a strip's results are written before the next strip is read.
  const hd::strided_view<float> last_row = all.slice<0>(7);
  hd::reduce_along<0>(q, hd::box{8, n}, sum, last_row, kernel);
  EXPECT_TRUE(identical(hd::to_vector(q, last_row), std::vector<float>(n, 8)));

  hd::fill(q, matrix, 1.0F);
  const hd::graph into_column =
      hd::capture(q, [&] { hd::reduce_along<0>(q, matrix.bounds(), sum, all.slice<1>(0), kernel); });
  into_column.launch(q);
  EXPECT_TRUE(identical(hd::to_vector(q, all.slice<1>(0)), std::vector<float>(n, n)));
  EXPECT_TRUE(identical(hd::to_vector(q, all.slice<1>(1)), std::vector<float>(n, 1)));

  const auto reduce_into = [&](const hd::box<2>& range, const hd::strided_view<float>& results) {
    hd::reduce_along<0>(q, range, sum, results, kernel);
  };
  EXPECT_ERROR(shape_mismatch, reduce_into({n, n - 1}, last_row));
  EXPECT_ERROR(invalid_argument, reduce_into({-1, n}, last_row));
  EXPECT_TRUE(
      mentions(error_from([&] { reduce_into({n, n}, hd::out(q, matrix.data(), n, {0})); }), "overlap"));
  EXPECT_ERROR(shape_mismatch, hd::detail::require_shape_of_rows<1>(algorithm_tests::generic_call(q),
                                                                    hd::box{2, 1, 3}, hd::box{3, 2}, {}));
  EXPECT_FALSE(hd::detail::strides_nest(hd::out(q, matrix.data(), hd::box{3, 3}, {2, 1})));
  EXPECT_TRUE(hd::detail::strides_nest(hd::out(q, matrix.data(), hd::box{3, 3}, {1, 3})));
}

/// Offsets from `lower`, for each kind of segments: tiny, short, around a chunk, by a power law, long, and
/// mostly empty.
template <class Offset>
std::vector<std::vector<Offset>> all_offsets(Offset lower) {
  std::vector<std::vector<Offset>> all{{lower}, {lower, lower, lower}, {lower, lower + 1}};
  std::mt19937_64 bits{20};
  for (int kind = 0; kind < 12; ++kind) {
    std::vector<Offset>& offsets = all.emplace_back(1, lower);
    while (offsets.back() < (kind < 6 ? 6000 : 100000)) {
      const std::uint64_t draw = bits();
      const std::uint64_t lengths[]{draw % 17,
                                    32 + draw % 49,
                                    256 * (draw % 17) + draw / 17 % 2,
                                    70000 / (1 + draw % 30000),
                                    draw % 300000,
                                    draw % 20 == 0 ? draw % 999 : 0};
      offsets.push_back(offsets.back() + static_cast<Offset>(lengths[kind % 6]));
    }
  }
  return all;
}

struct take_in_segment {
  hd::view<const std::int64_t> offsets;
  hd::view<float> values;

  HEDDLE_FUNCTION float operator()(index_t position, index_t segment) const {
    HEDDLE_CHECK(offsets[segment] <= position && position < offsets[segment + 1]);
    const float value = values[position];
    values[position] = 0;
    return value;
  }
};

DEVICE_TEST(Segments, TheOrderDependsOnTheLengthAlone) {
  int round = 0;
  for (const auto& offsets : all_offsets<std::int64_t>(3)) {
    const auto count = static_cast<index_t>(offsets.size()) - 1;
    const std::vector<float> values = terms(offsets.back());
    hd::array<std::int64_t> starts{q, hd::box<1>::between(10, 11 + count)};
    hd::copy(q, offsets, hd::out(q, starts).flat());
    auto x = upload(q, values);
    hd::array<sum_and_peak::value_type> results{q, count};
    hd::reduce_segments(q, starts, sum_and_peak{}, results,
                        take_in_segment{hd::in(q, starts), hd::inout(q, x)},
                        {.block_size = ++round % 2 * 160});
    const auto got = hd::to_vector(q, results);
    for (index_t s = 0; s < count; ++s) {
      const auto segment = std::span{values}.subspan(offsets[s], offsets[s + 1] - offsets[s]);
      ASSERT_TRUE(sums_up(got[s], segment, offsets[s])) << "segment " << s << " of round " << round;
    }
  }
}

/// More aligned than scratch memory, and with no default constructor.
struct alignas(32) tally {
  HEDDLE_FUNCTION tally(index_t position) : sum{position} {}

  index_t sum;
};

struct add_tallies {
  using value_type = tally;
  static tally identity() { return 0; }
  HEDDLE_FUNCTION tally operator()(const tally& a, const tally& b) const { return a.sum + b.sum; }
};

DEVICE_TEST(Segments, AGraphFollowsItsOffsetsAndRefusesBadOnes) {
  hd::array<int> starts{q, 5, {.name = "starts"}};
  hd::array<tally> results{q, 4};
  const auto reduce = [&](const auto& offsets, const auto& kernel) {
    hd::reduce_segments(q, offsets, add_tallies{}, results, kernel);
  };
  const auto position = HEDDLE_KERNEL((index_t p) {
    HEDDLE_CHECK(p >= 0 && p < 50000);
    return p;
  });
  const hd::graph step = hd::capture(q, [&] { reduce(hd::in(q, starts), position); });
  const auto run = [&](const std::vector<int>& offsets) {
    hd::copy(q, offsets, starts);
    step.launch(q);
    std::vector<tally> got(4, 0);
    hd::copy(q, results, got);
    q.wait();
    return got;
  };
  constexpr int most = std::numeric_limits<int>::max();
  for (const std::vector<int>& bad : {std::vector{0, 9, 4, 20, 50000},
                                      {0, most, 4, 5, 6},
                                      {0, 1, -most, 3, 4},
                                      {0, 40000, 7, 45000, 50000},
                                      {9, 9, 9, 9, 8}}) {
    const hd::error thrown = error_from([&] { run(bad); });
    EXPECT_EQ(thrown.code(), hd::errc::check_failed);
    EXPECT_TRUE(mentions(thrown, "the offsets never decrease"));
  }
  EXPECT_TRUE(mentions(error_from([&] { run({-1, 0, 1, 2, 3}); }), "the offsets are not negative"));
  for (const std::vector<int>& good : {std::vector{0, 3, 3, 40, 700}, {5, 49000, 49001, 49600, 50000}}) {
    const std::vector<tally> got = run(good);
    for (int s = 0; s < 4; ++s)
      EXPECT_EQ(got[s].sum, index_t{good[s + 1] - good[s]} * (good[s] + good[s + 1] - 1) / 2);
  }

  EXPECT_ERROR(shape_mismatch, reduce(hd::in(q, starts).sub(4), position));
  const auto inside_results = hd::in(q, reinterpret_cast<const int*>(results.data()), 5);
  EXPECT_TRUE(mentions(error_from([&] { reduce(inside_results, position); }), "overlaps the offsets"));
}

DEVICE_TEST(Segments, EachIsScannedAsIfAlone) {
  for (const auto& offsets : all_offsets<int>(3)) {
    const std::vector<float> values = terms(offsets.back());
    std::vector<float> wanted[2]{values, values};
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
      const std::vector<float> segment(values.begin() + offsets[s], values.begin() + offsets[s + 1]);
      for (const int exclusive : {0, 1})
        std::ranges::copy(model_scan(segment, exclusive != 0), wanted[exclusive].begin() + offsets[s]);
    }
    const auto starts = upload(q, offsets);
    auto x = upload(q, values);
    auto y = upload(q, values);
    const auto part = hd::box<1>::between(3, x.size());
    hd::inclusive_scan_segments(q, starts, hd::in(q, x).sub(part), hd::out(q, y).sub(part));
    hd::exclusive_scan_segments(q, starts, hd::in(q, x).sub(part), hd::out(q, x).sub(part));
    EXPECT_TRUE(identical(hd::to_vector(q, y), wanted[0]));
    EXPECT_TRUE(identical(hd::to_vector(q, x), wanted[1]));
  }
}

DEVICE_TEST(Segments, AScanRefusesBadOffsets) {
  hd::array<float> x{q, 30000};
  const auto middle = hd::box<1>::between(10000, 20000);
  const auto scan = [&](const std::vector<int>& offsets) {
    hd::fill(q, x, 1.0F);
    const hd::error thrown = error_from([&] {
      hd::inclusive_scan_segments(q, upload(q, offsets), hd::in(q, x).sub(middle), hd::out(q, x).sub(middle));
      q.wait();
    });
    const std::vector<float> after = hd::to_vector(q, x);
    EXPECT_EQ(std::count(after.begin(), after.begin() + 10000, 1), 10000);
    EXPECT_EQ(std::count(after.begin() + 20000, after.end(), 1), 10000);
    return thrown;
  };
  EXPECT_TRUE(mentions(scan({10000, 25000, 15000, 20000}), "never decrease"));
  EXPECT_TRUE(mentions(scan({10000, -5, 20000}), "never decrease"));
  EXPECT_TRUE(mentions(scan({0, 20000}), "bounds of the output"));
  EXPECT_TRUE(mentions(scan({10000, 20001}), "bounds of the output"));
  EXPECT_TRUE(mentions(scan({10000}), "bounds of the output"));
  EXPECT_EQ(scan({}).code(), hd::errc::invalid_argument);
}

}  // namespace
