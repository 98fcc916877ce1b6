#include <heddle/pipeline.hpp>
#include <span>
#include <tuple>
#include <utility>

#include "fixtures.hpp"

namespace {

struct weigh {
  HEDDLE_FUNCTION hd::values<double, short> operator()(hd::index_t i, int a, unsigned char b) const {
    return {0.5 * a + static_cast<double>(i), static_cast<short>(b + 1)};
  }
};

DEVICE_TEST(Pipeline, SeveralInputsAndOutputsOfDifferentTypes) {
  dice roll{7};
  // The last has more pieces than there are lanes, and a short one at the end.
  for (const hd::index_t n : {0, 1, 1000, 7'000'003}) {
    std::vector<int> a(n);
    std::vector<unsigned char> b(n);
    std::vector<double> expected_x(n);
    std::vector<short> expected_y(n);
    for (hd::index_t i = 0; i < n; ++i) {
      const hd::index_t drawn = roll.below(1 << 20);
      a[i] = static_cast<int>(drawn);
      b[i] = static_cast<unsigned char>(drawn % 251);
      expected_x[i] = static_cast<double>(drawn + 2 * i) / 2;
      expected_y[i] = static_cast<short>(drawn % 251 + 1);
    }
    std::vector<double> x(n, -1);
    std::vector<short> y(n, -1);
    hd::pipeline(q, std::tie(a, b), std::tie(x, y), weigh{});
    EXPECT_TRUE(identical(x, expected_x));
    EXPECT_TRUE(identical(y, expected_y));
  }
}

/// Adds what `amount` holds, and fails a check at the value -1.
template <class From, class To>
void shift(const hd::queue& q, const From& from, To&& to, const hd::scalar<int>& amount) {
  const auto by = hd::in(q, amount);
  hd::pipeline(q, from, to, HEDDLE_KERNEL((hd::index_t, int value) {
    HEDDLE_CHECK(value != -1);
    return value + *by;
  }));
}

DEVICE_TEST(Pipeline, FollowsTheQueueAndWorksInPlace) {
  hd::scalar<int> amount{q, 0};
  q.wait();
  stall(q);
  amount.set(q, 5);
  std::vector<int> data = counting(5000);
  shift(q, data, data, amount);
  EXPECT_TRUE(identical(data, counting(5000, 5)));
}

DEVICE_TEST(Pipeline, WritesNothingBesideAnUnalignedOutput) {
  const hd::scalar<int> amount{q, 3};
  // Two pieces of 3 x 2^20 elements, the second shorter than a cache line; then more pieces than lanes.
  for (const auto& [margin, n] : {std::pair{1, (3 << 20) + 2}, std::pair{7, 10'000'019}}) {
    std::vector<int> data = counting(n + 2 * margin);
    std::vector<int> expected = data;
    for (int i = margin; i < margin + n; ++i) expected[i] = i + 3;
    const std::span inner = std::span{data}.subspan(margin, n);
    shift(q, inner, inner, amount);
    EXPECT_TRUE(identical(data, expected));
  }
}

DEVICE_TEST(Pipeline, ReportsAFailedCheckOnce) {
  const hd::scalar<int> amount{q, 1};
  std::vector<int> data = repeated(7'000'000, -1);
  EXPECT_ERROR(check_failed, shift(q, data, data, amount));
  data = counting(10);
  shift(q, data, data, amount);
  EXPECT_TRUE(identical(data, counting(10, 1)));
}

DEVICE_TEST(Pipeline, RefusesArraysThatDoNotFit) {
  const hd::scalar<int> amount{q, 1};
  std::vector<int> data = counting(10);
  std::vector<int> shorter(9);
  EXPECT_ERROR(shape_mismatch, shift(q, data, shorter, amount));
  const std::span all{data};
  EXPECT_ERROR(invalid_argument, shift(q, all.first(9), all.last(9), amount));
  hd::mirror lent{q, data, hd::access::in};
  EXPECT_ERROR(invalid_argument, shift(q, counting(10), lent, amount));
  EXPECT_TRUE(identical(data, counting(10)));
  static_assert(!hd::detail::outlives_call<std::tuple<std::vector<int>, std::span<int>>>);
}

}  // namespace
