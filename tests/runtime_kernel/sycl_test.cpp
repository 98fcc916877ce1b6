#include "texts.hpp"

namespace {

DEVICE_TEST(runtime_kernel, sycl_says_that_it_cannot) {
  hd::array<float> x{q, 4};
  const hd::error refusal = error_from([&] { saxpy_text.kernel().launch(q, 4, {1.0F, x, x}); });
  EXPECT_EQ(refusal.code(), hd::errc::unsupported);
  EXPECT_TRUE(mentions(refusal, "SYCL devices don't compile kernels from text"));
  EXPECT_ERROR(unsupported, saxpy_text.kernel().compile(q.device()));
}

}  // namespace
