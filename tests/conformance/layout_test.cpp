// Column-major arrays and loops, and ranks above four.
#include <heddle/scatter.hpp>
#include <type_traits>

#include "fixtures.hpp"

// Its names stay apart from those of the files that it is compiled with.
// NOLINTBEGIN(misc-use-internal-linkage)
namespace layouts {

using hd::index_t;

template <class T, int Rank>
using by_columns = hd::array<T, Rank, hd::column_major>;
using matrix_view = hd::view<int, 2, hd::column_major>;

static_assert(std::is_convertible_v<matrix_view, hd::strided_view<int, 2>>);
static_assert(!std::is_convertible_v<matrix_view, hd::view<int, 2>>);
static_assert(std::is_same_v<decltype(matrix_view{}.slice<1>(0)), hd::view<int>>);
static_assert(std::is_same_v<decltype(matrix_view{}.slice<0>(0)), hd::strided_view<int>>);
static_assert(std::is_same_v<decltype(matrix_view{}.transposed()), hd::view<int, 2>>);
static_assert(std::is_same_v<decltype(matrix_view{}.bounds().grow(1)), hd::column_major_box<2>>);

/// Element (i, j) is 10 i + j, for rows 1 to 3 and columns 1 to 2, as Fortran would number them.
by_columns<int, 2> numbered(const hd::queue& q) {
  by_columns<int, 2> made{q, hd::box<2>::between({1, 1}, {4, 3})};
  const auto cells = hd::out(q, made);
  hd::for_each(q, made.bounds(), HEDDLE_KERNEL((int i, short j) { cells(i, j) = 10 * i + j; }));
  return made;
}

DEVICE_TEST(Layout, ColumnsLieSideBySide) {
  auto a = numbered(q);
  const std::vector in_memory{11, 21, 31, 12, 22, 32};
  EXPECT_TRUE(identical(hd::to_vector(q, hd::in(q, a.data(), 6)), in_memory));
  EXPECT_TRUE(identical(hd::to_vector(q, a), in_memory));
  const matrix_view all = hd::inout(q, a);
  EXPECT_TRUE(identical(hd::to_vector(q, all.flat()), in_memory));
  EXPECT_TRUE(identical(hd::to_vector(q, all.slice<0>(2)), {21, 22}));
  EXPECT_TRUE(identical(hd::to_vector(q, all.slice<1>(2)), {12, 22, 32}));
  EXPECT_TRUE(identical(hd::to_vector(q, all.transposed().slice<0>(1)), {11, 21, 31}));

  // Two rows of a matrix whose leading dimension is 3.
  const auto top = hd::in(q, a.data(), hd::column_major_box{3, 2}).sub(hd::box{2, 2});
  EXPECT_FALSE(top.contiguous());
  EXPECT_TRUE(identical(hd::to_vector(q, top), {11, 21, 12, 22}));

  a.resize(q, hd::box<2>::between({2, 1}, {4, 3}));
  EXPECT_TRUE(identical(hd::to_vector(q, a), {21, 31, 22, 32}));
  hd::arena owner{q};
  EXPECT_EQ(owner.make<int>(hd::column_major_box{5, 7}).stride(1), 5);
}

DEVICE_TEST(Layout, CopiesGoByIndexBetweenLayouts) {
  dice random{7};
  // The last is large enough to be staged.
  for (const hd::box<3>& range :
       {hd::box{2, 3, 4}, hd::box{1, 5, 1}, hd::box{17, 1, 33}, hd::box{90, 70, 101}}) {
    std::vector<int> flat(range.size());
    for (int& each : flat) each = static_cast<int>(random.below(1000));
    std::vector<int> in_rows;
    for (index_t i = 0; i < range.extent(0); ++i) {
      for (index_t j = 0; j < range.extent(1); ++j) {
        for (index_t k = 0; k < range.extent(2); ++k)
          in_rows.push_back(flat[i + range.extent(0) * (j + range.extent(1) * k)]);
      }
    }
    for (const hd::memory kind : {hd::memory::device, hd::memory::host}) {
      by_columns<int, 3> columns{q, range, {.kind = kind}};
      hd::array<int, 3> rows{q, range};
      hd::copy(q, flat, columns);
      hd::copy(q, columns, rows);
      EXPECT_TRUE(identical(hd::to_vector(q, rows), in_rows)) << range;
      hd::fill(q, columns, -1);
      hd::copy(q, rows, columns);
      EXPECT_TRUE(identical(hd::to_vector(q, columns.clone(q)), flat)) << range;
    }
  }
}

DEVICE_TEST(Layout, ASquareIsTransposedInPlace) {
  hd::array<int, 2> a{q, {3, 3}};
  hd::copy(q, counting(9), a);
  hd::copy(q, hd::in(q, a).transposed(), a);
  EXPECT_TRUE(identical(hd::to_vector(q, a), {0, 3, 6, 1, 4, 7, 2, 5, 8}));
}

DEVICE_TEST(Layout, ReductionsAndSweepsTakeTheirOwnAxes) {
  auto a = numbered(q);
  const auto as = hd::inout(q, a);
  const auto nearness = HEDDLE_KERNEL((index_t i, index_t j) { return (as(i, j) - 12) * (as(i, j) - 12); });
  EXPECT_EQ(hd::reduce(q, a.bounds(), hd::op::argmin<int>{}, nearness).get().index, 3);

  hd::sweep<1>(q, hd::intersection(a.bounds(), hd::box<2>::between({0, 2}, {9, 9})),
               HEDDLE_KERNEL((int i, int j) { as(i, j) += as(i, j - 1); }));
  EXPECT_TRUE(identical(hd::to_vector(q, a), {11, 21, 31, 23, 43, 63}));

  const hd::column_major_box range{2, 4, 3};
  const auto digits = HEDDLE_KERNEL((int i, int j, int k) { return 100 * i + 10 * j + k; });
  by_columns<int, 2> in_columns{q, {2, 3}};
  hd::array<int, 2> in_rows{q, {2, 3}};
  hd::reduce_along<1>(q, range, hd::op::max<int>{}, in_columns, digits);
  hd::reduce_along<1>(q, range, hd::op::max<int>{}, in_rows, digits);
  EXPECT_TRUE(identical(hd::to_vector(q, in_columns), {30, 130, 31, 131, 32, 132}));
  EXPECT_TRUE(identical(hd::to_vector(q, in_rows), {30, 31, 32, 130, 131, 132}));
}

DEVICE_TEST(Layout, ScatterSumsFindTheirCells) {
  auto a = numbered(q);
  hd::scatter_sum(q, hd::column_major_box{3, 5}, a,
                  HEDDLE_KERNEL((int i, int j, hd::scatter_view<int, 2> cells) { cells(i + 1, 1 + j % 2) += 100 * i; }));
  EXPECT_TRUE(identical(hd::to_vector(q, a), {11, 321, 631, 12, 222, 432}));
}

DEVICE_TEST(Layout, SixDimensions) {
  const auto range = hd::box<6>::between({-1, 0, 0, 1, 0, 0}, {2, 3, 2, 4, 3, 4});
  hd::array<int, 6> a{q, range};
  const auto as = hd::out(q, a);
  hd::for_each(q, range, HEDDLE_KERNEL((int i, int j, int k, int l, int m, int n) {
    as(i, j, k, l, m, n) = (((((i + 1) * 3 + j) * 2 + k) * 3 + l - 1) * 3 + m) * 4 + n;
  }));
  EXPECT_TRUE(identical(hd::to_vector(q, a), counting(range.size())));

  // No two of its dimensions can be merged.
  const auto corner =
      hd::in(q, a).sub(hd::box<6>::between({0, 1, 0, 2, 1, 2}, {2, 3, 2, 4, 3, 4})).transposed();
  std::vector<int> expected;
  for (int bits = 0; bits < 64; ++bits) {
    int position = 216 + 72 + 12 + 4 + 2;
    for (int d = 0; const int stride : {1, 4, 12, 36, 72, 216}) position += (bits >> d++ & 1) * stride;
    expected.push_back(position);
  }
  by_columns<int, 6> packed{q, corner.bounds()};
  hd::copy(q, corner, packed);
  EXPECT_TRUE(identical(hd::to_vector(q, packed), expected));

  const auto plane = hd::in(q, a).slice<0>(-1);
  const auto element = HEDDLE_KERNEL((int j, int k, int l, int m, int n) { return plane(j, k, l, m, n); });
  EXPECT_EQ(hd::reduce(q, plane.bounds(), hd::op::sum<int>{}, element).get(), 215 * 216 / 2);
}

}  // namespace layouts
// NOLINTEND(misc-use-internal-linkage)
