// Scatter sums under REPRODUCIBLE.
#include <cmath>
#include <limits>

#include "scatter_support.hpp"

namespace {

DEVICE_TEST(FixedScatter, AddsEveryTermToWhatTheCellsHeld) {
  expect_whole_sums<float>(q);
  expect_whole_sums<double>(q);
  expect_whole_sums<int>(q);
  expect_whole_sums<std::uint64_t>(q);
}

/// The terms are below 1, with all their digits, and the compiler's 128-bit integers give the true sums.
template <class T>
void expect_true_sums_rounded(const hd::queue& q) {
  constexpr int digits = std::numeric_limits<T>::digits;
  dice random{7};
  for (const scatter_shape& shape : scatter_shapes(q)) {
    const std::vector<int> places = places_for(shape, random);
    std::vector<__int128_t> units(shape.cells);
    std::vector<T> terms;
    for (const int place : places) {
      const hd::index_t whole = random.below(hd::index_t{2} << digits) - (hd::index_t{1} << digits);
      const auto shift = static_cast<int>(random.below(20));
      terms.push_back(std::ldexp(static_cast<T>(whole), shift - 20 - digits));
      units[place] += __int128_t{whole} * (1 << shift);
    }
    std::vector<T> expected(shape.cells);
    std::ranges::transform(units, expected.begin(), [](__int128_t sum) {
      return static_cast<T>(std::ldexp(static_cast<double>(sum), -20 - digits));
    });
    EXPECT_TRUE(identical(scattered(q, std::vector<T>(shape.cells), places, terms, 1), expected))
        << shape.cells << " cells, " << shape.terms << " terms";
  }
}

DEVICE_TEST(FixedScatter, GivesTheTrueSumRounded) {
  expect_true_sums_rounded<float>(q);
  expect_true_sums_rounded<double>(q);
}

DEVICE_TEST(FixedScatter, HoldsTermsOfAnyScale) {
  for (const double scale : {1.6e-19, 1e-250, 1e250}) {
    const std::vector terms{scale, scale / 4, -scale};
    EXPECT_EQ(scattered(q, std::vector{0.0}, repeated(3, 0), terms, scale)[0], scale / 4);
  }
  EXPECT_EQ(scattered(q, std::vector{0.0F}, repeated(2, 0), std::vector{1e-36F, 1e-36F}, 1e-36)[0], 2e-36F);
  EXPECT_EQ(scattered(q, std::vector{0.0F}, repeated(1, 0), std::vector{0.1F}, 0.1)[0], 0.1F);
}

DEVICE_TEST(FixedScatter, PartsAddUpToTheWholeInAnySplit) {
  dice random{9};
  const std::vector<int> places = places_for({50, 3000, 1}, random);
  std::vector<double> terms(places.size());
  std::ranges::generate(terms, [&] { return std::exp(static_cast<double>(random.below(6000)) / -100); });
  const std::vector<double> whole = scattered(q, std::vector<double>(50), places, terms, 1);
  for (const int cut : {0, 1, 1234}) {
    const auto part = [&](int first, int last) {
      return scattered(q, std::vector<hd::fixed_sum>(50), {places.begin() + first, places.begin() + last},
                       std::vector<double>{terms.begin() + first, terms.begin() + last}, 1);
    };
    std::vector<double> joined(50);
    std::ranges::transform(part(cut, 3000), part(0, cut), joined.begin(),
                           [](const hd::fixed_sum& a, const hd::fixed_sum& b) { return (a + b).value(); });
    EXPECT_TRUE(identical(joined, whole));
  }
}

DEVICE_TEST(FixedScatter, PartsThatCannotBeAddedFailWhenRead) {
  const auto one = [&](double bound) {
    return scattered(q, std::vector<hd::fixed_sum>(1), {0}, std::vector{1.0}, bound)[0];
  };
  EXPECT_TRUE(mentions(error_from([&] { (one(1) + one(100)).value(); }), "the same largest_term"));
  hd::fixed_sum doubled = one(1);
  for (int k = 0; k < 46; ++k) doubled += doubled;
  EXPECT_EQ(doubled.value(), 0x1p46);
  for (int k = 0; k < 4; ++k) doubled += doubled;
  EXPECT_ERROR(check_failed, doubled.value());
}

DEVICE_TEST(FixedScatter, RefusesWhatItCannotHoldAndLeavesTheCells) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const auto places = array_of(q, repeated(3, 0));
  for (const auto& [term, bound] :
       {std::pair{2.5, 2.0}, {-2.5, 2}, {infinity, 2}, {std::nan(""), 2}, {1, 1e30}}) {
    auto cells = array_of(q, std::vector{7.0});
    const auto terms = array_of(q, std::vector{1.0, term, 1.0});
    const hd::error thrown = error_from([&] {
      hd::scatter_sum(q, 3, cells, deposit<double>{hd::in(q, places), hd::in(q, terms)},
                      {.largest_term = bound});
      q.wait();
    });
    EXPECT_EQ(thrown.code(), hd::errc::check_failed);
    EXPECT_TRUE(mentions(thrown, "largest_term"));
    EXPECT_EQ(hd::to_vector(q, cells)[0], 7);
  }
  for (const double bound : {-1.0, infinity, std::nan("")})
    EXPECT_ERROR(invalid_argument, scattered(q, std::vector{0.0}, {0}, std::vector{1.0}, bound));
  EXPECT_ERROR(invalid_argument, scattered(q, std::vector{0.0}, {0}, std::vector{1.0}));
  EXPECT_ERROR(check_failed, scattered(q, std::vector{0.0}, {0}, std::vector{1.0}, 0));
  EXPECT_EQ(scattered(q, std::vector{7.0}, {0}, std::vector{0.0}, 0)[0], 7);
}

DEVICE_TEST(FixedScatter, RefusesASumThatItsCellCannotHold) {
  constexpr int most = std::numeric_limits<int>::max();
  EXPECT_EQ(scattered(q, std::vector{0}, repeated(3, 0), std::vector{most, most, -most})[0], most);
  EXPECT_ERROR(check_failed, scattered(q, std::vector{1}, {0}, std::vector{most}));
  EXPECT_ERROR(check_failed, scattered(q, std::vector<std::uint64_t>{1}, {0}, std::vector{-2}));
  EXPECT_ERROR(check_failed, scattered(q, std::vector{0.0F}, {0, 0}, std::vector{3e38F, 3e38F}, 3.1e38));
}

}  // namespace
