// Boxes, loops, kernels and their checks.
#include <limits>

#include "fixtures.hpp"

namespace {

static_assert(std::is_same_v<hd::index_t, std::int64_t>);
static_assert(std::is_same_v<decltype(hd::box{1, std::size_t{2}, short{3}}), hd::box<3>>);
static_assert(!std::is_constructible_v<hd::box<2>, int> &&
              !std::is_constructible_v<hd::box<2>, int, int, int>);
static_assert(!std::is_constructible_v<hd::box<1>, double>);

template <class Range, class Kernel>
concept loops = requires(const hd::queue& q, Range range, Kernel kernel) { hd::for_each(q, range, kernel); };
static_assert(loops<unsigned char, add_amount> && loops<hd::box<1>, add_amount>);
static_assert(!loops<hd::box<2>, add_amount> && !loops<double, add_amount> && !loops<int, spin>);

constexpr hd::index_t two_to(int power) { return hd::index_t{1} << power; }

TEST(Box, IsHalfOpen) {
  const auto halo = hd::box{2, 3}.grow(1);
  EXPECT_EQ(halo, hd::box<2>::between({-1, -1}, {3, 4}));
  EXPECT_EQ(halo.size(), 20);
  EXPECT_TRUE(halo.contains({-1, 3}));
  EXPECT_FALSE(halo.contains({3, 0}));
  EXPECT_EQ(printed(halo), "[-1, 3) x [-1, 4)");
  EXPECT_EQ(halo.grow(-1), (hd::box{2, 3}));
  EXPECT_EQ(halo.grow(-5).size(), 0);
  EXPECT_EQ(hd::box<2>::between({4, 4}, {1, 1}).size(), 0);
  EXPECT_EQ(hd::intersection(halo, hd::box{9, 2}), (hd::box{3, 2}));
}

/// Adds one more than its position to each index's cell, so that a missed, repeated or wrong index shows.
/// A GPU's shapes depend on whether a kernel has an input, and on its size.
template <int Rank, int Padding = 1>
struct stamp {
  hd::view<int, Rank> cells;
  hd::view<const int> one{};
  char padding[Padding]{};

