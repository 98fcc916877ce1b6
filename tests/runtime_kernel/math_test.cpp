// A text's maths functions are those of hd::math.
#include <heddle/runtime_kernel.hpp>
#include <string>

#include "fixtures.hpp"
#include "math_cases.hpp"

namespace {

template <class T>
void expect_scalar_results(const hd::queue& q, const std::string& name, const char* body) {
  const math_arguments<T> given = arguments_for<T>(name, 2000, 3);
  const std::vector<T> expected = scalar_results(name, given);
  const auto x = array_of(q, given.x);
  const auto y = array_of(q, given.y);
  hd::array<T> found{q, x.size()};
  hd::runtime_kernel{"maths", "const auto* x, const auto* y, auto* to", body}.launch(q, x.size(),
                                                                                     {x, y, found});
  EXPECT_TRUE(identical(hd::to_vector(q, found), expected)) << body;
}

DEVICE_TEST(text_maths, has_the_bits_of_scalar_code_under_every_name) {
  expect_scalar_results<float>(q, "sin", "to[i] = sinf(x[i]);");
  expect_scalar_results<double>(q, "cos", "to[i] = hd::math::cos(x[i]);");
  expect_scalar_results<double>(q, "pow", "to[i] = std::pow(x[i], y[i]);");
  expect_scalar_results<float>(q, "erfc", "using hd::math::erfc; to[i] = erfc(x[i]);");
  expect_scalar_results<float>(q, "rsqrt", "to[i] = rsqrt(x[i]);");
}

}  // namespace
