// Machines that the tests can't count on having: see plugin.cpp, and containers with a memory limit.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <heddle/heddle.hpp>
#include <thread>

#include "os/memory.hpp"

namespace {

namespace hd = heddle;
namespace fs = std::filesystem;

hd::queue stand_in() { return hd::queue{hd::device::select("hip")}; }

/// A kernel that never gets as far as its result.
void launch_nothing(const hd::queue& q) {
  hd::detail::submit(
      q, hd::detail::native_task{.info = {},
                                 .launch = [](const void*, const hd::detail::native_context&) { return 0; }});
}

/// Forks while another thread is inside the driver's start. The child must find the devices known, and be
/// refused them, as after any fork.
int fork_during_discovery() {
  int ends[2];
  if (pipe(ends) != 0) return 2;
  setenv("STAND_IN_STARTS_SLOWLY", std::to_string(ends[1]).c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  const std::jthread finder{[] { stand_in(); }};
  char started = 0;
  if (read(ends[0], &started, 1) != 1) return 2;
  if (const pid_t child = fork(); child != 0) {
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0 ? 0 : 1;
  }
  alarm(20);
  try {
    stand_in().wait();
  } catch (const hd::error& failure) {
    _exit(std::string_view{failure.what()}.find("fork") != std::string_view::npos ? 0 : 1);
  }
  _exit(1);
}

TEST(StandInDeathTest, AForkWaitsForADriverThatIsStarting) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, which has found no device yet.
  EXPECT_EXIT(_exit(fork_during_discovery()), testing::ExitedWithCode(0), "");
}

TEST(StandIn, AnyErrorOfAQueryEndsAWait) {
  const hd::queue q = stand_in();
  hd::detail::pending_value pending{q, sizeof(int), {}};
  launch_nothing(q);
  pending.mark_submitted({});
  setenv("STAND_IN_QUERIES_FAIL", "1", 1);  // NOLINT(concurrency-mt-unsafe)
  try {
    hd::future<int>{std::move(pending)}.get();
    ADD_FAILURE() << "There was a result.";
  } catch (const hd::error& failure) {
    EXPECT_EQ(failure.vendor_name(), "unheardOf");
  }
  unsetenv("STAND_IN_QUERIES_FAIL");  // NOLINT(concurrency-mt-unsafe)
}

TEST(StandIn, UnifiedMemoryIsPinnedWhereTheHostCantShareIt) {
  const hd::queue q = stand_in();
  hd::array<int> x{q, 1000, {.kind = hd::memory::unified}};
  x.span()[999] = 7;
  EXPECT_EQ(hd::pointer_info(x.data()).kind, hd::memory::unified);
  EXPECT_EQ(hd::to_vector(q, x)[999], 7);
}

TEST(StandIn, AnOldDriverReplaysGraphs) {
  const hd::queue q = stand_in();
  hd::array<int> from{q, 1, {.kind = hd::memory::pinned}};
  hd::array<int> to{q, 1};
  const hd::graph copy = hd::capture(q, [&] { hd::copy(q, from, to); });
  from.span()[0] = 5;
  copy.launch(q);
  EXPECT_EQ(hd::to_vector(q, to)[0], 5);
}

/// The files of a machine with 64 GiB, in a folder.
class container : public testing::Test {
 protected:
  static constexpr std::size_t mebibyte = std::size_t{1} << 20U;

  void SetUp() override {
    put("proc/meminfo", "MemTotal: 67108864 kB\nMemAvailable: 33554432 kB\nSwapFree: 0 kB");
  }
  void TearDown() override { fs::remove_all(root_); }

  void put(const std::string& path, const std::string& text) const {
    fs::create_directories((root_ / path).parent_path());
    std::ofstream{root_ / path} << text << '\n';
  }
  static std::string mebibytes(std::size_t count) { return std::to_string(count * mebibyte); }
  std::string root() const { return root_; }

 private:
  fs::path root_ = fs::path{testing::TempDir()} / ("container-" + std::to_string(getpid()));
};

TEST_F(container, TheTightestAncestorCountsAndItsFileCacheIsFree) {
  put("proc/self/cgroup", "0::/job/step");
  put("sys/fs/cgroup/job/step/memory.max", "max");
  put("sys/fs/cgroup/job/memory.max", mebibytes(1000));
  put("sys/fs/cgroup/job/memory.current", mebibytes(700));
  put("sys/fs/cgroup/job/memory.stat", "inactive_file " + mebibytes(100) + "\nactive_file " + mebibytes(50));
  const auto size = hd::os::host_memory(root());
  EXPECT_EQ(size.total, 1000 * mebibyte);
  EXPECT_EQ(size.free, 450 * mebibyte);
  EXPECT_TRUE(hd::os::groups_allow(450 * mebibyte, 0, root()));
  EXPECT_FALSE(hd::os::groups_allow(451 * mebibyte, 0, root()));
  EXPECT_FALSE(hd::os::groups_allow(400 * mebibyte, 601 * mebibyte, root()));
}

TEST_F(container, TheFirstVersionMayShowOnlyItsOwnGroup) {
  put("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", mebibytes(512));
  put("sys/fs/cgroup/memory/memory.usage_in_bytes", mebibytes(12));
  EXPECT_EQ(hd::os::host_memory(root()).free, 500 * mebibyte);
}

TEST_F(container, WithNoLimitTheMachineCounts) {
  put("proc/self/cgroup", "4:memory:/");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  EXPECT_EQ(hd::os::host_memory(root()).total, 65536 * mebibyte);
  EXPECT_TRUE(hd::os::groups_allow(std::size_t{1} << 40U, 0, root()));
}

}  // namespace
