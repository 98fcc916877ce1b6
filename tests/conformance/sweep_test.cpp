// Sweeps: the order within a line, and the independence of lines.
#include <cstdint>
#include <random>
#include <vector>

#include "algorithm_support.hpp"
#include "fixtures.hpp"

namespace {

using algorithm_tests::generate;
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
  std::mt19937_64 bits{20};
  const auto below = [&](index_t bound) { return static_cast<index_t>(bits() % bound); };
  for (int round = 0; round < 12; ++round) {
    const hd::indices<3> lower{below(9) - 4, below(9) - 4, below(9) - 4};
    hd::indices<3> upper = lower;
    for (int d = 0; d < 3; ++d) upper[d] += 1 + below(d == round % 3 ? 300 : 12);
    const auto range = hd::box<3>::between(lower, upper);
    check_sweep<0, direction::forward>(q, range);
    check_sweep<1, direction::backward>(q, range, round % 2 * 96);
    check_sweep<2, direction::backward>(q, range);
  }
  check_sweep<0, direction::forward>(q, hd::box{3, 7, 1001});
  check_sweep<2, direction::backward>(q, hd::box{3, 2, 1001});
  check_sweep<0, direction::forward>(q, hd::box{1000});
}

DEVICE_TEST(Sweep, SolvesTridiagonalSystems) {
  const index_t systems = 37;
  const index_t n = 130;
  hd::array<double, 2> factors{q, {systems, n}};
  hd::array<double, 2> solutions{q, {systems, n}};
  const auto c = hd::inout(q, factors);
  const auto x = hd::inout(q, solutions);
  // Each matrix has the diagonals -1, 4 and -1, and system `i` has the solution `i` in every row.
  hd::sweep<1>(q, x.bounds(), HEDDLE_KERNEL((index_t i, index_t j) {
    const auto right = static_cast<double>(i * (j == 0 || j == n - 1 ? 3 : 2));
    c(i, j) = -1 / (4 + (j > 0 ? c(i, j - 1) : 0));
    x(i, j) = -(right + (j > 0 ? x(i, j - 1) : 0)) * c(i, j);
  }));
  hd::sweep<1, direction::backward>(q, hd::box{systems, n - 1}, HEDDLE_KERNEL((index_t i, index_t j) {
    x(i, j) -= c(i, j) * x(i, j + 1);
  }));
  const std::vector<double> got = hd::to_vector(q, solutions);
  for (index_t k = 0; k < systems * n; ++k) {
    const index_t system = k / n;
    ASSERT_NEAR(got[k], static_cast<double>(system), 1e-12);
  }
}

struct never {
  HEDDLE_FUNCTION void operator()(index_t i, index_t /*j*/) const { HEDDLE_CHECK(i < 0); }
};

DEVICE_TEST(Sweep, EmptyAndBadRanges) {
  hd::sweep<0>(q, hd::box{0, 5}, never{});
  hd::sweep<0>(q, hd::box{5, 0}, never{});
  q.wait();
  EXPECT_ERROR(invalid_argument, hd::sweep<0>(q, hd::box{-1, 5}, never{}));
  const hd::error thrown = error_from([&] {
    hd::sweep<0>(q, hd::box{2, 5}, never{}, {.name = "columns"});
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

}  // namespace
