#include "trap.hpp"

#include <heddle/math.hpp>
#include <numbers>

namespace math = heddle::math;

HEDDLE_FUNCTION double potential(double x) { return x * x / 2; }

HEDDLE_FUNCTION amplitude swinging_packet(double x, double t) {
  const double centre = 2 * math::cos(t);
  const double momentum = -2 * math::sin(t);
  const double height =
      math::exp(-(x - centre) * (x - centre) / 2) * math::sqrt(double{std::numbers::inv_sqrtpi});
  return math::polar(height, momentum * (x - centre / 2) - t / 2);
}
