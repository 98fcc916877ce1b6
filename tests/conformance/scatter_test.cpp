// Scatter sums in a file that is built without REPRODUCIBLE.
#include "scatter_support.hpp"

namespace {

DEVICE_TEST(Scatter, AddsEveryTermToWhatTheCellsHeld) {
  expect_whole_sums<float>(q);
  expect_whole_sums<double>(q);
  expect_whole_sums<std::uint32_t>(q);
  expect_whole_sums<std::int64_t>(q);
}

HEDDLE_FUNCTION void spread(hd::scatter_view<double, 2> nodes, hd::index_t i, hd::index_t j, double amount) {
  nodes(i, j) += amount;
  nodes(i + 1, j) += 2 * amount;
  nodes(i, j + 1) -= amount;
}

DEVICE_TEST(Scatter, TakesBoxesAndAViewWithGaps) {
  const auto elements = hd::box<2>::between({-2, 3}, {30, 41});
  const auto nodes = hd::box<2>::between({-2, 3}, {31, 42});
  const auto padded = hd::box<2>::between({-3, 1}, {32, 45});
  hd::array<double, 2> all{q, padded};
  hd::fill(q, all, 0.5);
  hd::scatter_sum(q, elements, hd::inout(q, all).sub(nodes),
                  HEDDLE_KERNEL((hd::index_t i, hd::index_t j, auto cells) {
                    if ((i + j) % 3 != 0) spread(cells, i, j, static_cast<double>(i * j));
                  }),
                  {.largest_term = 4000});

  std::vector<double> expected(padded.size(), 0.5);
  const auto at = [&](hd::index_t i, hd::index_t j) -> double& { return expected[(i + 3) * 44 + j - 1]; };
  for (hd::index_t i = -2; i < 30; ++i) {
    for (hd::index_t j = 3; j < 41; ++j) {
      const auto amount = static_cast<double>((i + j) % 3 != 0 ? i * j : 0);
      at(i, j) += amount;
      at(i + 1, j) += 2 * amount;
      at(i, j + 1) -= amount;
    }
  }
  EXPECT_TRUE(identical(hd::to_vector(q, all), expected));
}

DEVICE_TEST(Scatter, KernelReadsTheCellsAsTheyWereAndMayWriteOtherArrays) {
  constexpr int size = 5000;
  auto values = array_of(q, counting(size));
  auto calls = array_of(q, repeated(size, 0));
  const auto old = hd::in(q, values);
  const auto count = hd::inout(q, calls);
  hd::scatter_sum(q, size, values, HEDDLE_KERNEL((hd::index_t i, hd::scatter_view<int> cells) {
                    cells[(i + 1) % size] += old[i];
                    ++count[i];
                  }));
  std::vector<int> expected = counting(size);
  for (int i = 0; i < size; ++i) expected[(i + 1) % size] += i;
  EXPECT_TRUE(identical(hd::to_vector(q, values), expected));
  EXPECT_TRUE(identical(hd::to_vector(q, calls), repeated(size, 1)));
}

DEVICE_TEST(Scatter, RefusesAnIndexOutsideTheCells) {
  for (const int cells : {0, 10, 100000}) {
    for (const int bad : {-1, cells}) {
      std::vector<int> places(2000, 0);
      places[1500] = bad;
      const hd::error thrown =
          error_from([&] { scattered(q, repeated(cells, 0), places, repeated(2000, 1)); });
      EXPECT_EQ(thrown.code(), hd::errc::out_of_bounds);
      EXPECT_TRUE(mentions(thrown, "\"cells\""));
      EXPECT_TRUE(mentions(thrown, "\"deposit\""));
      EXPECT_TRUE(mentions(thrown, "scatter_support.hpp"));
    }
  }
}

DEVICE_TEST(Scatter, ReplaysInAGraph) {
  auto cells = array_of(q, std::vector<double>(4));
  const hd::graph step = hd::capture(q, [&] {
    hd::scatter_sum(q, 4000, cells,
                    HEDDLE_KERNEL((hd::index_t i, auto to) { for (hd::index_t k = 0; k < i % 4; ++k) to[i % 4]++; }),
                    {.largest_term = 3});
  });
  for (int k = 0; k < 3; ++k) step.launch(q);
  EXPECT_EQ(hd::to_vector(q, cells), (std::vector<double>{0, 3000, 6000, 9000}));
}

DEVICE_TEST(Scatter, FixedSumsNeedNoBuildOption) {
  const auto cells =
      scattered(q, std::vector<hd::fixed_sum>(1), repeated(3, 0), std::vector{1.0, 0x1p-70, -1.0}, 1);
  EXPECT_EQ(cells[0].value(), 0x1p-70);
}

}  // namespace
