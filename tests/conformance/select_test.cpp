#include <heddle/select.hpp>
#include <iterator>
#include <numeric>

#include "algorithm_support.hpp"

namespace algorithm_tests {
namespace {

struct is_under {
  int limit;

  HEDDLE_FUNCTION bool operator()(int value) const { return value % 100 < limit; }
};

std::vector<int> random_naturals(hd::index_t n) {
  return generate(n, 4, [](std::uint64_t bits) { return static_cast<int>(bits >> 33U); });
}

DEVICE_TEST(select, matches_the_standard_library) {
  for (const hd::index_t n : awkward_sizes) {
    const auto values = random_naturals(n);
    const auto from = upload(q, values);
    for (const int percent : {0, 3, 50, 100}) {
      const is_under test{percent};
      std::vector<int> wanted(values.size() + 2, -1);
      const hd::index_t count =
          std::copy_if(values.begin(), values.end(), wanted.begin(), test) - wanted.begin();
      hd::array<int> roomy{q, n + 2};
      hd::fill(q, roomy, -1);
      EXPECT_EQ(hd::copy_if(q, from, roomy, test).get(), count);
      EXPECT_TRUE(holds(q, roomy, wanted));

      wanted = values;
      std::stable_partition(wanted.begin(), wanted.end(), test);
      hd::array<int> to{q, n};
      EXPECT_EQ(hd::partition(q, from, to, test).get(), count);
      EXPECT_TRUE(holds(q, to, wanted));
    }
  }
}

DEVICE_TEST(select, in_place) {
  auto values = random_naturals(100'003);
  auto kept = upload(q, values);
  auto split = upload(q, values);
  hd::scalar<hd::index_t> count{q};
  hd::copy_if_into(q, kept, kept, count, is_under{40});
  const auto passing = hd::partition(q, split, split, is_under{40});

  auto wanted = values;
  const hd::index_t expected =
      std::copy_if(values.begin(), values.end(), wanted.begin(), is_under{40}) - wanted.begin();
  std::stable_partition(values.begin(), values.end(), is_under{40});
  EXPECT_EQ(count.get(q), expected);
  EXPECT_EQ(passing.get(), expected);
  EXPECT_TRUE(holds(q, kept, wanted));
  EXPECT_TRUE(holds(q, split, values));
}

DEVICE_TEST(select, an_empty_input_overwrites_the_count) {
  hd::array<int> none;
  hd::scalar<hd::index_t> count{q, 99};
  hd::copy_if_into(q, none, none, count, is_under{50});
  EXPECT_EQ(count.get(q), 0);
  count.set(q, 99);
  hd::partition_into(q, none, none, count, is_under{50});
  EXPECT_EQ(count.get(q), 0);
}

DEVICE_TEST(select, tests_each_index_of_a_range_once) {
  const auto range = hd::box<1>::between(-4, 5000);
  hd::array<int> calls{q, range};
  hd::array<int> chosen{q, range.size()};
  hd::fill(q, calls, 0);
  const auto counted = hd::inout(q, calls);
  const auto count = hd::copy_if(q, range, chosen, HEDDLE_KERNEL((int i) {
                                   ++counted[i];
                                   return i % 2000 == 0 || i == -3;
                                 }));
  ASSERT_EQ(count.get(), 4);
  EXPECT_EQ(hd::to_vector(q, hd::in(q, chosen).sub(4)), (std::vector{-3, 0, 2000, 4000}));
  EXPECT_TRUE(holds(q, calls, std::vector(5004, 1)));
}

struct differs_from_last {
  hd::view<const int> values;

  HEDDLE_FUNCTION bool operator()(int value) const {
    return HEDDLE_CHECK(value >= 0) && value != values[values.size() - 1];
  }
};

DEVICE_TEST(select, the_predicate_sees_no_output_and_can_fail_a_check) {
  constexpr int n = 100'000;
  auto from = upload(q, std::vector(n, 3));
  auto to = upload(q, std::vector(n, 7));
  EXPECT_EQ(hd::copy_if(q, from, to, differs_from_last{hd::in(q, to).sub(1)}).get(), n);
  EXPECT_TRUE(holds(q, to, std::vector(n, 3)));

  set_element(q, from, 50'000, -1);
  const hd::error thrown =
      error_from([&] { hd::copy_if(q, from, to, differs_from_last{hd::in(q, from)}).get(); });
  EXPECT_EQ(thrown.code(), hd::errc::check_failed);
  EXPECT_EQ(thrown.kernel(), "copy_if");
}

DEVICE_TEST(select, a_strided_output_keeps_its_other_elements) {
  hd::array<int, 2> table{q, {3, 2}};
  hd::copy(q, std::vector{70, 1, 20, 2, 30, 3}, table);
  const auto cells = hd::inout(q, table);
  EXPECT_EQ(hd::copy_if(q, cells.slice<1>(0), cells.slice<1>(1), is_under{50}).get(), 2);
  EXPECT_EQ(hd::to_vector(q, table), (std::vector{70, 20, 20, 30, 30, 3}));
}

DEVICE_TEST(select, a_graph_selects_afresh_at_each_launch) {
  hd::array<int> from{q, 5000};
  hd::array<int> to{q, 5000};
  hd::future<hd::index_t> count;
  const hd::graph work = hd::capture(q, [&] { count = hd::partition(q, from, to, is_under{50}); });
  for (const int first : {0, 1000}) {
    auto values = random_naturals(5000 + first);
    values.resize(5000);
    hd::copy(q, values, from);
    work.launch(q);
    EXPECT_EQ(count.get(),
              std::stable_partition(values.begin(), values.end(), is_under{50}) - values.begin());
    EXPECT_TRUE(holds(q, to, values));
  }
}

DEVICE_TEST(select, refuses_bad_arguments) {
  hd::array<int> four{q, 4};
  hd::array<int> five{q, 5};
  const is_under test{50};
  const auto past_int = hd::box<1>::between(INT32_MAX - 1, hd::index_t{INT32_MAX} + 2);
  hd::scalar<hd::index_t> no_count;
  EXPECT_EQ(error_from([&] { hd::copy_if(q, five, four, test); }).code(), hd::errc::shape_mismatch);
  EXPECT_EQ(error_from([&] { hd::partition(q, four, five, test); }).code(), hd::errc::shape_mismatch);
  EXPECT_EQ(error_from([&] { hd::copy_if(q, past_int, five, test); }).code(), hd::errc::invalid_argument);
  hd::array<unsigned> wide{q, 5};
  EXPECT_EQ(error_from([&] { hd::copy_if(q, past_int, wide, test); }).code(), hd::errc::invalid_argument);
  EXPECT_EQ(error_from([&] { hd::copy_if(q, -1, five, test); }).code(), hd::errc::invalid_argument);
  EXPECT_EQ(error_from([&] { hd::copy_if_into(q, four, five, no_count, test); }).code(),
            hd::errc::invalid_argument);
}

DEVICE_TEST(Huge, select_goes_past_32_bit_indices) {
  if (!is_large_gpu(q)) GTEST_SKIP() << "needs a GPU with 40 GiB to spare";
  const trim_at_end tidy{q.device()};
  hd::array<int> from{q, huge + 2};
  hd::array<int> to{q, huge + 2};
  hd::fill(q, from, 1);
  set_element(q, from, 5, 77);
  set_element(q, from, huge + 1, 2);
  EXPECT_EQ(hd::partition(q, from, to, is_under{50}).get(), huge + 1);
  EXPECT_TRUE(same_bytes(elements_at(q, to, huge - 1, 3), {1, 2, 77}));
}

}  // namespace
}  // namespace algorithm_tests
