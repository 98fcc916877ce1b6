#include "os/trusted_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <tuple>
#include <utility>

#include "heddle/error.hpp"
#include "os/libraries.hpp"
#include "os/pending_file.hpp"
#include "support/formatted.hpp"

namespace heddle::os {
namespace {

namespace fs = std::filesystem;

bool owns(uid_t user, const std::string& path) {
  struct stat about{};
  return stat(path.c_str(), &about) == 0 && about.st_uid == user;
}

bool is_trusted(uid_t user) {
  return user == 0 || user == geteuid() || owns(user, "/proc/self/exe") || owns(user, library_folder());
}

}  // namespace

std::string program_folder() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored).parent_path();
}

trusted_folder::trusted_folder(std::string path) : path_{std::move(path)} {
  const int opened = open(path_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (accept(opened, path_)) descriptor_ = opened;
}

trusted_folder::~trusted_folder() {
  if (descriptor_ >= 0) close(descriptor_);
}

// It looks at what was opened, since a path could lead elsewhere by now. It closes what it refuses.
bool trusted_folder::accept(int opened, const std::string& path) {
  struct stat about{};
  if (opened < 0 || fstat(opened, &about) != 0) {
    const std::string why = std::generic_category().message(errno);
    obstacle_ = formatted("{} can't be read ({})", path, why);
  } else if (!is_trusted(about.st_uid)) {
    obstacle_ = formatted("{} belongs to another user (give it to the program's owner)", path);
  } else if ((about.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    obstacle_ = formatted("other users can write {} (run chmod -R go-w on the folder)", path);
  } else {
    return true;
  }
  if (opened >= 0) close(opened);
  return false;
}

std::string trusted_folder::read(const std::string& name) {
  if (descriptor_ < 0) return {};
  const std::string path = formatted("{}/{}", path_, name);
  const int opened = openat(descriptor_, name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if ((opened < 0 && errno == ENOENT) || !accept(opened, path)) return {};
  std::string bytes = contents_of(opened);
  close(opened);
  return bytes;
}

void publish_file(const std::string& folder, const std::string& name, std::string_view bytes) try {
  if (fs::create_directories(folder)) fs::permissions(folder, fs::perms{0755});
  pending_file made{fs::path{folder} / name};
  std::ignore = fchmod(made.descriptor(), 0644);  // Some file systems have no modes.
  made.write(bytes);
  made.commit();
} catch (const std::system_error& failure) {
  throw error{errc::file, formatted("can't save a kernel in {}: {}", folder, failure.code().message())};
}

}  // namespace heddle::os
