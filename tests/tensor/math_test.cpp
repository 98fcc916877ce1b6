// The maths functions of tensors are those of hd::math.
#include "elements.hpp"
#include "math_cases.hpp"

namespace {

using namespace elements;  // NOLINT(google-build-using-namespace)
namespace ts = hd::tensors;

template <class T, class Function>
void expect_scalar_results(const hd::queue& q, std::string_view name, const Function& function) {
  const math_arguments<T> given = arguments_for<T>(name, 1000, 4);
  const std::vector<T> expected = scalar_results(name, given);
  EXPECT_TRUE(identical(download<T>(function(upload<T>(q, given.x), upload<T>(q, given.y))), expected))
      << name;
}

template <class T>
void expect_scalar_results(const hd::queue& q) {
  expect_scalar_results<T>(q, "exp", [](const tensor& x, const tensor&) { return ts::exp(x); });
  expect_scalar_results<T>(q, "tan", [](const tensor& x, const tensor&) { return ts::tan(x); });
  expect_scalar_results<T>(q, "asinh", [](const tensor& x, const tensor&) { return ts::asinh(x); });
  expect_scalar_results<T>(q, "pow", [](const tensor& x, const tensor& y) { return ts::pow(x, y); });
  expect_scalar_results<T>(q, "atan2", [](const tensor& x, const tensor& y) { return ts::atan2(x, y); });
}

DEVICE_TEST(TensorMath, HasTheBitsOfScalarCode) {
  expect_scalar_results<float>(q);
  expect_scalar_results<double>(q);
}

DEVICE_TEST(TensorMath, SoftmaxOfNormalNumbersHasTheBitsOfOneCore) {
  const hd::queue core{hd::device::select("sequential")};
  const auto on = [](const hd::queue& each, ts::dtype type) {
    return download<double>(astype(softmax(ts::normal(each, {30, 500}, 1, 0, 3, type)), ts::dtype::float64));
  };
  for (const ts::dtype type : {ts::dtype::float32, ts::dtype::float64})
    EXPECT_TRUE(identical(on(q, type), on(core, type)));
}

}  // namespace
