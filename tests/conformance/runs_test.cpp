// unique, reduce_by_key, the searches and the three-way partition.
#include <heddle/partition.hpp>
#include <heddle/runs.hpp>
#include <heddle/search.hpp>
#include <limits>
#include <numeric>

#include "algorithm_support.hpp"

namespace algorithm_tests {
namespace {

/// Runs of about this length, whose keys come back later.
std::vector<int> keys_in_runs(hd::index_t n, std::uint64_t length) {
  int key = 0;
  return generate(n, length,
                  [&](std::uint64_t bits) { return key = (key + (bits % length == 0 ? 1 : 0)) % 5; });
}

struct same_half {
  HEDDLE_FUNCTION bool operator()(int a, int b) const { return a / 2 == b / 2; }
};

DEVICE_TEST(runs, unique_matches_the_standard_library) {
  for (const hd::index_t n : awkward_sizes) {
    const auto keys = keys_in_runs(n, 3);
    auto from = upload(q, keys);
    std::vector<int> wanted(keys.size() + 1, -1);
    auto to = upload(q, wanted);
    EXPECT_EQ(hd::unique(q, from, to).get(),
              std::unique_copy(keys.begin(), keys.end(), wanted.begin()) - wanted.begin());
    EXPECT_TRUE(holds(q, to, wanted));

    wanted = keys;
    EXPECT_EQ(hd::unique(q, from, from, same_half{}).get(),
              std::unique_copy(keys.begin(), keys.end(), wanted.begin(), same_half{}) - wanted.begin());
    EXPECT_TRUE(holds(q, from, wanted));
  }
}

/// Composes maps x -> a x + b, which is associative and not commutative.
struct chain_maps {
  using value_type = hd::vec<std::uint32_t, 2>;

  static value_type identity() { return {1, 0}; }
  HEDDLE_FUNCTION value_type operator()(value_type f, value_type g) const {
    return {g[0] * f[0], g[0] * f[1] + g[1]};
  }
};

template <class Op, class T>
void expect_totals_in_order(const hd::queue& q, const std::vector<int>& keys, const std::vector<T>& values) {
  std::vector<int> wanted_keys(keys.size(), -1);
  std::vector<T> wanted = values;
  hd::index_t count = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool starts = i == 0 || keys[i] != keys[i - 1];
    count += starts ? 1 : 0;
    wanted_keys[count - 1] = keys[i];
    wanted[count - 1] = starts ? values[i] : Op{}(wanted[count - 1], values[i]);
  }
  const auto from = upload(q, keys);
  auto unique_keys = upload(q, std::vector(keys.size(), -1));
  auto totals = upload(q, values);
  EXPECT_EQ(hd::reduce_by_key(q, from, totals, unique_keys, totals, Op{}).get(), count);
  EXPECT_TRUE(holds(q, unique_keys, wanted_keys));
  EXPECT_TRUE(holds(q, totals, wanted));
}

DEVICE_TEST(runs, reduce_by_key_combines_each_run_from_the_left) {
  for (const hd::index_t n : {0, 1, 8, 9, 128, 129, 2049, 40001}) {
    const auto maps = generate(n, 1, [](std::uint64_t bits) {
      return chain_maps::value_type{static_cast<std::uint32_t>(bits) | 1U,
                                    static_cast<std::uint32_t>(bits >> 32U)};
    });
    const auto numbers = generate(n, 2, [](std::uint64_t bits) { return static_cast<int>(bits % 1000); });
    for (const std::uint64_t length : {1, 3, 50, 3000, 1000000}) {
      expect_totals_in_order<chain_maps>(q, keys_in_runs(n, length), maps);
      expect_totals_in_order<hd::op::sum<int>>(q, keys_in_runs(n, length), numbers);
    }
  }
}

DEVICE_TEST(runs, float_totals_have_the_bits_of_one_core) {
  const auto keys = keys_in_runs(100003, 700);
  const auto totals_on = [&](const hd::queue& on) {
    auto from = upload(on, keys);
    auto terms = upload(on, awkward_terms(from.size()));
    terms.resize(on, hd::reduce_by_key(on, from, terms, from, terms).get());
    return hd::to_vector(on, terms);
  };
  EXPECT_TRUE(same_bytes(totals_on(q), totals_on(hd::queue{hd::device::select("sequential")})));
}

DEVICE_TEST(runs, wrong_outputs_are_refused) {
  auto keys = upload(q, std::vector{1, 1, 2});
  hd::array<int> other{q, 3};
  hd::array<int> few{q, 2};
  EXPECT_ERROR(shape_mismatch, hd::unique(q, keys, few));
  EXPECT_ERROR(shape_mismatch, hd::reduce_by_key(q, keys, few, keys, other));
  EXPECT_ERROR(invalid_argument, hd::reduce_by_key(q, keys, keys, other, other));
}

DEVICE_TEST(search, matches_the_standard_library) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const auto draw = [](std::uint64_t bits) {
    return bits % 50 == 0 ? nan : static_cast<float>(bits % 301) - 150;
  };
  const auto values = generate(700, 3, draw);
  const auto sought = upload(q, values);
  hd::array<int> positions{q, sought.size()};
  for (const hd::index_t n : {0, 1, 2, 3, 64, 65, 1000}) {
    auto table = generate(n, 4, draw);
    const auto expected = [&](const auto& find) {
      std::vector<int> all(values.size());
      std::ranges::transform(values, all.begin(),
                             [&](float v) { return static_cast<int>(find(v) - table.begin()); });
      return all;
    };
    const auto rising = [](float a, float b) { return !std::isnan(a) && (std::isnan(b) || a < b); };
    std::ranges::sort(table, rising);
    const auto up = upload(q, table);
    hd::lower_bound(q, up, sought, positions);
    EXPECT_TRUE(
        holds(q, positions, expected([&](float v) { return std::ranges::lower_bound(table, v, rising); })));

    const auto falling = [&](float a, float b) { return rising(-a, -b); };
    std::ranges::sort(table, falling);
    const auto down = upload(q, table);
    hd::upper_bound(q, down, sought, positions, hd::descending);
    EXPECT_TRUE(
        holds(q, positions, expected([&](float v) { return std::ranges::upper_bound(table, v, falling); })));
  }
}

