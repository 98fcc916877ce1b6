// One loop and one reduction, to time the compiler on.
#include <heddle/heddle.hpp>

namespace hd = heddle;

float update_and_dot(const hd::queue& q, float a, const hd::array<float>& x, hd::array<float>& y) {
  const auto xs = hd::in(q, x);
  const auto ys = hd::inout(q, y);
  hd::for_each(q, x.size(), HEDDLE_KERNEL((hd::index_t i) { ys[i] += a * xs[i]; }));
  return hd::reduce(q, x.size(), hd::op::sum<float>{}, HEDDLE_KERNEL((hd::index_t i) { return xs[i] * ys[i]; })).get();
}
