// The scalar results of hd::math, which the conformance suite holds every device to, against MPFR.
#include <gtest/gtest.h>

#include "math_cases.hpp"
#include "oracle.hpp"

namespace {

namespace math = heddle::math;

template <class T>
struct accuracy : testing::Test {};
using reals = testing::Types<float, double>;
TYPED_TEST_SUITE(accuracy, reals);

template <class T>
void expect_accurate(std::string_view name) {
  const math_arguments<T> given = arguments_for<T>(name, 12000, 1);
  for (std::size_t k = 0; k < given.x.size(); ++k) {
    const T x = given.x[k];
    const T y = given.y[k];
    const T result = scalar_result(name, x, y);
    ASSERT_LE(error_in_ulp(name, x, y, result), allowed_error(name))
        << std::hexfloat << name << " of " << x << " and " << y << " is " << result;
  }
}

TYPED_TEST(accuracy, IsWithinItsBound) {
  for_each_function([]<class Case>(Case /*each*/) { expect_accurate<TypeParam>(Case::name); });
}

TYPED_TEST(accuracy, OracleSeesOneStepAndAWrongSign) {
  using real = TypeParam;
  EXPECT_EQ(error_in_ulp<real>("exp2", 3, 0, std::nextafter(real{8}, real{9})), 1);
  EXPECT_GT(error_in_ulp<real>("sin", -0.0F, 0, 0), 100);
}

TYPED_TEST(accuracy, WholePowersAndTheirInversesAreExact) {
  using real = TypeParam;
  using limits = std::numeric_limits<real>;
  for (int base = -300; base <= 300; ++base) {
    const auto x = static_cast<real>(base);
    real power = 1;
    for (int n = 0; n < 60 && std::fabs(power) < 1 / limits::epsilon(); ++n) {
      ASSERT_EQ(math::pow(x, static_cast<real>(n)), power) << base << " to " << n;
      ASSERT_TRUE(base != 10 || math::log10(power) == static_cast<real>(n)) << n;
      power *= x;
    }
    ASSERT_EQ(math::cbrt(x * x * x / 8), x / 2);
    ASSERT_EQ(math::pow(x * x, real{0.5}), std::fabs(x));
    ASSERT_EQ(math::hypot(3 * x, 4 * x), std::fabs(5 * x));
  }
  for (int n = limits::min_exponent - limits::digits; n < limits::max_exponent; ++n) {
    const real power = std::ldexp(real{1}, n);
    ASSERT_EQ(math::exp2(static_cast<real>(n)), power);
    ASSERT_EQ(math::pow(real{2}, static_cast<real>(n)), power);
    ASSERT_EQ(math::log2(power), n);
  }
}

TYPED_TEST(accuracy, IdentitiesAndRangesHold) {
  using real = TypeParam;
  const auto pi = static_cast<real>(std::acos(-1.0L));
  EXPECT_EQ(math::acos(real{-1}), pi);
  EXPECT_EQ(math::atan2(real{0}, real{-1}), pi);
  EXPECT_EQ(2 * math::asin(real{1}), pi);
  EXPECT_EQ(4 * math::atan(real{1}), pi);
  EXPECT_EQ(math::erfc(real{0}), 1);
  EXPECT_EQ(math::erf(std::numeric_limits<real>::infinity()), 1);
  EXPECT_EQ(math::tanh(std::numeric_limits<real>::infinity()), 1);
  for (const real x : arguments_for<real>("", 50000, 2).x) {
    if (!std::isfinite(x)) continue;
    ASSERT_EQ(math::pow(x, real{1}), x);
    for (const real y : {math::sin(x), math::cos(x), math::tanh(x), math::erf(x)})
      ASSERT_LE(std::fabs(y), 1) << x;
    ASSERT_GE(math::cosh(x), 1) << x;
  }
}

}  // namespace
