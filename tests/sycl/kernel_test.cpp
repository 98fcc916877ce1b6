// Kernels that a device can't run, that fail a check, or whose names collide.
#include <cmath>
#include <limits>
#include <sycl/sycl.hpp>
#include <vector>

#include "fixtures.hpp"
#include "twin.hpp"

namespace {

struct stamp {
  hd::view<int> target;

  void operator()() const { *target = 2; }
};

DEVICE_TEST(SyclKernel, KeepsTwoFilesPrivateTypesApart) {
  hd::array<int> x{q, 1};
  stamp_from_other_file(q, hd::out(q, x));
  EXPECT_EQ(hd::to_vector(q, x)[0], 1);
  hd::single(q, stamp{hd::out(q, x)});
  EXPECT_EQ(hd::to_vector(q, x)[0], 2);
}

// No device is both, so this is refused just as a kernel with doubles is on a device without them.
[[__sycl_detail__::__uses_aspects__(sycl::aspect::cpu, sycl::aspect::gpu)]] __attribute__((noinline)) void
demand(int& target) {
  target = 1;
}

DEVICE_TEST(SyclKernel, IsRefusedWhereTheDeviceLacksWhatItUses) {
  hd::array<int> x = array_of(q, counting(100, 1));
  const auto xs = hd::inout(q, x);
  const hd::error thrown =
      error_from([&] { hd::for_each(q, 100, HEDDLE_KERNEL((hd::index_t i) { demand(xs[i]); }), {.name = "needy"}); });
  EXPECT_EQ(thrown.code(), hd::errc::unsupported);
  EXPECT_EQ(thrown.kernel(), "needy");
  EXPECT_EQ(thrown.vendor_name(), "sycl::errc::kernel_not_supported");
  EXPECT_TRUE(mentions(thrown, "Required aspect"));
  EXPECT_TRUE(mentions(thrown, "kernel_test.cpp"));
  EXPECT_EQ(total(q, x).get(), 5050);
}

TEST(SyclKernel, NamesMissingDoublesAndAtomicsPlainly) {
  for (const auto& [aspect, plainly] :
       {std::pair{"fp64", "uses double"}, std::pair{"atomic64", "64-bit atomics"}}) {
    const std::string text = std::string{"Required aspect "} + aspect + " is not supported on the device";
    const auto failure = hd::detail::explain_sycl({sycl::errc::kernel_not_supported, text});
    EXPECT_EQ(failure.code, hd::errc::unsupported);
    EXPECT_NE(failure.text.find(plainly), std::string::npos) << failure.text;
  }
}

DEVICE_TEST(SyclKernel, ReportsABadIndexToItsOwnQueue) {
  const hd::queue other{q.device()};
  hd::array<int> x{q, 1000, {.name = "short"}};
  hd::array<int> y = array_of(other, counting(100, 1));
  const auto xs = hd::out(q, x);
  hd::for_each(q, 1001, HEDDLE_KERNEL((hd::index_t i) { xs[i] = 0; }), {.name = "long"});
  EXPECT_EQ(total(other, y).get(), 5050);
  const hd::error thrown = error_from([&] { q.wait(); });
  EXPECT_EQ(thrown.code(), hd::errc::out_of_bounds);
  EXPECT_EQ(thrown.array(), "short");
  EXPECT_EQ(thrown.kernel(), "long");
  EXPECT_TRUE(mentions(thrown, "index 1000"));
}

__attribute__((noinline)) int checked_successor(hd::index_t i) {
  return HEDDLE_CHECK(i != 77) ? static_cast<int>(i) + 1 : 0;
}

DEVICE_TEST(SyclKernel, ReportsACheckInAFunctionThatIsNotInlined) {
  hd::array<int> x{q, 1000};
  const auto xs = hd::out(q, x);
  hd::for_each(q, 1000, HEDDLE_KERNEL((hd::index_t i) { xs[i] = checked_successor(i); }));
  EXPECT_TRUE(mentions(error_from([&] { q.wait(); }), "i != 77"));
  EXPECT_EQ(total(q, x).get(), 500500 - 78);
}

template <class T>
std::vector<T> rounded_results(const hd::queue& q) {
  constexpr hd::index_t count = 4000;
  std::vector<T> values(count);
  dice roll{3};
  for (T& x : values) x = static_cast<T>(1 + roll.below(1 << 24)) / 1021;
  const hd::array<T> x = array_of(q, values);
  hd::array<T, 2> results{q, {4, count - 1}};
  const auto xs = hd::in(q, x);
  const auto rs = hd::out(q, results);
  hd::for_each(q, count - 1, HEDDLE_KERNEL((hd::index_t i) {
    rs(0, i) = xs[i] / xs[i + 1];
    rs(1, i) = std::sqrt(xs[i]);
    rs(2, i) = xs[i] * xs[i + 1] - xs[i];
    rs(3, i) = std::numeric_limits<T>::min() / xs[i];
  }));
  return hd::to_vector(q, results);
}

DEVICE_TEST(SyclKernel, RoundsAsTheHostDoesAndKeepsDenormals) {
  const hd::queue host{hd::device::select("sequential")};
  const std::vector<float> expected = rounded_results<float>(host);
  EXPECT_EQ(std::fpclassify(expected.back()), FP_SUBNORMAL);
  EXPECT_TRUE(identical(rounded_results<float>(q), expected));
  EXPECT_TRUE(identical(rounded_results<double>(q), rounded_results<double>(host)));
}

}  // namespace
