// Running other programs.
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

#include "os/pending_file.hpp"
#include "os/programs.hpp"

namespace heddle::os {
namespace {

std::vector<char*> null_ended(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t k = 0; k < texts.size(); ++k) pointers[k] = const_cast<char*>(texts[k].c_str());
  return pointers;
}

std::vector<std::string> english_environment() {
  std::vector<std::string> settings{"LC_ALL=C"};
  for (char** each = environ; each != nullptr && *each != nullptr; ++each) {
    if (!std::string_view{*each}.starts_with("LC_ALL=")) settings.emplace_back(*each);
  }
  return settings;
}

/// Returns an `errno`. The child starts clear of whatever this program has done to its signals.
int start(const std::vector<std::string>& command, int output, pid_t& child) {
  const std::vector<std::string> settings = english_environment();
  const std::vector<char*> arguments = null_ended(command);
  const std::vector<char*> variables = null_ended(settings);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_t signals;
  posix_spawnattr_init(&signals);
  sigset_t set;
  sigemptyset(&set);
  posix_spawnattr_setsigmask(&signals, &set);
  sigfillset(&set);
  posix_spawnattr_setsigdefault(&signals, &set);
  posix_spawnattr_setflags(&signals, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const int status = posix_spawnp(&child, arguments[0], &files, &signals, arguments.data(), variables.data());
  posix_spawnattr_destroy(&signals);
  posix_spawn_file_actions_destroy(&files);
  return status;
}

}  // namespace

program_result run_program(const std::vector<std::string>& command) {
  // A pipe would stay open, and hang this call, if another thread forked meanwhile.
  const int output = memfd_create("heddle output", MFD_CLOEXEC);
  pid_t child = 0;
  const bool has_file = output >= 0 && fcntl(output, F_SETFL, O_APPEND) == 0;
  program_result result;
  if (const int refusal = has_file ? start(command, output, child) : errno; refusal != 0) {
    result = {.obstacle = std::generic_category().message(refusal), .failed = true, .output = {}};
  } else {
    // In a program that ignores or reaps its children, this waits all the same, but learns no status.
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    result = {.obstacle = {}, .failed = status != 0, .output = contents_of(output)};
  }
  if (output >= 0) close(output);
  return result;
}

void become_sibling(const std::string& name, char** arguments) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
  execv(program.c_str(), arguments);
  const std::error_code why{errno, std::generic_category()};
  throw std::filesystem::filesystem_error{"can't start a program", program, why};
}

}  // namespace heddle::os
