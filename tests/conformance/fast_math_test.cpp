// A file that is built with FAST_MATH.
#include <cmath>
#include <heddle/math.hpp>
#include <limits>

#include "fixtures.hpp"

namespace {

struct formula {
  hd::view<const float> x;
  hd::view<float> y;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const {
    y[i] = hd::math::exp(x[i]) * hd::math::sin(x[i]) + hd::math::rsqrt(x[i]) + std::log(x[i]);
  }
};

DEVICE_TEST(FastMath, GivesCloseResults) {
  std::vector<float> values(100);
  for (int k = 0; k < 100; ++k) values[k] = 0.1F + static_cast<float>(k) / 40;
  const auto x = array_of(q, values);
  hd::array<float> y{q, 100};
  hd::for_each(q, 100, formula{hd::in(q, x), hd::out(q, y)});
  const std::vector<float> found = hd::to_vector(q, y);
  for (int k = 0; k < 100; ++k) {
    const double at = values[k];
    // OpenCL lets its quick sine be off by 2^-11.
    EXPECT_NEAR(found[k], std::exp(at) * std::sin(at) + 1 / std::sqrt(at) + std::log(at), 1e-3 * std::exp(at))
        << at;
  }
}

DEVICE_TEST(FastMath, StillSeesNan) {
  const auto x = array_of(q, std::vector{1.0F, std::numeric_limits<float>::quiet_NaN(), 2.0F});
  const auto xs = hd::in(q, x);
  EXPECT_TRUE(std::isnan(hd::reduce(q, 3, hd::op::max<float>{}, HEDDLE_KERNEL((hd::index_t i) { return xs[i]; })).get()));
}

}  // namespace
