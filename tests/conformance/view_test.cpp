// Views, and what can and can't be viewed.
#include <span>

#include "fixtures.hpp"

namespace {

template <class S>
concept readable = requires(const hd::queue& q) { hd::in(q, std::declval<S>()); };
template <class S>
concept writable = requires(const hd::queue& q) { hd::out(q, std::declval<S>()); } ||
                   requires(const hd::queue& q) { hd::inout(q, std::declval<S>()); };
template <class View, class... Index>
concept indexable = requires(View v, Index... i) { v(i...); };
template <class View>
concept assignable = requires(View v) { v[0] = 1; };
template <class View, int Dim>
concept sliceable = requires(View v) { v.template slice<Dim>(0); };

static_assert(writable<hd::array<int>&> && writable<std::vector<int>&> && writable<std::span<int>>);
static_assert(!readable<hd::array<int>> && !readable<std::vector<int>> && !readable<hd::scalar<int>>);
static_assert(!readable<const hd::array<int>> && !writable<hd::array<int>> && !readable<int*>);
static_assert(readable<const hd::array<int>&> && !writable<const hd::array<int>&>);
static_assert(!writable<std::span<const int>> && !writable<hd::view<const int>>);
static_assert(assignable<const hd::view<int>> && !assignable<hd::view<const int>> &&
              !assignable<hd::view<int, 2>>);
static_assert(indexable<hd::view<int, 2>, std::size_t, short> && !indexable<hd::view<int, 2>, int>);
static_assert(!indexable<hd::view<int>, int, int> && !indexable<hd::view<int>, double>);
static_assert(sliceable<hd::view<int, 2>, 1> && !sliceable<hd::view<int, 2>, 2> &&
              !sliceable<hd::view<int>, 0>);
static_assert(std::is_convertible_v<hd::view<int>, hd::strided_view<int>>);
static_assert(!std::is_convertible_v<hd::strided_view<int>, hd::view<int>>);
static_assert(!std::is_convertible_v<hd::view<int>, hd::view<const int>>);
static_assert(std::is_trivially_copyable_v<hd::view<int, 4>>);

struct gather {
  hd::strided_view<const int> from;
  hd::view<int> to;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const { to[i] = from[i]; }
};

/// The elements as a kernel sees them.
std::vector<int> seen(const hd::queue& q, const hd::strided_view<const int>& from) {
  hd::array<int> to{q, from.bounds()};
  hd::for_each(q, from.bounds(), gather{from, hd::out(q, to)});
  return hd::to_vector(q, to);
}

/// 0 to 11, at [-1, 2) x [10, 14).
hd::array<int, 2> table(const hd::queue& q) {
  hd::array<int, 2> result{q, hd::box<2>::between({-1, 10}, {2, 14})};
  hd::copy(q, counting(12), result);
  return result;
}

DEVICE_TEST(View, StaleBytesInAKernelHideNoOverlap) {
  hd::array<int> x{q, 8};
  // The last word is what padding holds, if a read-only view of two dimensions lay there before.
  const struct {
    hd::view<const int> from;
    hd::view<int> to;
    std::uint64_t others[2];
    std::uint64_t stale;
  } kernel{hd::in(q, x), hd::out(q, x), {}, hd::detail::view_mark::of<const int, 2>};
  EXPECT_TRUE(hd::detail::may_write_what_it_reads(&kernel, sizeof kernel));
}

DEVICE_TEST(View, PartsKeepTheirCoordinates) {
  const hd::array<int, 2> x = table(q);
  const auto xs = hd::in(q, x);
  EXPECT_TRUE(identical(seen(q, xs.slice<0>(0)), {4, 5, 6, 7}));
  EXPECT_TRUE(identical(seen(q, xs.slice<1>(13)), {3, 7, 11}));
  EXPECT_TRUE(identical(seen(q, xs.flat()), counting(12)));
  const auto part = xs.sub(hd::box<2>::between({0, 11}, {2, 13}));
  EXPECT_EQ(part.data(), x.data() + 5);
  EXPECT_EQ(part.slice<1>(12).bounds(), hd::box{2});
  EXPECT_TRUE(identical(seen(q, part.slice<1>(12)), {6, 10}));
  EXPECT_TRUE(identical(hd::to_vector(q, part), {5, 6, 9, 10}));
  EXPECT_TRUE(identical(seen(q, xs.sub(hd::box<2>::between({1, 11}, {2, 13})).flat()), {9, 10}));
}

DEVICE_TEST(View, PartsOutsideItThrow) {
  const hd::array<int, 2> x = table(q);
  const auto xs = hd::in(q, x);
  EXPECT_ERROR(out_of_bounds, xs.sub(x.bounds().grow(1)));
  EXPECT_ERROR(out_of_bounds, xs.sub(hd::box<2>::between({0, 10}, {2, 15})));
  EXPECT_ERROR(out_of_bounds, xs.slice<0>(2));
  EXPECT_ERROR(out_of_bounds, xs.slice<1>(9));
  EXPECT_ERROR(check_failed, std::ignore = xs.extent(-1));
  EXPECT_TRUE(mentions(error_from([&] { xs.slice<1>(10).flat(); }), "contiguous"));
  EXPECT_TRUE(xs.sub(x.bounds().grow(-2)).empty());
}

DEVICE_TEST(View, PartsCanBeTakenInAKernel) {
  const hd::array<int, 2> x = table(q);
  hd::array<int> sum{q, hd::box<1>::between(10, 15)};
  const auto xs = hd::in(q, x);
  const auto sums = hd::out(q, sum);
  const auto last_two_rows = HEDDLE_KERNEL((hd::index_t j) {
    const auto column = xs.slice<1>(j).sub(2);
    if (!column.empty()) sums[j] = column[0] + column[1];
  });
  hd::fill(q, sum, -1);
  hd::for_each(q, hd::box<1>::between(10, 14), last_two_rows);
  EXPECT_TRUE(identical(hd::to_vector(q, sum), {12, 14, 16, 18, -1}));
  hd::for_each(q, hd::box<1>::between(14, 15), last_two_rows);
  EXPECT_ERROR(out_of_bounds, q.wait());
}

DEVICE_TEST(View, FromAPointerWithAnyStrides) {
  const hd::array<int> x = array_of(q, counting(12));
  EXPECT_TRUE(identical(seen(q, hd::in(q, x.data() + 9, 3)), {9, 10, 11}));
  EXPECT_TRUE(identical(seen(q, hd::in(q, std::span{x.data() + 1, 2})), {1, 2}));
  EXPECT_TRUE(identical(seen(q, hd::in(q, x.data() + 11, 3, {-5})), {11, 6, 1}));
  EXPECT_TRUE(identical(seen(q, hd::in(q, x.data() + 2, 3, {0})), {2, 2, 2}));
  EXPECT_TRUE(identical(seen(q, hd::in(q, x.data(), hd::box{4, 3}, {1, 4}).slice<0>(1)), {1, 5, 9}));
  const int* null = nullptr;
  EXPECT_TRUE(hd::in(q, null, 0).empty());
  EXPECT_ERROR(invalid_argument, hd::in(q, null, 1));
  EXPECT_ERROR(invalid_argument, hd::in(q, x.data(), -1));
}

DEVICE_TEST(View, BindsStorageAndNotTheVariable) {
  hd::array<int> a = array_of(q, repeated(2, 1));
  hd::array<int> b = array_of(q, repeated(2, 2));
  const auto first = hd::in(q, a);
  swap(a, b);
  const hd::array<int> moved = std::move(b);
  EXPECT_TRUE(identical(seen(q, first), {1, 1}));
}

DEVICE_TEST(View, StencilReadsItsHaloAndOutKeepsTheRest) {
  const hd::box interior{803, 701};  // Large enough for a GPU's tiles.
  const hd::index_t width = 703;
  hd::array<int, 2> from{q, interior.grow(1)};
  hd::array<int, 2> to{q, interior.grow(1)};
  dice roll{5};
  std::vector<int> cells(from.size());
  for (int& cell : cells) cell = static_cast<int>(roll.below(1000));
  hd::copy(q, cells, from);
  hd::fill(q, to, -1);
  const auto a = hd::in(q, from);
  const auto b = hd::out(q, to);
  hd::for_each(q, interior, HEDDLE_KERNEL((hd::index_t i, hd::index_t j) {
                 b(i, j) = a(i - 1, j) + 2 * a(i + 1, j) + 3 * a(i, j - 1) + 4 * a(i, j + 1);
               }));
  std::vector<int> expected = repeated(to.size(), -1);
  for (hd::index_t at = width; at < to.size() - width; ++at) {
    if (at % width == 0 || at % width == width - 1) continue;
    expected[at] = cells[at - width] + 2 * cells[at + width] + 3 * cells[at - 1] + 4 * cells[at + 1];
  }
  EXPECT_TRUE(identical(hd::to_vector(q, to), expected));
}

struct particle {
  double mass;
  int charge;
};

DEVICE_TEST(View, ReadsElementsOfEveryWidth) {
  const hd::array<signed char> bytes = array_of<signed char>(q, {1, -2});
  const hd::array<short> shorts = array_of<short>(q, {3, -400});
  const hd::scalar<bool> flag{q, true};
  const hd::scalar<float> single{q, -0.5F};
  const hd::scalar<double> wide{q, 1e300};
  const hd::scalar<particle> record{q, particle{2.5, -7}};
  hd::array<double> result{q, 6};
  const auto b = hd::in(q, bytes);
  const auto s = hd::in(q, shorts);
  const auto t = hd::in(q, flag);
  const auto f = hd::in(q, single);
  const auto d = hd::in(q, wide);
  const auto p = hd::in(q, record);
  const auto results = hd::out(q, result);
  hd::single(q, HEDDLE_KERNEL(() {
               results[0] = b[1];
               results[1] = s[1];
               results[2] = *t ? 1 : 0;
               results[3] = *f;
               results[4] = *d;
               results[5] = p->mass * p->charge;
             }));
  EXPECT_TRUE(identical(hd::to_vector(q, result), {-2.0, -400.0, 1.0, -0.5, 1e300, -17.5}));
}

DEVICE_TEST(View, PartWithANegativeExtentIsRefused) {
  hd::array<int> with_halo{q, hd::box{8}.grow(2)};
  EXPECT_ERROR(check_failed, std::ignore = hd::out(q, with_halo).sub({-1}));
}

DEVICE_TEST(View, GuardedReadIsNeverMadeEarly) {
  const hd::array<int> none{q, 0};
  hd::array<int> result{q, 600000};
  const auto optional = hd::in(q, none);
  const auto results = hd::out(q, result);
  hd::for_each(q, result.size(), HEDDLE_KERNEL((hd::index_t i) {
                 int sum = 7;
                 for (hd::index_t k = 0; k < i % 5; ++k) sum += k < optional.size() ? optional[0] : 0;
                 results[i] = i < optional.size() ? optional[i] : sum;
               }));
  EXPECT_TRUE(identical(hd::to_vector(q, result), repeated(result.size(), 7)));
}

}  // namespace
