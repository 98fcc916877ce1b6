// Reductions, their operations and their futures.
#include <cmath>
#include <limits>

#include "fixtures.hpp"

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

static_assert(!std::is_copy_constructible_v<hd::future<int>> &&
              std::is_move_constructible_v<hd::future<int>>);
static_assert(hd::operation<hd::op::sum<int>> && !hd::operation<std::plus<int>> && !hd::operation<int>);

template <class T>
struct element {
  hd::view<const T> values;

  HEDDLE_FUNCTION T operator()(hd::index_t i) const { return values[i]; }
};

template <class T>
struct constant {
  T value;

  template <class... Index>
  HEDDLE_FUNCTION T operator()(Index... /*index*/) const {
    return value;
  }
};

template <class Op, class T>
typename Op::value_type reduced(const hd::queue& q, const Op& op, const std::vector<T>& values) {
  const hd::array<T> x = array_of(q, values);
  return hd::reduce(q, x.size(), op, element<T>{hd::in(q, x)}).get();
}

struct extremes {
  float min;
  float max;
  hd::indexed<float> argmin;
  hd::indexed<float> argmax;
};

extremes extremes_of(const hd::queue& q, const std::vector<float>& values) {
  const hd::ops all{hd::op::min<float>{}, hd::op::max<float>{}, hd::op::argmin<float>{},
                    hd::op::argmax<float>{}};
  const auto [min, max, argmin, argmax] = reduced(q, all, values);
  return {min, max, argmin, argmax};
}

DEVICE_TEST(Reduce, IdentitiesNeverWin) {
  EXPECT_EQ(extremes_of(q, {infinity, infinity}).min, infinity);
  EXPECT_EQ(extremes_of(q, {infinity, infinity}).argmin.index, 0);
  EXPECT_EQ(extremes_of(q, {-infinity}).max, -infinity);
  EXPECT_EQ(extremes_of(q, {-infinity}).argmax.index, 0);
  EXPECT_EQ(extremes_of(q, {-3, -2}).max, -2);
  EXPECT_EQ(extremes_of(q, {}).min, infinity);
  EXPECT_EQ(extremes_of(q, {}).argmax.index, hd::no_index);

  const hd::ops all{hd::op::bit_and<int>{}, hd::op::bit_or<int>{}, hd::op::bit_xor<int>{},
                    hd::op::product<int>{}, hd::op::min<int>{},    hd::op::max<int>{}};
  const auto results = [&](const std::vector<int>& values) {
    const auto [a, b, c, d, e, f] = reduced(q, all, values);
    return std::vector{a, b, c, d, e, f};
  };
  using limits = std::numeric_limits<int>;
  EXPECT_TRUE(identical(results({7, 5}), {5, 7, 2, 35, 5, 7}));
  EXPECT_TRUE(identical(results({-3, -2}), {-4, -1, 3, 6, -3, -2}));
  EXPECT_TRUE(identical(results({}), {-1, 0, 0, 1, limits::max(), limits::min()}));
}

DEVICE_TEST(Reduce, NanWinsAndThenTheLowestIndex) {
  for (const hd::index_t at : {0, 50000, 99999}) {
    std::vector<float> ones(100000, 1);
    ones[at] = not_a_number;
    const extremes found = extremes_of(q, ones);
    EXPECT_TRUE(std::isnan(found.min) && std::isnan(found.max) && std::isnan(found.argmin.value)) << at;
    EXPECT_EQ(found.argmin.index, at);
    EXPECT_EQ(found.argmax.index, at);
  }
  EXPECT_EQ(extremes_of(q, {1, not_a_number, 3, not_a_number}).argmax.index, 1);
}

DEVICE_TEST(Reduce, ExtremesMatchTheStandardLibrarys) {
  dice roll{7};
  for (int round = 0; round < 20; ++round) {
    std::vector<float> values(1 + roll.below(hd::index_t{1} << roll.below(18)));
    for (float& value : values) value = static_cast<float>(roll.below(300) - 150);  // With many ties.
    const auto least = std::ranges::min_element(values);
    const auto greatest = std::ranges::max_element(values);
    const extremes found = extremes_of(q, values);
    EXPECT_EQ(found.min, *least);
    EXPECT_EQ(found.max, *greatest);
    EXPECT_EQ(found.argmin, (hd::indexed{*least, least - values.begin()}));
    EXPECT_EQ(found.argmax, (hd::indexed{*greatest, greatest - values.begin()}));
  }
}

DEVICE_TEST(Reduce, ArgminReportsAnIndexOrAPosition) {
  const hd::op::argmin<int> argmin;
  EXPECT_EQ(hd::reduce(q, hd::box<1>::between(-700, 700), argmin, constant<int>{1}).get().index, -700);
  const auto nearest = HEDDLE_KERNEL((hd::index_t i, hd::index_t j) {
    const auto distance = static_cast<int>(i * i + j * j);
    return hd::values{distance, hd::indexed{distance, 100 * i + j}};
  });
  const auto [own, chosen] =
      hd::reduce(q, hd::box<2>::between({-2, -3}, {3, 4}), hd::ops{argmin, hd::op::argmax<int>{}}, nearest)
          .get();
  EXPECT_EQ(own, (hd::indexed{0, 2 * 7 + 3}));
  EXPECT_EQ(chosen, (hd::indexed{13, -203}));
}

