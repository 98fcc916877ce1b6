#include "os/process.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <system_error>

namespace heddle::os {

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

bool is_switched_on(const char* name) { return !environment(name).empty() && environment(name) != "0"; }

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

core_set allowed_cores() {
  core_set allowed;
  cpu_set_t cores[sizeof allowed / sizeof(cpu_set_t)]{};
  sched_getaffinity(0, sizeof cores, cores);
  for (std::size_t core = 0; core < allowed.size(); ++core)
    allowed[core] = CPU_ISSET_S(core, sizeof cores, cores);
  return allowed;
}

void after_fork(void (*handler)()) { around_fork(nullptr, nullptr, handler); }

void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

void at_exit(void (*handler)(int status, void* argument), void* argument) { on_exit(handler, argument); }

}  // namespace heddle::os
