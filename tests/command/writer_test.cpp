#include <gtest/gtest.h>
#include <sys/resource.h>

#include <bit>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <random>

#include "matrix/input_error.hpp"
#include "matrix/read_system.hpp"
#include "matrix/write_vector.hpp"
#include "support.hpp"

namespace command::testing {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t file_count(const scratch_folder& folder) {
  return std::distance(fs::directory_iterator{folder.path()}, {});
}

TEST(writer, values_read_back_exactly) {
  using limits = std::numeric_limits<double>;
  std::vector<double> values{0, limits::denorm_min(), limits::min(), limits::lowest()};
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const auto value = std::bit_cast<double>(std::mt19937_64{seed}());
    if (std::isfinite(value)) values.push_back(value);
  }
  const scratch_folder folder;
  write_vector(folder.path("x.mtx"), values, "any bits");
  EXPECT_EQ(read_vector(folder.path("x.mtx"), std::ssize(values)), values);
}

// Each release has written the solution of a system whose matrix is the identity.
TEST(writer, the_solution_of_each_release_opens) {
  for (const char* release : {"0.1", "0.2"}) {
    EXPECT_EQ(read_vector(fs::path{HEDDLE_STORED_FILES} / release / "solution.mtx", 3),
              (std::vector{1.0 / 3, -1e100, 5e-100}))
        << release;
  }
}

TEST(writer, checking_leaves_no_trace) {
  const scratch_folder folder;
  check_writable(folder.path("new.mtx"));
  check_writable(folder.write("old.mtx", "kept"));
  EXPECT_THROW(check_writable(folder.path("absent/x.mtx")), input_error);
  EXPECT_THROW(check_writable(folder.path()), input_error);
  EXPECT_EQ(contents(folder.path("old.mtx")), "kept");
  EXPECT_EQ(file_count(folder), 1);
}

TEST(writer, keeps_links_and_permissions) {
  const scratch_folder folder;
  const std::string target = folder.write("x.mtx", "old");
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target, private_file);
  fs::create_symlink(target, folder.path("link"));
  for (const char* name : {"x.mtx", "link"}) {
    write_vector(folder.path(name), std::vector{2.5}, name);
    EXPECT_EQ(contents(target),
              "%%MatrixMarket matrix array real general\n% " + std::string{name} + "\n1 1\n2.5\n");
    EXPECT_EQ(fs::status(target).permissions(), private_file);
  }
}

// A limit on file size stands in for a full disk.
[[noreturn]] void write_past_limit(const std::string& path) {
  const rlimit limit{.rlim_cur = 100, .rlim_max = 100};
  if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || ::setrlimit(RLIMIT_FSIZE, &limit) != 0) std::abort();
  try {
    write_vector(path, std::vector(100, 0.125), "too long");
  } catch (const input_error&) {
    std::_Exit(2);
  }
  std::_Exit(0);
}

TEST(writer, a_failed_write_keeps_the_old_file) {
  const scratch_folder folder;
  const std::string path = folder.write("x.mtx", "kept");
  fs::create_directory(folder.path("below"));
  fs::create_symlink("../x.mtx", folder.path("below/link"));
  fs::create_symlink("below/link", folder.path("chain"));
  fs::create_symlink("absent.mtx", folder.path("dangling"));
  fs::create_hard_link(path, folder.path("hard"));
  for (const char* name : {"x.mtx", "below/link", "chain", "dangling", "hard"}) {
    SCOPED_TRACE(name);
    EXPECT_EXIT(write_past_limit(folder.path(name)), ::testing::ExitedWithCode(2), "");
    EXPECT_EQ(contents(path), "kept");
    EXPECT_EQ(file_count(folder), 5);
  }
}

TEST(writer, creates_the_file_that_a_link_names) {
  const scratch_folder folder;
  fs::create_symlink("x.mtx", folder.path("link"));
  write_vector(folder.path("link"), std::vector{2.5}, "new");
  EXPECT_TRUE(fs::is_symlink(folder.path("link")));
  EXPECT_EQ(read_vector(folder.path("x.mtx"), 1), std::vector{2.5});
}

TEST(writer, checking_refuses_a_link_that_leads_nowhere) {
  const scratch_folder folder;
  fs::create_symlink("loop", folder.path("loop"));
  fs::create_symlink("absent/x.mtx", folder.path("astray"));
  EXPECT_THROW(check_writable(folder.path("loop")), input_error);
  EXPECT_THROW(check_writable(folder.path("astray")), input_error);
}

}  // namespace
}  // namespace command::testing
