// Heddle in programs that load plug-ins, have CUDA sources, reset the card or use only one of several.
#include <cuda_runtime.h>
#include <dlfcn.h>

#include <cstdlib>

#include "fixtures.hpp"

double square_less(const hd::queue& q, double a, double c);

namespace {

TEST(CudaProgram, EachPluginRunsItsOwnKernels) {
  for (int round = 0; round < 2; ++round) {
    for (const auto& [path, expected] : {std::pair{FIRST_PLUGIN, 11}, std::pair{SECOND_PLUGIN, 22}}) {
      void* plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
      ASSERT_NE(plugin, nullptr) << path;
      const auto run = reinterpret_cast<int (*)()>(dlsym(plugin, "plugin_run"));
      for (int call = 0; call < 2; ++call) EXPECT_EQ(run(), expected);
      dlclose(plugin);
    }
  }
}

DEVICE_TEST(CudaProgram, ACudaSourceOfAReproducibleTargetRoundsTwice) {
  EXPECT_EQ(square_less(q, 1 + 0x1p-30, 1 + 0x1p-29), 0);
}

DEVICE_TEST(CudaProgram, ALoopThatALibraryBreaksLeavesTheQueueUsable) {
  hd::array<int> x = array_of(q, counting(3));
  const hd::scalar<bool> more{q, true};
  const auto body = [&] {
    add(q, x, 1);
    q.enqueue_native([](void* stream) {
      cudaStreamSynchronize(static_cast<cudaStream_t>(stream));
      cudaGetLastError();
    });
  };
  for (int round = 0; round < 10; ++round) EXPECT_ERROR(capturing, hd::repeat_while(q, more, 3, body));
  EXPECT_EQ(hd::repeat_while(q, more, 2, [&] { add(q, x, 1); }).get(), 2);
  EXPECT_EQ(hd::to_vector(q, x), counting(3, 2));
}

int use_after_a_reset(bool card_is_used_again) {
  const hd::queue q{hd::device::select()};
  hd::array<int> x = array_of(q, counting(10));
  const hd::future<hd::index_t> sum = total(q, x);
  q.wait();
  cudaDeviceReset();
  if (card_is_used_again) cudaFree(nullptr);
  const auto is_lost = [](const auto& call) { return error_from(call).code() == hd::errc::device_lost; };
  return is_lost([&] { sum.get(); }) && is_lost([&] { add(q, x, 1); }) &&
                 is_lost([&] { hd::queue{q.device()}; })
             ? 0
             : 1;
}

int end_with_a_reset() {
  const hd::queue q{hd::device::select()};
  const hd::array<int> x = array_of(q, counting(10));
  q.wait();
  return cudaDeviceReset();
}

TEST(CudaProcess, AResetLosesTheDevice) {
  EXPECT_EXIT(std::exit(use_after_a_reset(false)), testing::ExitedWithCode(0), "^$");
  EXPECT_EXIT(std::exit(use_after_a_reset(true)), testing::ExitedWithCode(0), "^$");
  EXPECT_EXIT(std::exit(end_with_a_reset()), testing::ExitedWithCode(0), "^$");
}

int contexts_on_the_first_card() {
  const hd::queue q{hd::device::select("cuda:1")};
  hd::array<int> x = array_of(q, counting(10));
  total(q, x).get();
  const auto state = reinterpret_cast<int (*)(int, unsigned*, int*)>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuDevicePrimaryCtxGetState"));
  unsigned flags = 0;
  int active = 1;
  state(0, &flags, &active);
  return active;
}

TEST(CudaProcess, TheSecondCardLeavesTheFirstAlone) {
  if (hd::devices(hd::policy::cuda).size() < 2) GTEST_SKIP() << "It needs two cards.";
  EXPECT_EXIT(std::exit(contexts_on_the_first_card()), testing::ExitedWithCode(0), "^$");
}

}  // namespace
