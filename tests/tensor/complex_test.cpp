// Complex tensors, against <complex>. The Python tests go over the whole range of each function.
#include <complex>

#include "elements.hpp"

namespace {

using namespace elements;     // NOLINT(google-build-using-namespace)
using namespace hd::tensors;  // NOLINT(google-build-using-namespace)
using precise = std::complex<double>;

/// Both sides of each branch cut are among them.
std::vector<precise> samples() {
  std::vector<precise> values{{-2, 0.0}, {-2, -0.0}, {2, 0.0}, {2, -0.0}, {0.0, 2}, {-0.0, 2}};
  std::mt19937_64 random = seeded(1);
  std::normal_distribution<double> part{0, 3};
  while (values.size() < 700) {
    const double re = part(random);
    values.emplace_back(re, part(random));
  }
  return values;
}

/// `formula` takes tensors and numbers alike.
template <class Formula>
void expect_agrees(const hd::queue& q, const Formula& formula, int line = __builtin_LINE()) {
  const std::vector<precise> given = samples();
  const auto computed_on = [&](const hd::queue& on) {
    return download<precise>(formula(upload(on, given, {std::ssize(given)}, dtype::complex128)));
  };
  const std::vector<precise> found = computed_on(q);
  EXPECT_EQ(found, computed_on(hd::queue{hd::device::select("sequential")})) << "at line " << line;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const precise wanted = formula(given[i]);
    ASSERT_LE(std::abs(found[i] - wanted), 4e-15 * std::abs(wanted)) << given[i] << " at line " << line;
  }
}

DEVICE_TEST(Complex, FunctionsAreRightAndHaveTheSameBitsEverywhere) {
  expect_agrees(q, [](const auto& z) { return (z * precise{1, -2} + 0.5) / conj(z); });
  expect_agrees(q, [](const auto& z) { return exp(z) * sqrt(z); });
  expect_agrees(q, [](const auto& z) { return log(z); });
  expect_agrees(q, [](const auto& z) { return tan(z); });
  expect_agrees(q, [](const auto& z) { return acos(z); });
  expect_agrees(q, [](const auto& z) { return atan(z); });
}

DEVICE_TEST(Complex, NumbersInAndOut) {
  const tensor z = full(q, {2}, 1.5, dtype::float32) + hd::complex{0.0, 2.0};
  EXPECT_EQ(z.dtype(), dtype::complex64);
  assign(imag(z), {0}, -1);
  const number total = item(sum(z));
  EXPECT_EQ(total.as<hd::complex<float>>(), hd::complex(3.0F, 1.0F));
  EXPECT_TRUE(total.as<bool>());
  EXPECT_ERROR(type_mismatch, total.as<double>());
  EXPECT_ERROR(type_mismatch, astype(z, dtype::float32));
}

DEVICE_TEST(Complex, ElementsNeedOnlyTheAlignmentOfTheirParts) {
  const loan memory = lend(arange(q, 0, 5, 1, dtype::float64));
  const tensor z = adopt(
      q, {.data = static_cast<double*>(memory.elements.data) + 1, .dtype = dtype::complex128, .shape = {2}});
  EXPECT_EQ(download<precise>(cumulative_prod(z, 0)), (std::vector<precise>{{1, 2}, {-5, 10}}));
  EXPECT_EQ(download<precise>(flip(z)), (std::vector<precise>{{3, 4}, {1, 2}}));
}

}  // namespace
