// Sweeps, and reductions of rows and segments, against their documented orders.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include "algorithm_support.hpp"
#include "fixtures.hpp"

namespace {

using algorithm_tests::all_offsets;
using algorithm_tests::awkward_terms;
using algorithm_tests::generate;
using algorithm_tests::upload;
using hd::direction;
using hd::index_t;

using word = std::uint32_t;

/// Any other order of a line's steps, and any step that is missed or repeated, gives another result.
HEDDLE_FUNCTION word mixed(word own, word before) { return own * 3 + (before ^ before >> 7U) * 5 + 1; }

template <int Dim, int Rank, int Back>
struct mix_with_previous {
  hd::view<word, Rank> cells;

  template <class... Index>
  HEDDLE_FUNCTION void operator()(Index... index) const {
    const word* own = &cells(index...);
    cells(index...) = mixed(*own, own[Back * cells.stride(Dim)]);
  }
};

template <int Dim, direction Way, int Rank>
void check_sweep(const hd::queue& q, const hd::box<Rank>& range, int block_size = 0) {
  SCOPED_TRACE(printed(range) + " along " + std::to_string(Dim));
  constexpr int back = Way == direction::forward ? -1 : 1;
  hd::array<word, Rank> cells{q, range.grow(1)};
  const auto all = hd::inout(q, cells);
  auto wanted = generate(cells.size(), Dim, [](std::uint64_t bits) { return static_cast<word>(bits); });
  hd::copy(q, wanted, all.flat());
  hd::sweep<Dim, Way>(q, range, mix_with_previous<Dim, Rank, back>{all}, {.block_size = block_size});

  for (index_t k = 0; k < cells.size(); ++k) {
    const index_t at = Way == direction::forward ? k : cells.size() - 1 - k;
    hd::indices<Rank> index;
    for (int d = 0; d < Rank; ++d) index[d] = all.bounds().lower(d) + at / all.stride(d) % all.extent(d);
    if (range.contains(index)) wanted[at] = mixed(wanted[at], wanted[at + back * all.stride(Dim)]);
  }
  EXPECT_TRUE(identical(hd::to_vector(q, cells), wanted));
}

DEVICE_TEST(Sweep, EachLineRunsInOrder) {
  std::mt19937_64 bits{20};  // NOLINT(bugprone-random-generator-seed)
  const auto below = [&](index_t bound) { return static_cast<index_t>(bits() % bound); };
  for (int round = 0; round < 12; ++round) {
    const hd::indices<3> lower{below(9) - 4, below(9) - 4, below(9) - 4};
    hd::indices<3> upper = lower;
    for (int d = 0; d < 3; ++d) upper[d] += 1 + below(d == round % 3 ? 300 : 12);
    const auto range = hd::box<3>::between(lower, upper);
    check_sweep<1, direction::backward>(q, range, round % 2 * 96);
    check_sweep<2, direction::forward>(q, range);
  }
  check_sweep<1, direction::backward>(q, hd::box{1, 3, 7001});
  check_sweep<2, direction::forward>(q, hd::box{3, 2, 1001});
  check_sweep<2, direction::forward>(q, hd::box{30, 101, 5});
}

DEVICE_TEST(Sweep, LambdasAndAwkwardRanges) {
  hd::array<word, 3> cells{q, {6, 5, 7}};
  hd::fill(q, cells, 1U);
  const auto x = hd::inout(q, cells);
  const auto accumulate = HEDDLE_KERNEL((int i, int j, int k) {
    if (HEDDLE_CHECK(i < 6) && i > 0) x(i, j, k) += x(i - 1, j, k);
  });
  hd::sweep<0>(q, hd::box{0, 5, 7}, accumulate);
  hd::sweep<0>(q, hd::box{9, 0, 7}, accumulate);
  hd::sweep<0>(q, x.bounds(), accumulate);
  EXPECT_TRUE(identical(hd::to_vector(q, x.slice<0>(5)), std::vector<word>(35, 6)));

  EXPECT_ERROR(invalid_argument, hd::sweep<0>(q, hd::box{-1, 5, 7}, accumulate));
  EXPECT_ERROR(invalid_argument, hd::sweep<0>(q, hd::box{algorithm_tests::huge, 5, 7}, accumulate));
  const hd::error thrown = error_from([&] {
    hd::sweep<0>(q, hd::box{7, 5, 7}, accumulate, {.name = "columns"});
    q.wait();
  });
  EXPECT_EQ(thrown.code(), hd::errc::check_failed);
  EXPECT_TRUE(mentions(thrown, "columns"));
}

#ifdef HEDDLE_CHECKED
DEVICE_TEST(Sweep, SimFindsALineThatReadsItsNeighbour) {
  if (q.policy() != hd::policy::sim) GTEST_SKIP() << "only sim looks for races";
  hd::array<int, 2> cells{q, {20, 20}};
  hd::fill(q, cells, 1);
  const auto x = hd::inout(q, cells);
  hd::sweep<0>(q, hd::box<2>::between({1, 1}, {20, 20}),
               HEDDLE_KERNEL((index_t i, index_t j) { x(i, j) += x(i - 1, j - 1); }));
  EXPECT_ERROR(data_race, q.wait());
}
#endif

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
  const std::vector<float> values = awkward_terms(range.size());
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
  std::mt19937_64 bits{20};  // NOLINT(bugprone-random-generator-seed)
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

DEVICE_TEST(Rows, ResultsMayHaveGapsOrLieInTheInput) {
  const index_t n = 600;
  const hd::op::sum<float> sum;
  hd::array<float, 2> matrix{q, {n, n}};
  const auto all = hd::inout(q, matrix);
  const auto entries = hd::in(q, matrix);
  const auto kernel = HEDDLE_KERNEL((int i, int j) { return entries(i, j); });
  const auto reduce_into = [&](const hd::box<2>& range, const hd::strided_view<float>& results) {
    hd::reduce_along<0>(q, range, sum, results, kernel);
  };
  hd::fill(q, matrix, 1.0F);
  const hd::strided_view<float> last_row = all.slice<0>(7);
  reduce_into({8, n}, last_row);
  EXPECT_TRUE(identical(hd::to_vector(q, last_row), std::vector<float>(n, 8)));

  hd::fill(q, matrix, 1.0F);
  const hd::graph into_column = hd::capture(q, [&] { reduce_into(matrix.bounds(), all.slice<1>(0)); });
  into_column.launch(q);
  EXPECT_TRUE(identical(hd::to_vector(q, all.slice<1>(0)), std::vector<float>(n, n)));
  EXPECT_TRUE(identical(hd::to_vector(q, all.slice<1>(1)), std::vector<float>(n, 1)));

  EXPECT_ERROR(shape_mismatch, reduce_into({n, n - 1}, last_row));
  EXPECT_ERROR(invalid_argument, reduce_into({-1, n}, last_row));
  EXPECT_ERROR(invalid_argument, reduce_into({algorithm_tests::huge, n}, last_row));
  EXPECT_TRUE(
      mentions(error_from([&] { reduce_into({n, n}, hd::out(q, matrix.data(), n, {0})); }), "overlap"));
  EXPECT_ERROR(shape_mismatch, hd::detail::require_shape_of_rows<1>(algorithm_tests::generic_call(q),
                                                                    hd::box{2, 1, 3}, hd::box{3, 2}, {}));
  EXPECT_FALSE(hd::detail::strides_nest(hd::out(q, matrix.data(), hd::box{3, 3}, {2, 1})));
  EXPECT_TRUE(hd::detail::strides_nest(hd::out(q, matrix.data(), hd::box{3, 3}, {1, 3})));
}

struct take_in_segment {
  hd::view<const int> offsets;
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
  for (const auto& offsets : all_offsets<int>(3)) {
    const auto count = static_cast<index_t>(offsets.size()) - 1;
    const std::vector<float> values = awkward_terms(offsets.back());
    hd::array<int> starts{q, hd::box<1>::between(10, 11 + count)};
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
  hd::array<index_t> starts{q, 5, {.name = "starts"}};
  hd::array<tally> results{q, 4};
  const auto reduce = [&](const auto& offsets, const auto& kernel) {
    hd::reduce_segments(q, offsets, add_tallies{}, results, kernel);
  };
  const auto position = HEDDLE_KERNEL((int p) {
    HEDDLE_CHECK(p >= 0 && p < 2000000);
    return p;
  });
  const hd::graph step = hd::capture(q, [&] { reduce(hd::in(q, starts), position); });
  const auto run = [&](const std::vector<index_t>& offsets) {
    hd::copy(q, offsets, starts);
    step.launch(q);
    std::vector<tally> got(4, 0);
    hd::copy(q, results, got);
    q.wait();
    return got;
  };
  constexpr index_t most = std::numeric_limits<index_t>::max();
  for (const std::vector<index_t>& bad : {std::vector<index_t>{0, 9, 4, 20, 50000},
                                          {0, most, 4, 5, 6},
                                          {0, 1, -most, 3, 4},
                                          {0, 40000, 7, 45000, 50000},
                                          {9, 9, 9, 9, 8}}) {
    const hd::error thrown = error_from([&] { run(bad); });
    EXPECT_EQ(thrown.code(), hd::errc::check_failed);
    EXPECT_TRUE(mentions(thrown, "the offsets never decrease"));
  }
  EXPECT_TRUE(mentions(error_from([&] { run({-1, 0, 1, 2, 3}); }), "the offsets are not negative"));
  EXPECT_TRUE(mentions(error_from([&] { run({0, 1, 2, 3, algorithm_tests::huge}); }), "fit the type"));
  for (const std::vector<index_t>& good :
       {std::vector<index_t>{0, 3, 3, 40, 700}, {5, 1999000, 1999001, 1999600, 2000000}}) {
    const std::vector<tally> got = run(good);
    for (int s = 0; s < 4; ++s)
      EXPECT_EQ(got[s].sum, (good[s + 1] - good[s]) * (good[s] + good[s + 1] - 1) / 2);
  }

  EXPECT_ERROR(shape_mismatch, reduce(hd::in(q, starts).sub(4), position));
  const auto inside_results = hd::in(q, reinterpret_cast<const index_t*>(results.data()), 5);
  EXPECT_TRUE(mentions(error_from([&] { reduce(inside_results, position); }), "overlaps the offsets"));
}

}  // namespace