  template <class... Index>
  HEDDLE_FUNCTION void operator()(Index... each) const {
    const hd::indices<Rank> index{each...};
    if (!HEDDLE_CHECK(cells.bounds().contains(index))) return;
    hd::index_t position = 0;
    for (int d = 0; d < Rank; ++d) position = position * cells.extent(d) + index[d] - cells.bounds().lower(d);
    cells(each...) += static_cast<int>(position) + *one;
  }
};

template <int Padding = 1, int Rank>
void expect_each_index_once(const hd::queue& q, const hd::box<Rank>& range, int block_size = 0) {
  hd::array<int, Rank> cells{q, range};
  hd::fill(q, cells, 0);
  const hd::array<int> one = array_of(q, repeated(1, 1));
  hd::for_each(q, range, stamp<Rank, Padding>{hd::inout(q, cells), hd::in(q, one)},
               {.block_size = block_size});
  EXPECT_TRUE(identical(hd::to_vector(q, cells), counting(range.size(), 1)))
      << range << " in blocks of " << block_size;
}

template <int Rank>
void check_random_boxes(const hd::queue& q, hd::index_t longest) {
  dice roll{Rank};
  for (int round = 0; round < 20; ++round) {
    hd::indices<Rank> lower;
    hd::indices<Rank> upper;
    for (int d = 0; d < Rank; ++d) {
      lower[d] = (roll.below(21) - 10) * (round % 5 == 0 ? two_to(33) : 1);
      upper[d] = lower[d] + 1 + roll.below(longest);
    }
    const int block_size = std::array{0, 0, 1, 7, 96, 256}[roll.below(6)];
    expect_each_index_once(q, hd::box<Rank>::between(lower, upper), block_size);
  }
}

DEVICE_TEST(Loop, VisitsEachIndexOfRandomBoxesOnce) {
  check_random_boxes<1>(q, 3000);
  check_random_boxes<2>(q, 90);
  check_random_boxes<3>(q, 20);
  check_random_boxes<4>(q, 9);
}

DEVICE_TEST(Loop, BatchesHaveRaggedEnds) {
  for (const hd::index_t extra : {-1, 0, 1, 1023}) {
    expect_each_index_once(q, hd::box<1>::between(-777, two_to(19) - 777 + extra));
  }
  for (const int block_size : {7, 100, q.device().info().max_block_size}) {
    expect_each_index_once(q, hd::box{two_to(19) + 5}, block_size);
    expect_each_index_once(q, hd::box<2>::between({-3, -1}, {1759, 299}), block_size);
  }
  expect_each_index_once(q, hd::box<2>::between({-3, -1}, {105001, 4}));
  expect_each_index_once(q, hd::box<4>::between({-1, -2, -3, -4}, {6, 35, 58, 31}));
}

DEVICE_TEST(Loop, TilesHaveRaggedEdges) {
  expect_each_index_once(q, hd::box{1024, 1024});
  expect_each_index_once<400>(q, hd::box<2>::between({-7, -30}, {1022, 1001}));
  expect_each_index_once(q, hd::box<2>::between({-7, -30}, {2047, 483}));
  expect_each_index_once(q, hd::box<3>::between({-2, -5, -1}, {35, 236, 120}));
  expect_each_index_once(q, hd::box<4>::between({-1, -2, -3, -4}, {32, 21, 24, 49}));
}

DEVICE_TEST(Loop, TilesMayStartBeforeTheBox) {
  expect_each_index_once(q, hd::box<2>::between({-7, -1}, {3430, 305}));
  expect_each_index_once(q, hd::box<3>::between({-2, -5, -13}, {35, 236, 108}));
  expect_each_index_once(q, hd::box<4>::between({-1, -2, -3, -13}, {32, 21, 24, 40}));
}

// A GPU gives a kernel with this many loads other tiles than `stamp`'s.
DEVICE_TEST(Loop, StencilReadsItsNeighbours) {
  const auto inside = hd::box<3>::between({-2, -5, -1}, {35, 236, 120});
  hd::array<int, 3> numbers{q, inside.grow(1)};
  hd::copy(q, counting(numbers.size(), 0), numbers);
  hd::array<int, 3> result = numbers.clone(q);
  const auto u = hd::in(q, numbers);
  const auto v = hd::out(q, result);
  hd::for_each(q, inside, HEDDLE_KERNEL((hd::index_t i, hd::index_t j, hd::index_t k) {
                 v(i, j, k) = u(i, j, k) + (u(i + 1, j, k) - u(i - 1, j, k)) + (u(i, j + 1, k) - u(i, j - 1, k)) +
                              (u(i, j, k + 1) - u(i, j, k - 1));
               }));
  std::vector<int> expected = counting(numbers.size(), 0);
  for (hd::index_t i = 1; i <= 37; ++i) {
    for (hd::index_t j = 1; j <= 241; ++j) {
      for (hd::index_t k = 1; k <= 121; ++k) expected[(i * 243 + j) * 123 + k] += 2 * (243 * 123 + 123 + 1);
    }
  }
  EXPECT_TRUE(identical(hd::to_vector(q, result), expected));
}

DEVICE_TEST(Loop, AnyAxisMayBeTheLongOne) {
  expect_each_index_once(q, hd::box{2, 131072});
  expect_each_index_once(q, hd::box{131072, 2});
  expect_each_index_once(q, hd::box{1, 1, 70000});
  expect_each_index_once(q, hd::box{1, 70000, 1});
  expect_each_index_once(q, hd::box{70000, 1, 1});
}

DEVICE_TEST(Loop, IndicesAreExactPast32Bits) {
  for (const hd::index_t middle : {two_to(31), two_to(32), -two_to(31), two_to(62)}) {
    hd::array<hd::index_t> seen{q, hd::box<1>::between(middle - 2, middle + 2)};
    const auto seens = hd::out(q, seen);
    hd::for_each(q, seen.bounds(), HEDDLE_KERNEL((hd::index_t i) { seens[i] = i; }));
    EXPECT_TRUE(identical(hd::to_vector(q, seen), {middle - 2, middle - 1, middle, middle + 1}));
  }
}

DEVICE_TEST(Huge, LoopReachesItsLastIndex) {
  // A GPU needs a second grid past 2^33 indices. Other devices would take too long to get there.
  const int blocks = is_gpu(q) ? 5 : 2;
  hd::array<int> hits = array_of(q, repeated(blocks, 0));
  const auto counts = hd::inout(q, hits);
  hd::for_each(q, (blocks - 1) * two_to(31) + 5, HEDDLE_KERNEL((hd::index_t i) {
                 if ((i & 0x7fffffff) == 4) counts[i >> 31] += 1;
               }));
  EXPECT_TRUE(identical(hd::to_vector(q, hits), repeated(blocks, 1)));
}

DEVICE_TEST(Loop, EmptyRangeRunsNothingAndBadOneThrows) {
  const stamp<2> refuses_every_index{};
  hd::for_each(q, 0, stamp<1>{});
  hd::for_each(q, hd::box{5, 0}, refuses_every_index);
  hd::for_each(q, hd::box{0, two_to(62)}, refuses_every_index);
  EXPECT_ERROR(invalid_argument, hd::for_each(q, -1, stamp<1>{}));
  EXPECT_ERROR(invalid_argument, hd::for_each(q, std::numeric_limits<std::size_t>::max(), stamp<1>{}));
  EXPECT_ERROR(invalid_argument, hd::for_each(q, hd::box{-2, -3}, refuses_every_index));
  EXPECT_ERROR(invalid_argument, hd::for_each(q, hd::box{two_to(32), two_to(32)}, refuses_every_index));
  for (const int block_size : {-1, q.device().info().max_block_size + 1}) {
    const hd::error thrown =
        error_from([&] { hd::for_each(q, 1, stamp<1>{}, {.name = "smooth", .block_size = block_size}); });
    EXPECT_EQ(thrown.code(), hd::errc::invalid_argument);
    EXPECT_EQ(thrown.kernel(), "smooth");
  }
  EXPECT_NO_THROW(q.wait());
}

struct alignas(16) pair {
  double first;
  double second;
};

HEDDLE_FUNCTION double twice(double x) { return 2 * x; }

DEVICE_TEST(Kernel, CapturesValuesWhenItIsLaunched) {
  hd::array<double> result{q, 4};
  hd::fill(q, result, 0.0);
  const auto results = hd::inout(q, result);
  char small = 3;
  pair aligned{0.5, 0.25};
  stall(q);
  hd::single(q, HEDDLE_KERNEL(() {
               const double each[] = {twice(small), aligned.first, aligned.second,
                                      std::min(1.0, aligned.first)};
               HEDDLE_UNROLL
               for (int k = 0; k < 4; ++k) results[k] += each[k];
             }));
  small = 0;
  aligned = {};
  EXPECT_TRUE(identical(hd::to_vector(q, result), {6.0, 0.5, 0.25, 0.5}));
}

struct mark_below {
  static constexpr int line = __LINE__ + 5;
  hd::view<int> marks;
  hd::index_t limit;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const {
    marks[i] = HEDDLE_CHECK(i < limit) ? 1 : 2;  // The kernel goes on.
  }
};

DEVICE_TEST(Check, IsThrownOnceAtTheNextWait) {
  hd::array<int> marks{q, 100000};
  for (const hd::index_t limit : {99999, 0}) {
    hd::for_each(q, marks.size(), mark_below{hd::out(q, marks), limit}, {.name = "first"});
    hd::for_each(q, 1, stamp<1>{}, {.name = "second"});
    const hd::error thrown = error_from([&] { q.wait(); });
    EXPECT_EQ(thrown.code(), hd::errc::check_failed);
    EXPECT_EQ(thrown.kernel(), "first");
    EXPECT_EQ(thrown.where().line(), mark_below::line);
    EXPECT_TRUE(mentions(thrown, "i < limit"));
    EXPECT_TRUE(mentions(thrown, "loop_test.cpp"));
    std::vector<int> expected = repeated(limit, 1);
    expected.resize(marks.size(), 2);
    EXPECT_TRUE(identical(hd::to_vector(q, marks), expected));
  }
}

DEVICE_TEST(Check, ArrivesThroughEveryKindOfWaitOnItsOwnQueue) {
  const hd::queue other{q.device()};
  const hd::array<int> x = array_of(q, counting(100, 1));
  const auto fail = [&] { hd::for_each(q, 1, stamp<1>{}); };
  fail();
  EXPECT_NO_THROW(other.wait());
  EXPECT_ERROR(check_failed, q.record().wait());
  fail();
  EXPECT_ERROR(check_failed, q.device().wait());
  fail();
  EXPECT_ERROR(check_failed, hd::to_vector(q, x));
  fail();
  const hd::future<hd::index_t> sum = total(q, x);
  EXPECT_ERROR(check_failed, sum.get());
  EXPECT_EQ(sum.get(), 5050);
}

DEVICE_TEST(Check, DoesNotCostAMirrorItsResults) {
  std::vector<int> host(3);
  {
    hd::mirror lent{q, host, hd::access::out};
    hd::for_each(q, 3, mark_below{hd::out(q, lent), 2});
  }
  EXPECT_TRUE(identical(host, {1, 1, 2}));
  EXPECT_ERROR(check_failed, q.wait());
}

TEST(Check, ThrowsAtOnceOutsideAKernel) {
  const int size = 3;
  EXPECT_TRUE(HEDDLE_CHECK(size == 3));
  EXPECT_ERROR(check_failed, HEDDLE_CHECK(size < 3));
}

}  // namespace
