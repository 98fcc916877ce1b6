// Bounds checks, on every device. This file is always compiled CHECKED.
#include "fixtures.hpp"

namespace {

struct read_at {
  hd::view<const int> from;
  hd::index_t index;

  HEDDLE_FUNCTION int operator()(hd::index_t /*i*/) const { return from[index]; }
};

struct write_at {
  hd::view<int, 2> to;
  hd::index_t row;
  hd::index_t column;

  static constexpr int line = __LINE__ + 1;
  HEDDLE_FUNCTION void operator()() const { to(row, column) = 7; }
};

int read(const hd::queue& q, const hd::view<const int>& from, hd::index_t index) {
  return hd::reduce(q, 1, hd::op::sum<int>{}, read_at{from, index}, {.name = "read"}).get();
}

DEVICE_TEST(bounds, a_bad_read_gives_the_index_the_bounds_and_the_names) {
  const auto x = array_of(q, counting(10, 100), {.name = "x"});
  EXPECT_EQ(read(q, hd::in(q, x), 0), 100);
  EXPECT_EQ(read(q, hd::in(q, x), 9), 109);
  for (const hd::index_t index : {hd::index_t{-1}, hd::index_t{10}, hd::index_t{1} << 32}) {
    const hd::error thrown = error_from([&] { read(q, hd::in(q, x), index); });
    EXPECT_EQ(thrown.code(), hd::errc::out_of_bounds);
    EXPECT_EQ(thrown.array(), "x");
    EXPECT_EQ(thrown.kernel(), "read");
    EXPECT_TRUE(mentions(thrown, "index " + std::to_string(index) + " "));
    EXPECT_TRUE(mentions(thrown, "[0, 10)"));
  }
  EXPECT_EQ(read(q, hd::in(q, x), 5), 105) << "the device must survive";
}

DEVICE_TEST(bounds, a_part_of_an_array_has_its_own_bounds) {
  const auto x = array_of(q, counting(10), {.name = "x"});
  const auto middle = hd::in(q, x).sub(hd::box<1>::between({3}, {6}));
  EXPECT_EQ(read(q, middle, 5), 5);
  const hd::error thrown = error_from([&] { read(q, middle, 6); });
  EXPECT_TRUE(mentions(thrown, "\"x\" has the bounds [3, 6)"));
}

DEVICE_TEST(bounds, each_dimension_is_checked_and_a_bad_write_changes_nothing) {
  hd::array<int, 2> grid{q, hd::box{2, 3}.grow(1), {.name = "grid"}};
  hd::fill(q, grid, 0);
  hd::single(q, write_at{hd::out(q, grid), -1, -1});
  // Counted as one number, this index is within the array.
  hd::single(q, write_at{hd::out(q, grid), 0, 4});
  const hd::error thrown = error_from([&] { q.wait(); });
  EXPECT_EQ(thrown.code(), hd::errc::out_of_bounds);
  EXPECT_TRUE(mentions(thrown, "index (0, 4)"));
  EXPECT_TRUE(mentions(thrown, "[-1, 3) x [-1, 4)"));
  EXPECT_EQ(thrown.where().line(), write_at::line);

  std::vector<int> expected = repeated(4 * 5, 0);
  expected.front() = 7;
  EXPECT_TRUE(identical(hd::to_vector(q, grid), expected));
}

struct set_diagonal {
  hd::view<hd::vec<int, 3>> rows;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const { rows[i][i] = 1; }
};

DEVICE_TEST(Bounds, AVecsIndexIsChecked) {
  hd::array<hd::vec<int, 3>> triples{q, 4};
  const auto ts = hd::out(q, triples);
  const hd::error thrown = error_from([&] {
    hd::for_each(q, 4, set_diagonal{ts});
    q.wait();
  });
  EXPECT_TRUE(mentions(thrown, "a vec's index"));
}

}  // namespace
