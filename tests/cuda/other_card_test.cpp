// This file is built for sm_75 alone.
#include "fixtures.hpp"

namespace {

DEVICE_TEST(Provoked, MissingKernelImageSaysWhatToChange) {
  const hd::device_info card = q.device().info();
  if (card.compute_capability_major == 7) GTEST_SKIP() << "This card may run the file's kernels.";
  hd::scalar<int> x{q, 1};
  const auto xs = hd::out(q, x);
  const auto store = HEDDLE_KERNEL(() { *xs = 2; });
  const hd::error thrown = error_from([&] { hd::single(q, store, {.name = "store"}); });
  EXPECT_EQ(thrown.code(), hd::errc::no_kernel_image);
  EXPECT_EQ(thrown.kernel(), "store");
  EXPECT_TRUE(thrown.vendor_name().starts_with("cudaError"));
  EXPECT_TRUE(mentions(thrown, "The card is " + card.architecture));
  EXPECT_TRUE(mentions(thrown, "built for sm_75."));
  EXPECT_TRUE(mentions(thrown, "CMAKE_CUDA_ARCHITECTURES"));
  EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  EXPECT_EQ(x.get(q), 1);
}

}  // namespace
