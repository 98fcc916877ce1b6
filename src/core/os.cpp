#include "core/os.hpp"

#include <dlfcn.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace heddle::detail::os {
namespace {

// The loader's path may be relative, so resolve it before the program can change directory.
[[gnu::constructor]] void find_library_folder() { library_folder(); }

}  // namespace

std::string proc_field(const std::string& path, std::string_view key) {
  std::ifstream file{path};
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t start = line.find_first_not_of(" \t:", key.size());
    return start == std::string::npos ? "" : line.substr(start);
  }
  return {};
}

std::uint64_t random_word() {
  std::uint64_t word = 0;
  if (getentropy(&word, sizeof word) != 0)
    throw std::system_error{errno, std::generic_category(), "getentropy"};
  return word;
}

std::string processor_name() {
  const std::string name = proc_field("/proc/cpuinfo", "model name");
  return name.empty() ? processor_architecture() : name;
}

std::string processor_architecture() {
  utsname system{};
  uname(&system);
  return system.machine;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : "";
}

const std::string& library_folder() {
  static const auto* const folder = [] {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&map_pages), &self);
    std::error_code ignored;
    return new std::string{std::filesystem::canonical(self.dli_fname, ignored).parent_path()};
  }();
  return *folder;
}

void* load_symbol(const std::string& path, const char* symbol, std::string& complaint) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) complaint = dlerror();  // NOLINT(concurrency-mt-unsafe)
  return address;
}

bool has_had_threads() { return __libc_single_threaded == 0; }

void fence_all_threads() {
  syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
  syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
}

bool can_fence_all_threads() {
  static const long commands = syscall(SYS_membarrier, MEMBARRIER_CMD_QUERY, 0, 0);
  return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0;
}

void after_fork(void (*handler)()) { around_fork(nullptr, nullptr, handler); }

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

void at_exit(void (*handler)(int status, void* argument), void* argument) { on_exit(handler, argument); }

}  // namespace heddle::detail::os
