// Streams, pointers, statuses and the current device, shared with a program's own CUDA calls.
#include <cuda_runtime.h>

#include <thread>

#include "fixtures.hpp"

#define ASSERT_CUDA(call) ASSERT_EQ(call, cudaSuccess)

namespace {

/// Sets each byte, so that 1 gives elements of `all_ones`.
void set_bytes(int* data, hd::index_t size, int byte, void* stream) {
  ASSERT_CUDA(cudaMemsetAsync(data, byte, size * sizeof(int), static_cast<cudaStream_t>(stream)));
}
constexpr int all_ones = 0x01010101;

int current_device() {
  int index = -1;
  EXPECT_EQ(cudaGetDevice(&index), cudaSuccess);
  return index;
}

DEVICE_TEST(Cuda, InformationIsTheVendors) {
  cudaDeviceProp expected{};
  ASSERT_CUDA(cudaGetDeviceProperties(&expected, q.device().index()));
  const hd::device_info info = q.device().info();
  EXPECT_EQ(info.name, expected.name);
  EXPECT_EQ(info.compute_capability_major, expected.major);
  EXPECT_EQ(info.compute_capability_minor, expected.minor);
  EXPECT_EQ(info.multiprocessors, expected.multiProcessorCount);
  EXPECT_EQ(info.max_shared_memory_per_block, expected.sharedMemPerBlockOptin);
  EXPECT_EQ(info.uuid.size(), std::string_view{"GPU-01234567-0123-0123-0123-0123456789ab"}.size());
  EXPECT_EQ(info.constant_memory, expected.totalConstMem);
  EXPECT_GT(info.peak_bandwidth, 1e10);
  int at_that_address = -1;
  ASSERT_CUDA(cudaDeviceGetByPCIBusId(&at_that_address, info.pci_address.c_str()));
  EXPECT_EQ(at_that_address, q.device().index());

  int normal = 0;
  int high = 0;
  const hd::queue urgent{q.device(), {.priority = hd::priority::high}};
  ASSERT_CUDA(cudaStreamGetPriority(q.native<cudaStream_t>(), &normal));
  ASSERT_CUDA(cudaStreamGetPriority(urgent.native<cudaStream_t>(), &high));
  EXPECT_LT(high, normal);
  int low = 0;
  const hd::queue idle{q.device(), {.priority = hd::priority::low}};
  ASSERT_CUDA(cudaStreamGetPriority(idle.native<cudaStream_t>(), &low));
  EXPECT_LT(normal, low);
}

DEVICE_TEST(Cuda, AdoptedStreamKeepsOrderAndStaysTheCallers) {
  cudaStream_t own = nullptr;
  ASSERT_CUDA(cudaStreamCreate(&own));
  for (cudaStream_t stream : {own, cudaStream_t{}}) {
    const hd::queue adopted = hd::queue::adopt(q.device(), stream);
    EXPECT_EQ(adopted.native<cudaStream_t>(), stream);
    hd::array<int> x{adopted, 1000};
    stall(adopted);
    hd::fill(adopted, x, 5);
    set_bytes(x.data(), 1000, 0, stream);
    add(adopted, x, 2);
    EXPECT_EQ(total(adopted, x).get(), 2000);
  }
  ASSERT_CUDA(cudaStreamDestroy(own));
}

DEVICE_TEST(Cuda, PoolAllowsForWorkOnANativeStream) {
  const hd::queue other{q.device()};
  for (int round = 0; round < 3; ++round) {
    {
      hd::array<int> x{q, 1000};
      stall(other);
      set_bytes(x.data(), 1000, 1, other.native());
    }
    const hd::array<int> y = array_of(q, repeated(1000, 2));
    other.wait();
    EXPECT_TRUE(identical(hd::to_vector(q, y), repeated(1000, 2)));
  }
}

DEVICE_TEST(Cuda, NativeWorkTakesItsTurnInQueuesGraphsAndLoops) {
  hd::array<int> x{q, 1000};
  const hd::scalar<bool> always{q, true};
  const auto work = [&] {
    hd::fill(q, x, 5);
    q.enqueue_native([data = x.data()](void* stream) { set_bytes(data, 1000, 1, stream); });
    add(q, x, 1);
  };
  const auto expect_done = [&] {
    EXPECT_TRUE(identical(hd::to_vector(q, x), repeated(1000, all_ones + 1)));
    hd::fill(q, x, 0);
  };
  stall(q);
  work();
  expect_done();
  const hd::graph g = hd::capture(q, work);
  EXPECT_TRUE(identical(hd::to_vector(q, x), repeated(1000, 0)));
  g.launch(q);
  expect_done();
  g.launch(q);
  expect_done();
  EXPECT_EQ(hd::repeat_while(q, always, 3, work).get(), 3);
  expect_done();
}

void check_foreign(const hd::queue& q, int* data, hd::memory kind) {
  SCOPED_TRACE(kind);
  const bool on_host = kind != hd::memory::device;
  const hd::pointer_attributes found = hd::pointer_info(data + 50);
  EXPECT_EQ(found.kind, kind);
  EXPECT_EQ(found.device, q.device());
  EXPECT_EQ(found.host_alias, on_host ? data + 50 : nullptr);
  EXPECT_EQ(found.device_alias, data + 50);
  EXPECT_EQ(hd::accessibility(q.device(), data), hd::accessible::yes);
  EXPECT_EQ(hd::accessibility(hd::device::select("threads"), data),
            on_host ? hd::accessible::yes : hd::accessible::no);
  auto x = hd::array<int>::adopt(q, data, 100);
  EXPECT_EQ(x.kind(), kind);
  hd::copy(q, counting(100), x);
  add(q, x, 1);
  EXPECT_EQ(total(q, x).get(), 5050);
  EXPECT_TRUE(identical(hd::to_vector(hd::queue{hd::device::select("threads")}, x), counting(100, 1)));
}

DEVICE_TEST(Cuda, ForeignPointersAreRecognised) {
  int* data = nullptr;
  ASSERT_CUDA(cudaMalloc(&data, 100 * sizeof(int)));
  check_foreign(q, data, hd::memory::device);
  ASSERT_CUDA(cudaFree(data));
  ASSERT_CUDA(cudaMallocManaged(&data, 100 * sizeof(int)));
  check_foreign(q, data, hd::memory::unified);
  ASSERT_CUDA(cudaFree(data));
  ASSERT_CUDA(cudaMallocHost(&data, 100 * sizeof(int)));
  check_foreign(q, data, hd::memory::pinned);
  ASSERT_CUDA(cudaFreeHost(data));
}

DEVICE_TEST(Provoked, StatusesDoNotCrossInEitherDirection) {
  cudaDeviceProp unused{};
  ASSERT_NE(cudaGetDeviceProperties(&unused, 999), cudaSuccess);
  EXPECT_EQ(total(q, array_of(q, counting(100, 1))).get(), 5050);
  std::ignore = cudaGetLastError();
  EXPECT_ERROR(out_of_memory, const hd::array<char> x{q, hd::index_t{1} << 50});
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

DEVICE_TEST(Cuda, FreshThreadsUseTheObjectsDevice) {
  const hd::queue last{hd::devices(hd::policy::cuda).back()};
  const auto on_fresh_thread = [](const auto& work) {
    std::thread{[&] {
      EXPECT_NO_THROW(work());
      EXPECT_EQ(current_device(), 0);
    }}.join();
  };
  hd::array<int> x;
  on_fresh_thread([&] { x = array_of(last, counting(100)); });
  on_fresh_thread([&] { add(last, x, 1); });
  on_fresh_thread([&] { EXPECT_TRUE(identical(hd::to_vector(last, x), counting(100, 1))); });
  on_fresh_thread([&] { EXPECT_EQ(hd::pointer_info(x.data()).device, last.device()); });
  on_fresh_thread([&] { x = {}; });
  on_fresh_thread([&] { hd::trim(last.device()); });
}

DEVICE_TEST(Cuda, TwoDevicesAlternateOnOneThread) {
  const std::vector<hd::device> cards = hd::devices(hd::policy::cuda);
  if (cards.size() < 2) GTEST_SKIP() << "There is only one CUDA device.";
  for (const int current : {1, 0}) {
    ASSERT_CUDA(cudaSetDevice(current));
    hd::array<int> x = array_of(q, counting(100));
    for (const int card : {0, 1, 0, 1}) {
      const hd::queue there{cards[card]};
      x = x.clone(there);
      add(there, x, 1);
      there.enqueue_native([card](void*) { EXPECT_EQ(current_device(), card); });
      there.wait();
      EXPECT_EQ(current_device(), current);
    }
    EXPECT_TRUE(identical(hd::to_vector(q, x), counting(100, 4)));
  }
}

}  // namespace
