#include <bit>
#include <cmath>
#include <heddle/sort.hpp>
#include <limits>
#include <numeric>

#include "algorithm_support.hpp"

namespace algorithm_tests {
namespace {

/// The manual's two orders, in terms of the standard library.
template <bool Descending>
struct nans_last {
  template <class T>
  bool operator()(T a, T b) const {
    if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
    return Descending ? a > b : a < b;
  }
};

std::vector<int> positions(std::size_t n) {
  std::vector<int> result(n);
  std::iota(result.begin(), result.end(), 0);
  return result;
}

template <class Key, class Compare>
std::vector<int> stable_order(const std::vector<Key>& keys, const Compare& before) {
  auto order = positions(keys.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return before(keys.begin()[a], keys.begin()[b]); });
  return order;
}

template <class T>
std::vector<T> permuted(const std::vector<T>& values, const std::vector<int>& order) {
  std::vector<T> result;
  result.reserve(order.size());
  for (const int position : order) result.push_back(values.begin()[position]);
  return result;
}

template <class Key, class Compare, class Reference>
void check_keys(const hd::queue& q, std::vector<Key> keys, const Compare& before,
                const Reference& reference) {
  auto sorted = upload(q, keys);
  hd::sort(q, sorted, before);
  std::stable_sort(keys.begin(), keys.end(), reference);
  EXPECT_TRUE(holds(q, sorted, keys));
}

template <class Key, class Compare, class Reference>
void check_pairs(const hd::queue& q, const std::vector<Key>& keys, const Compare& before,
                 const Reference& reference) {
  auto sorted = upload(q, keys);
  auto order = upload(q, positions(keys.size()));
  hd::sort_by_key(q, sorted, order, before);
  const auto wanted = stable_order(keys, reference);
  EXPECT_TRUE(holds(q, order, wanted));
  EXPECT_TRUE(holds(q, sorted, permuted(keys, wanted)));
}

/// Any bits at all, with many zeros, infinities, ties, and NaNs of both signs and of every payload.
template <class Float, class Word>
std::vector<Float> hostile_floats(hd::index_t n) {
  return generate(n, 5, [](std::uint64_t bits) {
    constexpr auto infinity = std::bit_cast<Word>(std::numeric_limits<Float>::infinity());
    const auto any = static_cast<Word>(std::rotr(bits, 3));
    const Word sign = any & ~(~Word{0} >> 1U);
    const Word choices[] = {
        sign, sign | infinity, any | infinity, sign | ~Word{0} >> 1U, sign | (any & 3U), any, any, any};
    return std::bit_cast<Float>(choices[bits % 8]);
  });
}

struct by_last_digit {
  HEDDLE_FUNCTION bool operator()(unsigned a, unsigned b) const { return a % 10 < b % 10; }
};

std::vector<unsigned> random_words(hd::index_t n, unsigned mask = ~0U) {
  return generate(n, 6, [=](std::uint64_t bits) { return static_cast<unsigned>(bits) & mask; });
}

DEVICE_TEST(sort, integers_match_the_standard_library) {
  for (const hd::index_t n : awkward_sizes) {
    check_keys(q, random_words(n), hd::ascending, std::less{});
    check_keys(q, random_words(n, 0x00ff0300), hd::ascending, std::less{});  // Whole bytes that never vary.
    const auto bytes = generate(n, 7, [](std::uint64_t bits) { return static_cast<std::int8_t>(bits); });
    check_pairs(q, bytes, hd::descending, std::greater{});
  }
}

DEVICE_TEST(sort, floats_match_the_standard_library) {
  for (const hd::index_t n : awkward_sizes) {
    check_pairs(q, hostile_floats<float, std::uint32_t>(n), hd::ascending, nans_last<false>{});
    check_keys(q, hostile_floats<double, std::uint64_t>(n), hd::descending, nans_last<true>{});
  }
}

DEVICE_TEST(sort, the_two_zeros_are_equal) {
  const std::vector zeros{+0.0F, -0.0F, +0.0F, -0.0F};
  auto keys = upload(q, zeros);
  auto values = upload(q, positions(4));
  hd::sort_by_key(q, keys, values);
  EXPECT_TRUE(holds(q, values, {0, 1, 2, 3}));
  EXPECT_TRUE(holds(q, keys, zeros));
}

DEVICE_TEST(sort, nans_come_last_in_their_order) {
  using limits = std::numeric_limits<float>;
  auto keys = upload<float>(q, {2, -limits::quiet_NaN(), -limits::infinity(), limits::quiet_NaN(), 1});
  auto values = upload(q, positions(5));
  hd::sort_by_key(q, keys, values);
  EXPECT_TRUE(holds(q, values, {2, 4, 0, 1, 3}));
  check_pairs(q, hostile_floats<float, std::uint32_t>(1'000'000), hd::ascending, nans_last<false>{});
}

DEVICE_TEST(sort, takes_a_comparison) {
  const unsigned modulus = 1000;
  for (const hd::index_t n : awkward_sizes) {
    check_keys(q, random_words(n), by_last_digit{}, by_last_digit{});
    check_pairs(
        q, random_words(n), HEDDLE_KERNEL((unsigned a, unsigned b) { return a % modulus > b % modulus; }),
        [](unsigned a, unsigned b) { return a % modulus > b % modulus; });
  }
}

DEVICE_TEST(sort, the_generic_version_gives_the_same) {
  for (const hd::index_t n : awkward_sizes) {
    const auto values = hostile_floats<float, std::uint32_t>(n);
    const auto wanted = stable_order(values, nans_last<false>{});
    auto keys = upload(q, values);
    auto order = upload(q, positions(values.size()));
    hd::array<float> spare_keys{q, n};
    hd::array<int> spare_order{q, n};
    const hd::detail::sort_job<float, int> job{
        {keys.data(), order.data()}, {spare_keys.data(), spare_order.data()}, n};
    hd::detail::generic_sort(generic_call(q), job, hd::ascending);
    EXPECT_TRUE(holds(q, order, wanted));
    EXPECT_TRUE(holds(q, keys, permuted(values, wanted)));
  }
}

/// Too large for a team's tiles.
struct long_record {
  unsigned words[50];

