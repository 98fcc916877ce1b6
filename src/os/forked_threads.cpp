// Whether a fork left threads behind.
#include <sys/stat.h>

#include <atomic>

#include "os/process.hpp"

// It is null before glibc 2.32.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming,readability-redundant-declaration)
extern "C" [[gnu::weak, gnu::visibility("default")]] char __libc_single_threaded;

namespace heddle::os {
namespace {

std::atomic<bool> forked_among_threads{false};

/// The folder has a link for each thread, and two more.
void count_threads() {
  struct stat tasks{};
  if (stat("/proc/self/task", &tasks) != 0 || tasks.st_nlink != 3) forked_among_threads = true;
}

[[gnu::constructor]] void count_at_each_fork() {
  if (&__libc_single_threaded == nullptr) around_fork(count_threads, nullptr, nullptr);
}

}  // namespace

bool has_had_threads() {
  return &__libc_single_threaded == nullptr ? forked_among_threads.load() : __libc_single_threaded == 0;
}

}  // namespace heddle::os
