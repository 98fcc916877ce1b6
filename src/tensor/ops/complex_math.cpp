#include "tensor/ops/complex_math.hpp"

#include <cmath>
#include <numbers>

namespace heddle::detail::fusion::formula {
namespace {

using std::numbers::ln2;
using std::numbers::pi;

/// Past this, an exponential is taken of half the number and squared, since a sine may bring it back in
/// range.
constexpr double steep = 80;
/// Beside a number of this size, 1 is lost in rounding. Its square still fits a float32.
constexpr double far = 1e17;

/// An even power of two that takes a number away from overflow and from the subnormals.
class rescaling {
 public:
  explicit rescaling(const parts& z) : step_{z.re.either(0x1p50, 0x1p200)} {
    const value larger = maximum(abs(z.re), abs(z.im));
    is_huge_ = larger > step_;
    is_tiny_ = larger < 1 / step_;
    one_ = z.re.constant(1);
  }

  value factor() const { return where(is_huge_, 1 / step_, where(is_tiny_, step_, one_)); }
  value logarithm() const {
    return where(is_huge_, -std::log(step_), where(is_tiny_, std::log(step_), one_.constant(0)));
  }

 private:
  double step_;
  value is_huge_;
  value is_tiny_;
  value one_;
};

/// `power(x)` times the unit at this angle.
parts turned(op power, const value& x, const value& angle) {
  const value is_steep = x > steep;
  const value size = step_of(power, where(is_steep, x * 0.5, x));
  const value again = where(is_steep, size, 1);
  // A size of zero or infinity needs no angle.
  const value is_lost = isinf(x) & !isfinite(angle);
  return {where(is_lost, size, size * cos(angle) * again),
          where(equal(angle, 0), angle, where(is_lost & (x < 0), 0, size * sin(angle) * again))};
}

/// What `sinh` and `cosh` are products of.
struct hyperbolic_factors {
  explicit hyperbolic_factors(const parts& z) {
    const value is_steep = abs(z.re) > steep;
    const value x = where(is_steep, z.re * 0.5, z.re);
    const value has_no_angle = !isfinite(z.im);
    odd = sinh(x);
    even = cosh(x);
    again = where(is_steep, even * 2, 1);
    cosine = where(isinf(z.re) & has_no_angle, 1, cos(z.im));
    sine = sin(z.im);
    vanishes = equal(z.re, 0) & has_no_angle;
  }

  value odd;
  value even;
  value again;
  value cosine;
  value sine;
  value vanishes;  ///< A product with `odd` is zero, though the other factor is NaN.
};

/// Kahan's forms of `asin` and `acos`, in which nothing cancels, start from the roots of 1 - z and 1 + z.
struct arc_terms {
  explicit arc_terms(const parts& z)
      : below{sqrt(parts{1 - z.re, -z.im})}, above{sqrt(parts{1 + z.re, z.im})} {
    const value half_size = hypot(z.re * 0.5, z.im * 0.5);
    is_far = half_size > far;
    height = where(is_far, copysign(log(half_size) + 2 * ln2, z.im),
                   asinh(below.re * above.im - below.im * above.re));
  }