  HEDDLE_FUNCTION bool operator<(const long_record& other) const {
    return words[49] % 10 < other.words[49] % 10;
  }
};

DEVICE_TEST(sort, takes_keys_of_any_size) {
  const auto records = generate(4099, 12, [](std::uint64_t bits) {
    long_record record{};
    for (unsigned& word : record.words) word = static_cast<unsigned>(bits++);
    return record;
  });
  check_keys(q, records, hd::ascending, std::less{});
}

struct three_words {
  unsigned word[3];
};

DEVICE_TEST(sort, moves_values_of_any_size) {
  const auto digits = random_words(9001);
  const auto records = generate(9001, 8, [](std::uint64_t bits) {
    return three_words{{static_cast<unsigned>(bits), static_cast<unsigned>(bits >> 32U), 7}};
  });
  auto keys = upload(q, digits);
  auto values = upload(q, records);
  hd::sort_by_key(q, keys, values, by_last_digit{});
  EXPECT_TRUE(holds(q, values, permuted(records, stable_order(digits, by_last_digit{}))));
}

DEVICE_TEST(sort, takes_the_columns_of_a_table) {
  hd::array<unsigned, 2> table{q, {3, 2}};
  hd::copy(q, std::vector<unsigned>{19, 1, 25, 2, 37, 3}, table);
  const auto cells = hd::inout(q, table);
  hd::sort(q, cells.slice<1>(0), by_last_digit{});
  EXPECT_EQ(hd::to_vector(q, table), (std::vector<unsigned>{25, 1, 37, 2, 19, 3}));
}

DEVICE_TEST(sort, runs_again_in_a_loop_on_the_device) {
  auto wanted = random_words(50'000);
  auto keys = upload(q, wanted);
  const auto words = hd::inout(q, keys);
  const auto scramble =
      HEDDLE_KERNEL((hd::index_t i) { words[i] = words[i] * 2654435761U + static_cast<unsigned>(i); });
  const hd::scalar<bool> always{q, true};
  hd::repeat_while(q, always, 3, [&] {
    hd::for_each(q, keys.size(), scramble);
    hd::sort(q, keys);
  });
  for (int round = 0; round < 3; ++round) {
    for (unsigned i = 0; i < wanted.size(); ++i) wanted[i] = wanted[i] * 2654435761U + i;
    std::sort(wanted.begin(), wanted.end());
  }
  EXPECT_TRUE(holds(q, keys, wanted));
}

struct no_order {
  HEDDLE_FUNCTION bool operator()(unsigned a, unsigned b) const {
    return (a * 2654435761U ^ b * 40503U) % 3 == 0;
  }
};

DEVICE_TEST(sort, a_broken_comparison_is_reported_or_loses_no_key) {
  auto values = random_words(300'000);
  auto keys = upload(q, values);
  try {
    hd::sort(q, keys, no_order{});
    auto result = hd::to_vector(q, keys);
    std::sort(result.begin(), result.end());
    std::sort(values.begin(), values.end());
    EXPECT_TRUE(same_bytes(result, values));
  } catch (const hd::error& reported) {
    EXPECT_EQ(reported.code(), hd::errc::check_failed);
    EXPECT_NE(std::string{reported.what()}.find("strict weak order"), std::string::npos) << reported.what();
  }
}

/// Among NaNs, it is no strict weak order.
struct plain_less {
  HEDDLE_FUNCTION bool operator()(float a, float b) const { return a < b; }
};

DEVICE_TEST(sort, a_broken_comparison_leaves_only_real_items) {
  constexpr hd::index_t n = 20'000;
  auto values = hostile_floats<float, std::uint32_t>(n);
  auto keys = upload(q, values);
  auto order = upload(q, positions(values.size()));
  hd::array<float> spare_keys{q, n};
  auto spare_order = upload(q, std::vector(n, -1));
  const hd::detail::sort_job<float, int> job{
      {keys.data(), order.data()}, {spare_keys.data(), spare_order.data()}, n};
  const hd::error thrown = error_from([&] {
    hd::detail::generic_sort(generic_call(q), job, plain_less{});
    q.wait();
  });
  EXPECT_EQ(thrown.code(), hd::errc::check_failed);
  const std::vector<int> found = hd::to_vector(q, order);
  ASSERT_TRUE(std::ranges::all_of(found, [](int place) { return place >= 0 && place < n; }));
  EXPECT_TRUE(holds(q, keys, permuted(values, found)));
}

DEVICE_TEST(sort, refuses_bad_arguments) {
  hd::array<float> keys{q, 4};
  hd::array<int> values{q, 5, {.name = "ids"}};
  const hd::error longer = error_from([&] { hd::sort_by_key(q, keys, values); });
  EXPECT_EQ(longer.code(), hd::errc::shape_mismatch);
  EXPECT_EQ(longer.array(), "ids");
  EXPECT_EQ(error_from([&] { hd::sort_by_key(q, keys, keys); }).code(), hd::errc::invalid_argument);
}

DEVICE_TEST(Huge, sort_goes_past_32_bit_indices) {
  if (!is_large_gpu(q)) GTEST_SKIP() << "needs a GPU with 40 GiB to spare";
  const trim_at_end tidy{q.device()};
  hd::array<unsigned> keys{q, huge};
  const auto refill = [&] {
    hd::fill(q, keys, 5);
    set_element(q, keys, 1, 9);
    set_element(q, keys, huge - 1, 2);
  };
  const auto expect_sorted = [&] {
    EXPECT_TRUE(same_bytes(elements_at(q, keys, 0, 3), {2, 5, 5}));
    EXPECT_TRUE(same_bytes(elements_at(q, keys, huge - 2, 2), {5, 9}));
  };
  refill();
  hd::sort(q, keys);
  expect_sorted();
  refill();
  hd::sort(q, keys, by_last_digit{});
  expect_sorted();
}

}  // namespace
}  // namespace algorithm_tests
