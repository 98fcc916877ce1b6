// Exact sums, against arithmetic on binary digits as it is done by hand.
#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <heddle/exact_sum.hpp>
#include <limits>
#include <random>
#include <vector>

#include "support.hpp"

namespace {

constexpr hd::op::exact_sum<double> exactly;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double quiet_nan = std::numeric_limits<double>::quiet_NaN();
constexpr double largest = std::numeric_limits<double>::max();
constexpr double least = std::numeric_limits<double>::denorm_min();

std::uint64_t bits(double x) { return std::bit_cast<std::uint64_t>(x); }

/// The correctly rounded sum of finite terms. Column `c` is worth 2^(c - units).
double sum_by_hand(const std::vector<double>& terms, double sign = 1) {
  constexpr int units = 1074 + 53;
  std::vector<std::int64_t> columns(units + 1100);
  for (const double term : terms) {
    int exponent = 0;
    const auto whole = static_cast<std::int64_t>(std::ldexp(std::frexp(std::fabs(term), &exponent), 53));
    for (int b = 0; b < 53; ++b)
      columns[units + exponent - 53 + b] += (whole >> b & 1) * (sign * term < 0 ? -1 : 1);
  }
  for (std::size_t c = 0; c + 1 < columns.size(); ++c) {
    columns[c + 1] += columns[c] >> 1;
    columns[c] &= 1;
  }
  if (columns.back() < 0) return -sum_by_hand(terms, -1);

  int top = static_cast<int>(columns.size()) - 1;
  while (top > 0 && columns[top] == 0) --top;
  const int last = std::max(top - 52, units - 1074);
  std::int64_t kept = 0;
  for (int c = top; c >= last; --c) kept = 2 * kept + columns[c];
  bool past_half = false;
  for (int c = 0; c < last - 1; ++c) past_half |= columns[c] != 0;
  if (columns[last - 1] != 0 && (past_half || kept % 2 != 0)) ++kept;
  return std::ldexp(static_cast<double>(kept), last - units);
}

struct element {
  hd::view<const double> terms;
  HEDDLE_FUNCTION double operator()(hd::index_t i) const { return terms[i]; }
};

hd::exact<double> sum_on(const hd::queue& q, std::span<const double> terms) {
  hd::array<double> stored{q, terms.size()};
  hd::copy(q, terms, stored);
  return hd::reduce(q, terms.size(), exactly, element{hd::in(q, stored)}).get();
}

/// Random signs and significands, with exponents in [lowest, lowest + spread].
std::vector<double> random_terms(std::mt19937_64& random, std::size_t count, int lowest, int spread) {
  std::vector<double> terms(count);
  for (double& term : terms) {
    const auto significand = static_cast<double>(static_cast<std::int64_t>(random()) >> 10);
    term = std::ldexp(significand, lowest + static_cast<int>(random() % (spread + 1)) - 53);
  }
  return terms;
}

DEVICE_TEST(ExactSum, RoundsOnceToNearestEven) {
  const std::pair<std::vector<double>, double> cases[] = {
      {{}, 0.0},
      {{-0.0, -0.0}, 0.0},
      {{1e308, 1.0, -1e308}, 1.0},
      {{0.1, 0.2, -0.3}, 0x1p-55},
      {{1.0, 0x1p-53}, 1.0},
      {{1.0, 0x1p-53, least}, 1 + 0x1p-52},
      {{1.0, 0x1p-53, 0x1p-64}, 1 + 0x1p-52},
      {{1 + 0x1p-52, 0x1p-53}, 1 + 0x1p-51},
      {{1 + 0x1p-52, 0x1p-53, -least}, 1 + 0x1p-52},
      {{2.0, -0x1p-53}, 2.0},
      {{2.0, -0x1p-53, -least}, 2 - 0x1p-52},
      {{least, least, least}, 3 * least},
      {{0x1p-1022, -least}, 0x1p-1022 - least},
      {{0x1p-1021, least}, 0x1p-1021},
      {{largest, largest, -largest}, largest},
      {{largest, 0x1p970, -least}, largest},
      {{largest, 0x1p970}, infinity},
      {std::vector<double>(5000, largest), infinity},
      {{largest, largest, -infinity}, -infinity},
      {{infinity, 1.0, infinity}, infinity},
      {{infinity, -infinity}, quiet_nan},
      {{1.0, -quiet_nan, infinity}, quiet_nan},
  };
  for (auto [terms, expected] : cases) {
    for (int negated = 0; negated < 2; ++negated) {
      hd::exact<double> on_host;
      for (const double term : terms) on_host += term;
      EXPECT_EQ(bits(on_host), bits(expected)) << testing::PrintToString(terms);
      EXPECT_EQ(bits(sum_on(q, terms)), bits(expected)) << testing::PrintToString(terms);
      for (double& term : terms) term = -term;
      if (expected != 0 && !std::isnan(expected)) expected = -expected;
    }
  }
}

DEVICE_TEST(ExactSum, MatchesExactArithmeticInAnyOrderAndSplit) {
  std::mt19937_64 random{9};  // NOLINT(bugprone-random-generator-seed)
  for (const int spread : {0, 30, 60, 150, 400, 2090}) {
    for (const std::size_t count : {3, 257, 5000, spread == 60 ? 600'011 : 1}) {
      const int lowest = -1074 + static_cast<int>(random() % (2091 - spread));
      std::vector<double> terms = random_terms(random, count, lowest, spread);
      // Most of them cancel, so that the lowest bits of the rest decide.
      for (std::size_t k = 0; k < count; ++k) {
        if (std::fabs(terms[k]) > std::ldexp(1.0, lowest + spread / 8)) terms.push_back(-terms[k]);
      }
      const double expected = sum_by_hand(terms);
      EXPECT_EQ(bits(sum_on(q, terms)), bits(expected)) << count << " terms over " << spread << " places";
      std::shuffle(terms.begin(), terms.end(), random);
      const std::size_t cut = random() % terms.size();
      const std::span all{terms};
      EXPECT_EQ(bits(sum_on(q, all.first(cut)) + sum_on(q, all.subspan(cut))), bits(expected));
    }
  }
}

TEST(ExactSum, IgnoresTheRoundingMode) {
  const hd::queue q{hd::device::select("sequential")};
  std::mt19937_64 random{10};  // NOLINT(bugprone-random-generator-seed)
  // The ends of the range are where the host changes its method.
  for (const int lowest : {-1074, -1030, -980, 0, 960}) {
    std::vector<double> terms = random_terms(random, 1000, lowest, 63);
    const double rounded = sum_by_hand(terms);
    if (std::isfinite(rounded)) terms.push_back(-rounded);
    const double expected = sum_by_hand(terms);
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST}) {
      std::fesetround(mode);
      EXPECT_EQ(bits(sum_on(q, terms)), bits(expected)) << "from 2^" << lowest << " in mode " << mode;
    }
  }
}