DEVICE_TEST(partition, three_ways) {
  for (const hd::index_t n : awkward_sizes) {
    const auto values = generate(n, 5, [](std::uint64_t bits) { return static_cast<int>(bits % 100); });
    // The first part replaces the input.
    std::vector<int> wanted[]{values, std::vector(values.size(), -1), std::vector(values.size(), -1)};
    hd::array<int> parts[]{upload(q, wanted[0]), upload(q, wanted[1]), upload(q, wanted[2])};
    hd::index_t sizes[3]{};
    for (const int value : values) {
      const int part = value < 20 ? 0 : value % 3 == 0 ? 1 : 2;
      wanted[part][sizes[part]++] = value;
    }
    const auto is_small = HEDDLE_KERNEL((int value) { return value < 20; });
    const auto divides = HEDDLE_KERNEL((int value) { return HEDDLE_CHECK(value >= 20) && value % 3 == 0; });
    const auto [firsts, seconds] =
        hd::partition(q, parts[0], parts[0], parts[1], parts[2], is_small, divides).get();
    EXPECT_EQ(firsts, sizes[0]);
    EXPECT_EQ(seconds, sizes[1]);
    for (int part = 0; part < 3; ++part) EXPECT_TRUE(holds(q, parts[part], wanted[part]));
    if (n > 0) {
      EXPECT_ERROR(invalid_argument,
                   hd::partition(q, parts[0], parts[1], parts[2], parts[1], is_small, divides));
    }
  }
}

DEVICE_TEST(runs, a_column_major_array_counts_by_columns) {
  hd::array<int, 2, hd::column_major> a{q, {3, 2}};
  hd::copy(q, std::vector{1, 1, 9, 2, 2, 9}, a);
  hd::array<int> to{q, 4};
  to.resize(q, hd::unique(q, hd::in(q, a).sub(hd::box{2, 2}), to).get());
  EXPECT_TRUE(holds(q, to, {1, 2}));
}

DEVICE_TEST(runs, arguments_that_go_together_need_one_layout) {
  hd::array<int, 2, hd::column_major> by_columns{q, {3, 2}};
  hd::array<int, 2> by_rows{q, {3, 2}};
  hd::array<int> table{q, 6};
  hd::array<int> flat{q, 6};
  const std::vector counted{0, 1, 2, 3, 4, 5};
  hd::copy(q, counted, table);
  hd::copy(q, counted, by_columns);
  hd::copy(q, counted, by_rows);
  EXPECT_ERROR(invalid_argument, hd::lower_bound(q, table, by_columns, by_rows));
  EXPECT_ERROR(invalid_argument, hd::reduce_by_key(q, by_rows, by_columns, table, flat));

  // Flat memory and a single row have no layout to differ in.
  hd::lower_bound(q, table, by_columns, flat);
  EXPECT_TRUE(holds(q, flat, counted));
  hd::array<int, 2> row{q, {1, 6}};
  hd::lower_bound(q, table, by_columns, row);
  EXPECT_EQ(hd::to_vector(q, row), counted);
}

}  // namespace
}  // namespace algorithm_tests