DEVICE_TEST(Reduce, EmptyRangeOverwritesTheResult) {
  const hd::op::sum<float> sum;
  const hd::op::product<float> product;
  const constant<float> five{5};
  for (const hd::memory kind : {hd::memory::pinned, hd::memory::device}) {
    hd::scalar<float> a{q, 99, {.kind = kind}};
    hd::scalar<float> b{q, 99, {.kind = kind}};
    hd::reduce_into(q, 0, sum, a, five);
    hd::reduce_into(q, hd::box{5, 0}, product, b, five);
    q.wait();
    EXPECT_EQ(a.get(q), 0);
    EXPECT_EQ(b.get(q), 1);
  }
  EXPECT_EQ(hd::reduce(q, 0, sum, five).get(), 0);
  EXPECT_EQ(hd::reduce(q, hd::box{5, 0}, product, five).get(), 1);
  EXPECT_ERROR(invalid_argument, std::ignore = hd::reduce(q, -1, sum, five));
  hd::scalar<float> none;
  EXPECT_ERROR(invalid_argument, hd::reduce_into(q, 1, sum, none, five));
}

DEVICE_TEST(Reduce, FloatSumDoesNotStall) {
  EXPECT_EQ(hd::reduce(q, 1 << 25, hd::op::sum<float>{}, constant<float>{1}).get(), 33554432.0F);
}

DEVICE_TEST(Huge, SumCountsEveryIndex) {
  const hd::index_t size = (hd::index_t{1} << 32) + 5;
  EXPECT_EQ(hd::reduce(q, size, hd::op::sum<hd::index_t>{}, constant<int>{1}).get(), 4294967301);
}

DEVICE_TEST(Reduce, CallsItsKernelOnceForEachIndex) {
  hd::scalar<int> count{q};
  for (const int size : {0, 1, 255, 257, 70001, 1100003}) {
    hd::array<int> x = array_of(q, counting(size));
    const auto xs = hd::inout(q, x);
    hd::reduce_into(q, size, hd::op::sum<int>{}, count,
                    HEDDLE_KERNEL((hd::index_t i) { return ++xs[i] - i == 1; }),
                    {.block_size = 64});
    EXPECT_EQ(count.get(q), size);
    EXPECT_TRUE(identical(hd::to_vector(q, x), counting(size, 1)));
  }
}

/// Three bytes, and no default constructor.
struct residues {
  HEDDLE_FUNCTION residues(int a, int b, int c) {
    each[0] = static_cast<unsigned char>(a);
    each[1] = static_cast<unsigned char>(b);
    each[2] = static_cast<unsigned char>(c);
  }
  unsigned char each[3]{};
};

struct sum_modulo {
  using value_type = residues;
  int modulus;

  static residues identity() { return {0, 0, 0}; }
  HEDDLE_FUNCTION residues operator()(const residues& a, const residues& b) const {
    return {(a.each[0] + b.each[0]) % modulus, (a.each[1] + b.each[1]) % modulus,
            (a.each[2] + b.each[2]) % modulus};
  }
  /// Heddle's own operations have a hook of this name, which a user's member must not be taken for.
  template <class T>
  HEDDLE_FUNCTION static T lift(const T& /*value*/, hd::index_t /*index*/) {
    return {0, 0, 0};
  }
};

DEVICE_TEST(Reduce, TakesAUsersOperation) {
  const residues sum = hd::reduce(q, 100000, sum_modulo{251}, constant<residues>{{1, 2, 3}}).get();
  EXPECT_EQ(sum.each[0], 100000 % 251);
  EXPECT_EQ(sum.each[1], 200000 % 251);
  EXPECT_EQ(sum.each[2], 300000 % 251);
}

DEVICE_TEST(Future, ManyCanBePendingAndAnyCanBeDropped) {
  hd::array<int> x = array_of(q, repeated(3000, 0));
  std::vector<hd::future<hd::index_t>> sums;
  stall(q);
  for (int round = 0; round < 40; ++round) {
    sums.push_back(total(q, x));
    add(q, x, 1);
    std::ignore = total(q, x);
  }
  for (int round = 39; round >= 0; --round) {
    EXPECT_EQ(sums[round].get(), 3000 * round);
    EXPECT_TRUE(sums[round].ready());
  }
  EXPECT_EQ(sums.back().get(), 3000 * 39);
}

DEVICE_TEST(Future, OutlivesItsQueueAndKnowsWhenItIsEmpty) {
  hd::future<hd::index_t> sum;
  EXPECT_FALSE(sum.valid());
  EXPECT_ERROR(invalid_argument, sum.get());
  {
    const hd::queue brief{q.device()};
    sum = total(brief, array_of(brief, counting(100, 1)));
  }
  EXPECT_TRUE(sum.valid());
  EXPECT_EQ(sum.get(), 5050);
}

}  // namespace