  parts below;
  parts above;
  value is_far;
  value height;  ///< The imaginary part of `asin`.
};

}  // namespace

parts sign(const parts& z) {
  const parts scaled = z * rescaling{z}.factor();
  const parts unit = scaled / hypot(scaled.re, scaled.im);
  const auto along = [](const value& own, const value& other, const value& share) {
    return where(isinf(own) & isfinite(other), copysign(1, own), share);
  };
  return where(is_zero(z), parts{0, 0}, parts{along(z.re, z.im, unit.re), along(z.im, z.re, unit.im)});
}

parts sqrt(const parts& z) {
  const value factor = rescaling{z}.factor();
  const parts scaled = z * factor;
  const value height = abs(z.im);
  const value is_endless = isinf(z.im);
  const value larger =
      where(is_endless, height, sqrt((abs(scaled.re) + hypot(scaled.re, scaled.im)) * 0.5) / sqrt(factor));
  const value smaller = where(is_endless | equal(larger, 0), height, height / (larger * 2));
  const value is_left = z.re < 0;
  return {where(is_left, smaller, larger), copysign(where(is_left, larger, smaller), z.im)};
}

parts exp(const parts& z) { return turned(op::exp, z.re, z.im); }
parts exp2(const parts& z) { return turned(op::exp2, z.re, z.im * ln2); }

parts expm1(const parts& z) {
  const parts whole = exp(z);
  const value half_sine = sin(z.im * 0.5);
  const value near_zero = expm1(z.re) * cos(z.im) - half_sine * half_sine * 2;
  return {where(is_zero(z), 0, where(abs(z.re) < 1, near_zero, whole.re - 1)), whole.im};
}

parts log(const parts& z) {
  const rescaling scale{z};
  const parts scaled = z * scale.factor();
  const value of_size = log(hypot(scaled.re, scaled.im)) - scale.logarithm();
  const value larger = maximum(abs(z.re), abs(z.im));
  const value smaller = minimum(abs(z.re), abs(z.im));
  const value near_one = log1p((larger - 1) * (larger + 1) + smaller * smaller) * 0.5;
  return {where(abs(of_size) < 0.25, near_one, of_size), atan2(z.im, z.re)};
}

parts log1p(const parts& z) {
  const parts whole = log(parts{1 + z.re, z.im});
  const value near_zero = log1p(z.re * (2 + z.re) + z.im * z.im) * 0.5;
  return {where(abs(whole.re) < 0.25, near_zero, whole.re), whole.im};
}

parts sinh(const parts& z) {
  const hyperbolic_factors f{z};
  return {where(f.vanishes, z.re, f.odd * f.cosine * f.again),
          where(equal(z.im, 0), z.im, f.even * f.sine * f.again)};
}

parts cosh(const parts& z) {
  const hyperbolic_factors f{z};
  return {f.even * f.cosine * f.again,
          where(equal(z.im, 0), z.im * copysign(1, z.re), where(f.vanishes, z.re, f.odd * f.sine * f.again))};
}

parts tanh(const parts& z) {
  const value tangent = tan(z.im);
  const value secant_squared = 1 + tangent * tangent;
  const value odd = sinh(z.re);
  const value divisor = 1 + secant_squared * odd * odd;
  const parts usual{where(equal(z.re, 0), z.re, secant_squared * sqrt(1 + odd * odd) * odd / divisor),
                    tangent / divisor};
  const value is_endless = isinf(z.re);
  const parts flat{copysign(1, z.re),
                   where(is_endless, copysign(0, z.im), tangent / secant_squared * 4 * exp(abs(z.re) * -2))};
  const parts chosen = where(is_endless | ((abs(z.re) > z.re.either(11, 22)) & isfinite(z.im)), flat, usual);
  return {chosen.re, where(equal(z.im, 0), z.im, chosen.im)};
}

parts asin(const parts& z) {
  const arc_terms t{z};
  const value across = where(t.is_far, abs(z.im), t.below.re * t.above.re - t.below.im * t.above.im);
  return {where(equal(z.re, 0), z.re, atan2(z.re, across)), t.height};
}

parts acos(const parts& z) {
  const arc_terms t{z};
  const value angle = atan2(where(t.is_far, abs(z.im), t.below.re), where(t.is_far, z.re, t.above.re));
  return {where(equal(z.re, 0), pi / 2, where(t.is_far, angle, angle * 2)), -t.height};
}

parts acosh(const parts& z) {
  const parts circular = acos(z);
  return {abs(circular.im), copysign(circular.re, z.im)};
}

parts atanh(const parts& z) {
  const value x = abs(z.re);
  const value gap = 1 - x;
  const value height_squared = z.im * z.im;
  const value half_size = hypot(x * 0.5, z.im * 0.5);
  const value is_far = half_size > far;
  const value at_pole = (ln2 - log(abs(z.im))) * 0.5;
  const value usual = log1p(x * 4 / (gap * gap + height_squared)) * 0.25;
  const value size = where(is_far, x * 0.25 / half_size / half_size,
                           where(equal(gap, 0) & (abs(z.im) < 1 / far), at_pole, usual));
  return {copysign(where(isinf(half_size) | equal(x, 0), 0, size), z.re),
          where(is_far & !isnan(z.im), copysign(pi / 2, z.im),
                atan2(z.im * 2, gap * (1 + x) - height_squared) * 0.5)};
}

}  // namespace heddle::detail::fusion::formula
