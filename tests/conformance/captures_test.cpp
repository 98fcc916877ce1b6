// What a kernel may hold and read besides views and plain numbers.
#include <array>
#include <tuple>

#include "fixtures.hpp"

// Its names stay apart from those of the files that it is compiled with.
// NOLINTBEGIN(misc-use-internal-linkage)
namespace captures {

/// Like a fixed-size Eigen vector, it has copy operations of its own that only copy.
struct point {
  HEDDLE_FUNCTION point(double first = 0, double second = 0) : x{first}, y{second} {}
  // NOLINTBEGIN(modernize-use-equals-default, cert-oop54-cpp, bugprone-unhandled-self-assignment)
  HEDDLE_FUNCTION point(const point& other) : x{other.x}, y{other.y} {}
  HEDDLE_FUNCTION point& operator=(const point& other) {
    x = other.x;
    y = other.y;
    return *this;
  }
  // NOLINTEND(modernize-use-equals-default, cert-oop54-cpp, bugprone-unhandled-self-assignment)

  double x;
  double y;
};

struct anchored {
  anchored() = default;
  HEDDLE_FUNCTION anchored(const anchored& other) : value{other.value} {}

  int value = 7;
  const int* self = &value;
};

HEDDLE_CONSTANT double weights[]{0.25, 0.5, 2};
HEDDLE_CONSTANT std::array<hd::vec<int, 2>, 3> steps{{{1, 0}, {0, 1}, {-1, 3}}};

}  // namespace captures

template <>
inline constexpr bool hd::enable_bytewise_copy<captures::point> = true;

namespace captures {

DEVICE_TEST(Captures, ValuesThatOwnNothingAndTables) {
  const point shift{1, 100};
  const std::tuple scale{2, 0.5};
  hd::array<point> points{q, 3};
  hd::fill(q, points, point{10, 20});
  const auto ps = hd::inout(q, points);
  hd::for_each(q, 3, HEDDLE_KERNEL((int i) {
                 ps[i] = {ps[i].x * std::get<0>(scale) + shift.x * weights[i],
                          ps[i].y + shift.y * steps[i][1]};
               }));
  std::vector<double> found;
  for (const point& each : hd::to_vector(q, points)) found.insert(found.end(), {each.x, each.y});
  EXPECT_TRUE(identical(found, {20.25, 20, 20.5, 120, 22, 320}));
  EXPECT_EQ(weights[2] * steps[2][1], 6);
}

struct read_anchored {
  anchored held;

  HEDDLE_FUNCTION void operator()() const { HEDDLE_CHECK(*held.self == 7); }
};

DEVICE_TEST(Captures, AValueThatPointsIntoItselfIsRefused) {
  const hd::error thrown = error_from([&] { hd::single(q, read_anchored{}); });
  EXPECT_EQ(thrown.code(), hd::errc::invalid_argument);
  EXPECT_TRUE(mentions(thrown, "points into itself"));
}

}  // namespace captures
// NOLINTEND(misc-use-internal-linkage)
