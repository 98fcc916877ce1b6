// Files from the plain compiler and from a GPU compiler in one program. This one is plain.
#include "fixtures.hpp"
#include "side.hpp"

namespace {

TEST(Mixed, EachSideKeepsItsOwnLaunchers) { EXPECT_NE(plain_side().for_each, gpu_side().for_each); }

TEST(Mixed, BothSidesRunOnTheCpu) {
  const hd::queue q{hd::device::select("threads")};
  hd::array<int> x = array_of(q, counting(100, 1));
  plain_side().double_all(q, x);
  gpu_side().double_all(q, x);
  EXPECT_EQ(plain_side().sum(q, x), 4 * 5050);
  EXPECT_EQ(gpu_side().sum(q, x), 4 * 5050);
}

TEST(Mixed, EachSideSelectsWhatItCanLaunchOn) {
  EXPECT_EQ(plain_side().select().policy(), hd::policy::threads);
  const bool has_gpu = !hd::devices(hd::policy::cuda).empty();
  EXPECT_EQ(gpu_side().select().policy(), has_gpu ? hd::policy::cuda : hd::policy::threads);
}

class MixedOnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (hd::devices(hd::policy::cuda).empty()) GTEST_SKIP() << "There is no CUDA device.";
  }
};

TEST_F(MixedOnGpu, OnlyTheGpuSideLaunches) {
  const hd::queue q{hd::device::select("cuda")};
  hd::array<int> x = array_of(q, counting(100, 1));
  const hd::error thrown = error_from([&] { plain_side().double_all(q, x); });
  EXPECT_EQ(thrown.code(), hd::errc::no_kernel_image);
  EXPECT_EQ(thrown.kernel(), "double");
  EXPECT_TRUE(mentions(thrown, "heddle_kernels"));
  EXPECT_ERROR(no_kernel_image, plain_side().sum(q, x));
  gpu_side().double_all(q, x);
  EXPECT_EQ(gpu_side().sum(q, x), 2 * 5050);
}

TEST_F(MixedOnGpu, PlainFileFillsCopiesAndCaptures) {
  const hd::queue q{hd::device::select("cuda")};
  hd::array<int> x{q, 3};
  hd::array<int, 2> table{q, {3, 2}};
  const hd::scalar<bool> always{q, true};
  const hd::graph g = hd::capture(q, [&] {
    hd::fill(q, table, 7);
    hd::repeat_while(q, always, 3, [&] { gpu_side().double_all(q, x); });
    hd::copy(q, x, hd::out(q, table).slice<1>(1));
  });
  hd::copy(q, counting(3, 1), x);
  g.launch(q);
  EXPECT_TRUE(identical(hd::to_vector(q, table), {7, 8, 7, 16, 7, 24}));
}

}  // namespace
