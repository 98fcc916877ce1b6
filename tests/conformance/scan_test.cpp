#include <cmath>
#include <heddle/algorithm/generic_scan.hpp>
#include <heddle/scan.hpp>
#include <heddle/scan_segments.hpp>
#include <numeric>

#include "algorithm_support.hpp"
#include "fixtures.hpp"

namespace algorithm_tests {
namespace {

/// Maps x to scale * x + shift. Composing them is associative, and not commutative.
template <class Word>
struct affine {
  Word scale;
  Word shift;
};

template <class Word>
struct compose {
  using value_type = affine<Word>;
  static value_type identity() { return {1, 0}; }
  HEDDLE_FUNCTION value_type operator()(const value_type& a, const value_type& b) const {
    return {a.scale * b.scale, a.shift * b.scale + b.shift};
  }
};

template <class Word>
void check_composition(const hd::queue& q) {
  for (const hd::index_t n : awkward_sizes) {
    const auto maps = generate(n, 2, [](std::uint64_t bits) {
      return affine<Word>{static_cast<Word>(bits | 1U), static_cast<Word>(bits >> 32U)};
    });
    auto wanted = maps;
    std::exclusive_scan(maps.begin(), maps.end(), wanted.begin(), compose<Word>::identity(), compose<Word>{});
    auto values = upload(q, maps);
    hd::exclusive_scan(q, values, values, compose<Word>{});
    EXPECT_TRUE(holds(q, values, wanted));
  }
}

/// The manual's order, written from its words: a whole level at a time, with nothing shared with the library.
std::vector<float> model_scan(const std::vector<float>& values, bool exclusive) {
  std::vector<float> prefixes(values.size());
  std::vector<float> totals;
  for (std::size_t i = 0; i < values.size(); ++i) {
    prefixes[i] = i % 16 == 0 ? values[i] : prefixes[i - 1] + values[i];
    if (i % 16 == 15 || i + 1 == values.size()) totals.push_back(prefixes[i]);
  }
  const std::vector<float> carries = totals.size() > 1 ? model_scan(totals, true) : std::vector{0.0F};
  std::vector<float> results(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const float carry = carries[i / 16];
    if (exclusive) {
      results[i] = i % 16 == 0 ? carry : carry + prefixes[i - 1];
    } else {
      results[i] = carry + prefixes[i];
    }
  }
  return results;
}

/// Values of many sizes, each of which is soon followed by its negative, so that what is left is rounding.
std::vector<float> cancelling_values(hd::index_t n) {
  auto values = generate(n, 3, [](std::uint64_t bits) {
    return std::ldexp(static_cast<float>(bits >> 40U) - 8e6F, static_cast<int>(bits % 30) - 20);
  });
  for (std::size_t i = 37; i < values.size(); ++i) {
    if (i / 37 % 2 == 1) values[i] = -values[i - 37];
  }
  return values;
}

DEVICE_TEST(scan, integer_sums_match_the_standard_library) {
  for (const hd::index_t n : awkward_sizes) {
    const auto values =
        generate(n, 1, [](std::uint64_t bits) { return static_cast<int>(bits % 2001) - 1000; });
    const auto from = upload(q, values);
    hd::array<int> to{q, n};
    std::vector<int> wanted(values.size());
    std::inclusive_scan(values.begin(), values.end(), wanted.begin());
    hd::inclusive_scan(q, from, to);
    EXPECT_TRUE(holds(q, to, wanted));
    std::exclusive_scan(values.begin(), values.end(), wanted.begin(), 0);
    hd::exclusive_scan(q, from, to);
    EXPECT_TRUE(holds(q, to, wanted));
    EXPECT_TRUE(holds(q, from, values));
  }
}

DEVICE_TEST(scan, an_operation_need_not_commute) {
  check_composition<std::uint32_t>(q);
  check_composition<std::uint64_t>(q);  // Too large for a GPU's tiles.
}

DEVICE_TEST(scan, floats_follow_the_documented_order) {
  auto sizes = awkward_sizes;
  sizes.push_back(1'100'003);  // Six levels.
  for (const hd::index_t n : sizes) {
    const auto values = cancelling_values(n);
    const auto from = upload(q, values);
    hd::array<float> to{q, n};
    const auto inclusive = model_scan(values, false);
    hd::inclusive_scan(q, from, to);
    EXPECT_TRUE(holds(q, to, inclusive));
    hd::exclusive_scan(q, from, to);
    EXPECT_TRUE(holds(q, to, model_scan(values, true)));

    hd::detail::generic_scan<false>(
        generic_call(q), hd::detail::scan_job<hd::op::sum<float>>{{}, 0, from.data(), to.data(), n});
    EXPECT_TRUE(holds(q, to, inclusive));

    // The data can tell one order from another.
    std::vector<float> running(values.size());
    std::partial_sum(values.begin(), values.end(), running.begin());
    EXPECT_TRUE(n < 255 || !same_bytes(running, inclusive));
  }
}

DEVICE_TEST(scan, a_large_float_total_keeps_growing) {
  std::vector<float> values(4096, 1.0F);
  std::fill_n(values.begin(), 256, 65536.0F);
  auto sums = upload(q, values);
  hd::inclusive_scan(q, sums, sums);
  EXPECT_EQ(hd::to_vector(q, sums).back(), 16777216.0F + 3840.0F);
}

DEVICE_TEST(scan, in_place) {
  auto few = upload<int>(q, {2, 7, 1, 8});
  hd::exclusive_scan(q, few, few);
  EXPECT_TRUE(holds(q, few, {0, 2, 9, 10}));

  std::vector<int> wanted(1'000'003);
  std::iota(wanted.begin(), wanted.end(), 0);
  hd::array<int> ones{q, wanted.size()};
  hd::fill(q, ones, 1);
  hd::exclusive_scan(q, ones, ones);
  EXPECT_TRUE(holds(q, ones, wanted));
}

DEVICE_TEST(scan, overlapping_parts_read_the_old_values) {
  std::vector<int> wanted(50'001);
  std::iota(wanted.begin(), wanted.end(), 0);
  wanted[0] = 1;
  hd::array<int> ones{q, wanted.size()};
  hd::fill(q, ones, 1);
  const auto all = hd::inout(q, ones);
  hd::inclusive_scan(q, all.sub(50'000), all.sub(hd::box<1>::between(1, 50'001)));
  EXPECT_TRUE(holds(q, ones, wanted));
}

DEVICE_TEST(scan, takes_boxes_and_strides) {
  hd::array<int, 2> table{q, {3, 2}};
  hd::copy(q, std::vector{1, 10, 2, 20, 3, 30}, table);
  const auto column = hd::inout(q, table).slice<1>(1);
  hd::inclusive_scan(q, column, column);
  EXPECT_EQ(hd::to_vector(q, table), (std::vector{1, 10, 2, 30, 3, 60}));
  hd::inclusive_scan(q, HEDDLE_KERNEL((hd::index_t i, hd::index_t j) { return static_cast<int>(10 * i + j); }), table);
  EXPECT_EQ(hd::to_vector(q, table), (std::vector{0, 1, 11, 22, 42, 63}));
}

DEVICE_TEST(scan, calls_a_function_once_for_each_index) {
  const auto range = hd::box<1>::between(-3, 70'000);
  hd::array<int> calls{q, range};
  hd::array<int> sums{q, range};
  hd::fill(q, calls, 0);
  const auto counted = hd::inout(q, calls);
  hd::exclusive_scan(
      q, HEDDLE_KERNEL((hd::index_t i) {
        ++counted[i];
        return static_cast<int>(i % 7);
      }),
      sums);
  std::vector<int> wanted{0};
  for (int i = -3; i < 69'999; ++i) wanted.push_back(wanted.back() + i % 7);
  EXPECT_TRUE(holds(q, sums, wanted));
  EXPECT_TRUE(holds(q, calls, std::vector(wanted.size(), 1)));
}

DEVICE_TEST(scan, values_take_the_type_of_the_operation) {
  const auto bytes = upload<std::uint8_t>(q, {200, 100, 250, 250});
  hd::array<int> sums{q, 4};
  hd::inclusive_scan(q, bytes, sums);
  EXPECT_TRUE(holds(q, sums, {200, 300, 550, 800}));

  using best = hd::indexed<hd::index_t>;
  hd::array<best> records{q, 4};
  hd::inclusive_scan(q, bytes, records, hd::op::argmax<hd::index_t>{});
  EXPECT_TRUE(holds(q, records, {best{200, 0}, best{200, 0}, best{250, 2}, best{250, 2}}));
}

DEVICE_TEST(scan, runs_again_in_a_loop_on_the_device) {
  constexpr int n = 40'000;
  std::vector<unsigned> whole(n, 1);
  auto integers = upload(q, whole);
  std::vector<float> real = cancelling_values(n);
  auto floats = upload(q, real);
  const hd::scalar<bool> always{q, true};
  hd::repeat_while(q, always, 3, [&] {
    hd::inclusive_scan(q, integers, integers);
    hd::inclusive_scan(q, floats, floats);
  });
  for (int round = 0; round < 3; ++round) {
    std::partial_sum(whole.begin(), whole.end(), whole.begin());
    real = model_scan(real, false);
  }
  EXPECT_TRUE(holds(q, integers, whole));
  EXPECT_TRUE(holds(q, floats, real));
}

DEVICE_TEST(scan, refuses_bad_arguments) {
  const hd::array<int> from{q, 5, {.name = "counts"}};
  hd::array<int> to{q, 4, {.name = "offsets"}};
  const int line = __LINE__ + 1;
  const hd::error wrong = error_from([&] { hd::inclusive_scan(q, from, to); });
  EXPECT_EQ(wrong.code(), hd::errc::shape_mismatch);
  EXPECT_EQ(wrong.array(), "offsets");
  EXPECT_EQ(wrong.where().line(), line);
  EXPECT_NE(std::string{wrong.what()}.find("the 5 in its input \"counts\""), std::string::npos)
      << wrong.what();

  const auto one_element = hd::out(q, to.data(), 5, {0});
  EXPECT_EQ(error_from([&] { hd::inclusive_scan(q, from, one_element); }).code(), hd::errc::invalid_argument);
}

DEVICE_TEST(Huge, scan_goes_past_32_bit_indices) {
#if defined(__SANITIZE_ADDRESS__) || defined(HEDDLE_CHECKED)
  GTEST_SKIP() << "too slow with every access checked";
#endif
  if (!has_room(q, 8)) GTEST_SKIP() << "needs a real device with 8 GiB to spare";
  const trim_at_end tidy{q.device()};
  hd::array<std::uint8_t> bytes{q, huge};
  hd::fill(q, bytes, 0);
  set_element(q, bytes, 1, 1);
  hd::inclusive_scan(q, bytes, bytes);
  EXPECT_TRUE(same_bytes(elements_at(q, bytes, 0, 3), {0, 1, 1}));
  EXPECT_TRUE(same_bytes(elements_at(q, bytes, huge - 2, 2), {1, 1}));
}

DEVICE_TEST(Huge, scan_integer_sums_go_past_32_bit_indices) {
  if (!is_large_gpu(q)) GTEST_SKIP() << "needs a GPU with 40 GiB to spare";
  const trim_at_end tidy{q.device()};
  hd::array<unsigned> sums{q, huge};
  hd::fill(q, sums, 3);
  hd::inclusive_scan(q, sums, sums);
  EXPECT_TRUE(same_bytes(elements_at(q, sums, huge - 3, 3), {0U - 3, 0, 3}));
}

DEVICE_TEST(Scan, EachSegmentIsScannedAsIfAlone) {
  for (const auto& offsets : all_offsets<int>(3)) {
    const std::vector<float> values = awkward_terms(offsets.back());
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
    EXPECT_TRUE(holds(q, y, wanted[0]));
    EXPECT_TRUE(holds(q, x, wanted[1]));
  }
}

DEVICE_TEST(Scan, BadOffsetsAreRefused) {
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
}  // namespace algorithm_tests
