// What makes nvcc compile a file twice: calls to another file, and read-only views that a kernel makes.
#include "elsewhere.hpp"
#include "fixtures.hpp"

namespace {

HEDDLE_FUNCTION int twice(hd::view<const int> from, hd::index_t i) { return 2 * from[i]; }

DEVICE_TEST(Calls, AsConstInAKernelSeesItsWrites) {
  auto x = array_of(q, counting(1000));
  const auto xs = hd::inout(q, x);
  hd::for_each(q, x.size(), HEDDLE_KERNEL((hd::index_t i) {
    const hd::view<const int> reading = xs.as_const();
    xs[i] = twice(reading, i) + 1;
    xs[i] = twice(reading, i) + 1;
  }));
  std::vector<int> expected = counting(1000);
  for (int& each : expected) each = 4 * each + 3;
  EXPECT_TRUE(identical(hd::to_vector(q, x), expected));
}

#ifdef __HIP__

TEST(Calls, ToAnotherFile) { GTEST_SKIP() << "Kernels for AMD's cards can't call another file."; }

#else

struct call_each {
  hd::view<int> cells;
  hd::view<int> results;
  hd::view<double> residuals;
  double factor;
  int divisor;

  HEDDLE_FUNCTION void operator()(int i) const {
    results[i] = elsewhere::quotient(elsewhere::stored_and_read(cells, i), divisor);
    residuals[i] = elsewhere::square_less(factor, 1);
  }
};

DEVICE_TEST(Calls, ToAnotherFile) {
  auto x = array_of(q, counting(4, 1));
  hd::array<int> y{q, 4};
  hd::array<double> z{q, 4};
  call_each kernel{hd::inout(q, x), hd::out(q, y), hd::out(q, z), 1 + 0x1p-30, -1};
  hd::for_each(q, 4, kernel);
  EXPECT_TRUE(identical(hd::to_vector(q, y), {-12, -23, -35, -42}));
  EXPECT_EQ(hd::to_vector(q, z)[3], 0x1p-29);  // A fused one would keep the 2^-60.

  kernel.divisor = 0;
  const hd::error thrown = error_from([&] {
    hd::for_each(q, 4, kernel, {.name = "by zero"});
    q.wait();
  });
  EXPECT_EQ(thrown.code(), hd::errc::check_failed);
  EXPECT_EQ(thrown.kernel(), "by zero");
  EXPECT_TRUE(mentions(thrown, "elsewhere.cpp"));
}

#endif

}  // namespace
