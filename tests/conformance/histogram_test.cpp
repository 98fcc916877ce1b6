#include <cmath>
#include <heddle/histogram.hpp>
#include <limits>

#include "algorithm_support.hpp"

namespace algorithm_tests {
namespace {

/// By the standard library's search among the edges.
template <class Sample, class Edge>
std::vector<int> count_between(const std::vector<Sample>& samples, const std::vector<Edge>& edges) {
  std::vector<int> counts(edges.size() - 1);
  for (const Sample sample : samples) {
    const auto above = std::upper_bound(edges.begin(), edges.end(), static_cast<Edge>(sample));
    if (above != edges.begin() && above != edges.end()) ++counts.begin()[above - edges.begin() - 1];
  }
  return counts;
}

hd::array<int> stale_counts(const hd::queue& q, hd::index_t bins) {
  hd::array<int> counts{q, bins};
  hd::fill(q, counts, 99);
  return counts;
}

DEVICE_TEST(histogram, even_integer_bins_match_a_search) {
  constexpr int lower = -70'000;
  constexpr int upper = 90'001;
  for (const int bins : {1, 7, 8192, 8193, 150'000}) {
    // The least integer in each bin.
    std::vector<hd::index_t> edges;
    for (hd::index_t k = 0; k <= bins; ++k) edges.push_back(lower + (k * (upper - lower) + bins - 1) / bins);
    for (const hd::index_t n : awkward_sizes) {
      const auto values =
          generate(n, 9, [](std::uint64_t bits) { return static_cast<int>(bits % 200'000) - 100'000; });
      const auto samples = upload(q, values);
      const auto wanted = count_between(values, edges);
      auto counts = stale_counts(q, bins);
      hd::histogram(q, samples, counts, lower, upper);
      EXPECT_TRUE(holds(q, counts, wanted)) << n << " samples";

      using rule = hd::detail::integer_bins<int, int>;
      hd::fill(q, counts, 0);
      hd::detail::generic_count(generic_call(q),
                                hd::detail::histogram_job<int, rule, int>{
                                    hd::in(q, samples), rule{lower, upper, bins}, hd::inout(q, counts)});
      EXPECT_TRUE(holds(q, counts, wanted)) << n << " samples, generic";
    }
  }
}

DEVICE_TEST(histogram, given_edges_match_a_search) {
  const auto quarters = [](std::uint64_t bits) { return static_cast<float>(bits % 4000) / 4 - 500; };
  for (const int bins : {1, 2, 5, 1000}) {
    auto edges = generate(bins + 1, 10, quarters);  // Some are equal, and many samples lie on one.
    std::sort(edges.begin(), edges.end());
    const auto on_device = upload(q, edges);
    for (const hd::index_t n : awkward_sizes) {
      const auto values = generate(n, 11, quarters);
      auto counts = stale_counts(q, bins);
      hd::histogram(q, upload(q, values), counts, on_device);
      EXPECT_TRUE(holds(q, counts, count_between(values, edges))) << n << " samples";
    }
  }
}

DEVICE_TEST(histogram, a_bin_holds_its_lower_edge_and_not_its_upper) {
  using limits = std::numeric_limits<float>;
  const auto samples =
      upload<float>(q, {-0.0F, std::nextafter(49.0F, 0.0F), 49, 49, std::nextafter(98.0F, 0.0F), 98,
                        -limits::denorm_min(), limits::quiet_NaN(), limits::infinity(), -limits::infinity()});
  auto counts = stale_counts(q, 2);
  hd::histogram(q, samples, counts, 0, 98.0);  // 49 * (2 / 98.0) is below 1.
  EXPECT_TRUE(holds(q, counts, {2, 3}));
  hd::histogram(q, samples, counts, upload<float>(q, {-limits::infinity(), 49, limits::infinity()}));
  EXPECT_TRUE(holds(q, counts, {4, 4}));
}

DEVICE_TEST(histogram, samples_beside_an_edge_follow_the_formula) {
  for (const auto& [lower, upper] : {std::pair{-0.3, 1.1}, {1e9, 1e9 + 7}, {0.0, 3e-310}, {-1e300, 1e299}}) {
    constexpr int bins = 777;
    std::vector<double> values;
    std::vector<int> wanted(bins);
    for (int edge = 0; edge <= bins; ++edge) {
      for (const double off : {0.0, 1e-15, 1e-9, 4e-7, 5e-7, 1e-6, 0.3}) {
        for (const double place : {edge - off, edge + off}) {
          const double x = lower + place * (upper - lower) / bins;
          values.push_back(x);
          if (x >= lower && x < upper)
            ++wanted[std::min(static_cast<int>((x - lower) * bins / (upper - lower)), bins - 1)];
        }
      }
    }
    auto counts = stale_counts(q, bins);
    hd::histogram(q, upload(q, values), counts, lower, upper);
    EXPECT_TRUE(holds(q, counts, wanted)) << upper;
  }
}

DEVICE_TEST(histogram, wide_integers_are_placed_exactly) {
  using limits = std::numeric_limits<std::uint64_t>;
  constexpr std::uint64_t third = limits::max() / 3;
  const auto samples =
      upload<std::uint64_t>(q, {0, third - 1, third, 2 * third - 1, 2 * third, limits::max()});
  hd::array<std::uint64_t> counts{q, 3};
  hd::histogram(q, samples, counts, std::int64_t{0}, limits::max());
  EXPECT_TRUE(holds(q, counts, {2, 2, 1}));
  hd::histogram(q, samples, counts, std::int64_t{-2},
                std::uint64_t{1});  // The last sample has the bits of -1.
  EXPECT_TRUE(holds(q, counts, {0, 0, 1}));
  EXPECT_EQ(error_from([&] { hd::histogram(q, samples, counts, std::int64_t{-2}, limits::max()); }).code(),
            hd::errc::invalid_argument);
}

DEVICE_TEST(histogram, the_counts_may_replace_the_samples) {
  auto values = upload<int>(q, {1, 1, 3, 0});
  hd::histogram(q, values, values, 0, 4);
  EXPECT_TRUE(holds(q, values, {1, 2, 0, 1}));
}

DEVICE_TEST(histogram, a_graph_counts_from_zero_at_each_launch) {
  hd::array<int> samples{q, 70'000};
  auto counts = stale_counts(q, 2);
  const hd::graph work = hd::capture(q, [&] { hd::histogram(q, samples, counts, 0, 2); });
  hd::fill(q, samples, 0);
  work.launch(q);
  hd::fill(q, samples, 1);
  work.launch(q);
  EXPECT_TRUE(holds(q, counts, {0, 70'000}));
}

DEVICE_TEST(histogram, refuses_bad_arguments) {
  using limits = std::numeric_limits<double>;
  const auto samples = upload<float>(q, {1, 2});
  auto counts = stale_counts(q, 2);
  for (const double upper : {0.0, -1.0, limits::infinity(), limits::quiet_NaN(), limits::max()}) {
    EXPECT_EQ(error_from([&] { hd::histogram(q, samples, counts, 0, upper); }).code(),
              hd::errc::invalid_argument);
  }
  for (const int upper : {0, -1}) {
    EXPECT_EQ(error_from([&] { hd::histogram(q, counts, counts, 0, upper); }).code(),
              hd::errc::invalid_argument);
  }
  hd::array<int> no_bins;
  EXPECT_EQ(error_from([&] { hd::histogram(q, samples, no_bins, 0, 1.0); }).code(),
            hd::errc::invalid_argument);
  EXPECT_EQ(error_from([&] { hd::histogram(q, samples, counts, samples); }).code(), hd::errc::shape_mismatch);

  for (const float middle : {5.0F, std::numeric_limits<float>::quiet_NaN()}) {
    const auto edges = upload<float>(q, {0, middle, 3});
    const int line = __LINE__ + 1;
    hd::histogram(q, samples, counts, edges);
    const hd::error unsorted = error_from([&] { q.wait(); });
    EXPECT_EQ(unsorted.code(), hd::errc::check_failed);
    EXPECT_EQ(unsorted.where().line(), line);
  }
}

DEVICE_TEST(Huge, histogram_goes_past_32_bit_counts) {
  if (!is_large_gpu(q)) GTEST_SKIP() << "needs a GPU with 40 GiB to spare";
  const trim_at_end tidy{q.device()};
  hd::array<std::uint8_t> samples{q, huge + 1};
  hd::fill(q, samples, 0);
  set_element(q, samples, huge, 255);
  hd::array<hd::index_t> counts{q, 2};
  hd::histogram(q, samples, counts, 0, 256);
  EXPECT_TRUE(holds(q, counts, {huge, 1}));
}

DEVICE_TEST(histogram, refuses_counts_that_could_overflow) {
  if (!has_room(q, 4)) GTEST_SKIP() << "needs a real device with 4 GiB to spare";
  const trim_at_end tidy{q.device()};
  const hd::array<std::uint8_t> samples{q, hd::index_t{1} << 31};
  auto counts = stale_counts(q, 2);
  EXPECT_EQ(error_from([&] { hd::histogram(q, samples, counts, 0, 256); }).code(),
            hd::errc::invalid_argument);
}

}  // namespace
}  // namespace algorithm_tests