struct constant {
  double value;
  HEDDLE_FUNCTION double operator()(hd::index_t /*i*/) const { return value; }
};

// Every bit is set and none cancels, which fills each counter as fast as it can be filled.
DEVICE_TEST(ExactSum, CarriesInLongSums) {
  const bool is_gpu = q.policy() == hd::policy::cuda || q.policy() == hd::policy::hip;
  const int log_count = is_gpu ? 33 : 20;
  for (const double term : {4 - 0x1p-51, -(4 - 0x1p-51), 2 - 0x1p-52}) {
    EXPECT_EQ(hd::reduce(q, hd::index_t{1} << log_count, exactly, constant{term}).get().value(),
              std::ldexp(term, log_count));
  }
  EXPECT_EQ(error_from([&] { return hd::reduce(q, hd::index_t{1} << 48, exactly, constant{1}); }).code(),
            hd::errc::invalid_argument);
}

DEVICE_TEST(ExactSum, SeveralAtOnceIntoAScalarFromAGraph) {
  const auto range = hd::box<2>::between({-3, 5}, {67, 306});
  hd::array<int, 2> visits{q, range};
  hd::fill(q, visits, 0);
  hd::scalar<hd::values<hd::exact<double>, hd::exact<double>>> sums{q};
  hd::scalar<double> rounded{q};
  const auto count = hd::inout(q, visits);
  const auto both = hd::in(q, sums);
  const auto second = hd::out(q, rounded);
  const auto terms = HEDDLE_KERNEL((hd::index_t i, hd::index_t j) {
    return hd::values{++count(i, j), j == 5 ? (i % 2 == 0 ? 1e300 : -1e300) : 0.25};
  });
  const auto round_second = HEDDLE_KERNEL(() { *second = hd::get<1>(*both); });
  const hd::graph work = hd::capture(q, [&] {
    hd::reduce_into(q, range, hd::ops{exactly, exactly}, sums, terms);
    hd::single(q, round_second);
  });
  for (int launches = 1; launches <= 2; ++launches) {
    work.launch(q);
    EXPECT_EQ(hd::get<0>(sums.get(q)).value(), launches * 70 * 301);
    EXPECT_EQ(rounded.get(q), 70 * 300 / 4);
  }
}

}  // namespace
