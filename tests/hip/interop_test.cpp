// Heddle beside a program's own use of HIP, and beside the CUDA plug-in on the same card.
#include <hip/hip_runtime.h>

#include "fixtures.hpp"

namespace {

constexpr int size = 1000;
constexpr std::size_t bytes = size * sizeof(int);

DEVICE_TEST(Hip, KnowsTheProgramsOwnMemory) {
  struct {
    hd::memory kind;
    int* data;
  } allocations[] = {
      {hd::memory::device, nullptr}, {hd::memory::pinned, nullptr}, {hd::memory::unified, nullptr}};
  ASSERT_EQ(hipMalloc(reinterpret_cast<void**>(&allocations[0].data), bytes), hipSuccess);
  ASSERT_EQ(hipHostMalloc(reinterpret_cast<void**>(&allocations[1].data), bytes, 0), hipSuccess);
  ASSERT_EQ(hipMallocManaged(reinterpret_cast<void**>(&allocations[2].data), bytes, hipMemAttachGlobal),
            hipSuccess);
  for (const auto& [kind, data] : allocations) {
    const hd::pointer_attributes found = hd::pointer_info(data + 1);
    EXPECT_EQ(found.kind, kind);
    EXPECT_EQ(found.host_alias, kind == hd::memory::device ? nullptr : data + 1);
    EXPECT_EQ(hd::accessibility(q.device(), data), hd::accessible::yes);

    int* values = data;
    hd::for_each(q, size, HEDDLE_KERNEL((hd::index_t i) { values[i] = static_cast<int>(i); }));
    q.wait();
    std::vector<int> written(size);
    ASSERT_EQ(hipMemcpy(written.data(), data, bytes, hipMemcpyDefault), hipSuccess);
    EXPECT_TRUE(identical(written, counting(size)));
    EXPECT_EQ(kind == hd::memory::pinned ? hipHostFree(data) : hipFree(data), hipSuccess);
  }
  const std::vector<int> ordinary(size);
  EXPECT_EQ(hd::pointer_info(ordinary.data()).kind, hd::memory::host);
  EXPECT_EQ(hipPeekAtLastError(), hipSuccess);
}

DEVICE_TEST(Hip, OwnCallsRunInTheQueuesOrder) {
  hd::array<int> x = array_of(q, counting(size));
  stall(q);
  add(q, x, 5);
  q.enqueue_native([data = x.data()](void* stream) {
    EXPECT_EQ(hipMemsetAsync(data, 0, bytes, static_cast<hipStream_t>(stream)), hipSuccess);
  });
  add(q, x, 2);
  EXPECT_EQ(total(q, x).get(), 2 * size);
}

DEVICE_TEST(Hip, CheckedViewReportsABadIndex) {
  hd::array<int> x{q, size, {.name = "x"}};
  hd::for_each(q, size + 1, add_amount{hd::inout(q, x), 1});
  EXPECT_TRUE(mentions(error_from([&] { q.wait(); }), "\"x\""));
  hd::fill(q, x, 1);
  EXPECT_EQ(total(q, x).get(), size);
}

DEVICE_TEST(Hip, EachPlugInAnswersForItsOwnArrays) {
  if (hd::devices(hd::policy::cuda).empty()) GTEST_SKIP() << "There is no CUDA device.";
  const hd::queue cuda{hd::device::select("cuda")};
  hd::array<int> ours = array_of(q, counting(size));
  hd::array<int> theirs{cuda, size};
  EXPECT_EQ(hd::pointer_info(ours.data()).device, q.device());
  EXPECT_EQ(hd::pointer_info(theirs.data()).device, cuda.device());
  EXPECT_ERROR(not_accessible, hd::in(q, theirs));
  EXPECT_ERROR(not_accessible, hd::in(cuda, ours));
  EXPECT_ERROR(no_kernel_image, add(cuda, theirs, 1));

  stall(q);
  add(q, ours, 1);
  cuda.wait_for(q.record());
  hd::copy(cuda, ours, theirs);
  EXPECT_TRUE(identical(hd::to_vector(cuda, theirs), counting(size, 1)));
  hd::fill(cuda, theirs, 3);
  q.wait_for(cuda.record());
  hd::copy(q, theirs, ours);
  EXPECT_EQ(total(q, ours).get(), 3 * size);
}

}  // namespace
