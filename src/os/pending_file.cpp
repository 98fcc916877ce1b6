#include "os/pending_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>

#include "os/process.hpp"
#include "support/formatted.hpp"

namespace heddle::os {
namespace {

namespace fs = std::filesystem;

constexpr unsigned for_everyone = 0666;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error{errno, std::generic_category()};
}

/// The links in /proc, where /dev/stdout and /dev/fd/3 lead, stand for open files and not for their names.
bool names_a_descriptor(const fs::path& link) {
  struct statfs folder{};
  return statfs((link.parent_path() / ".").c_str(), &folder) == 0 && folder.f_type == PROC_SUPER_MAGIC;
}

/// True for a file behind standard output or error, or behind a descriptor that appends, as after `3>>log`.
bool holds_other_output(const fs::path& target) {
  const std::string name = target.filename();
  int descriptor = -1;
  std::from_chars(name.data(), name.data() + name.size(), descriptor);
  const int flags = fcntl(descriptor, F_GETFL);
  std::error_code not_comparable;
  return (flags != -1 && (flags & O_APPEND) != 0) || fs::equivalent(target, "/dev/stdout", not_comparable) ||
         fs::equivalent(target, "/dev/stderr", not_comparable);
}

/// The end of `target`'s links, which needn't exist yet. Empty if a rename there would put an ordinary file
/// in the place of something else.
fs::path file_to_replace(fs::path target) {
  const fs::file_status found = fs::status(target);  // This throws for a loop of links.
  if (fs::is_directory(found)) throw std::system_error{std::make_error_code(std::errc::is_a_directory)};
  // A rename would replace a file that may not be written.
  if (fs::exists(found)) require(access(target.c_str(), W_OK) == 0);
  if (fs::is_other(found)) return {};
  for (; fs::is_symlink(target); target = target.parent_path() / fs::read_symlink(target)) {
    if (names_a_descriptor(target)) return {};
  }
  return target;
}

/// Only root may give a file away, and some file systems have no modes, so each goes as far as it can.
void take_on_owner_and_mode(int draft, const fs::path& model) {
  struct stat old{};
  if (stat(model.c_str(), &old) != 0) return;
  if (fchown(draft, old.st_uid, old.st_gid) != 0) std::ignore = fchown(draft, geteuid(), old.st_gid);
  std::ignore = fchmod(draft, old.st_mode);
}

}  // namespace

bool write_all(int descriptor, std::string_view bytes) {
  // Writing past this limit would end the process with a signal.
  const off_t position = lseek(descriptor, 0, SEEK_CUR);
  if (rlimit most{}; position >= 0 && getrlimit(RLIMIT_FSIZE, &most) == 0 &&
                     static_cast<std::size_t>(position) + bytes.size() > most.rlim_cur) {
    errno = EFBIG;
    return false;
  }
  while (!bytes.empty()) {
    const ssize_t moved = ::write(descriptor, bytes.data(), bytes.size());
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(moved));
  }
  return true;
}

std::string contents_of(int file) {
  std::string text;
  std::array<char, 4096> piece{};
  for (ssize_t got = 0; (got = pread(file, piece.data(), piece.size(), static_cast<off_t>(text.size()))) > 0;)
    text.append(piece.data(), static_cast<std::size_t>(got));
  return text;
}

void pending_file::check(const fs::path& target) {
  if (!file_to_replace(target).empty()) const pending_file trial{target};
}

pending_file::pending_file(const fs::path& target)
    : folder_{AT_FDCWD}, durable_{true}, replaced_{file_to_replace(target)} {
  if (replaced_.empty()) {
    const int position = holds_other_output(target) ? O_APPEND : O_TRUNC;
    file_ = open(target.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | position, for_everyone);
    require(file_ >= 0);
    return;
  }
  open_draft(for_everyone);
  // Before anything is written, so that the draft of a private file is private too.
  take_on_owner_and_mode(file_, replaced_);
}

pending_file::pending_file(int folder, fs::path name)
    : folder_{folder}, durable_{false}, replaced_{std::move(name)} {
  open_draft(S_IRUSR | S_IWUSR);
}

void pending_file::open_draft(unsigned mode) {
  draft_ = replaced_.parent_path() / formatted(".heddle-{:016x}.part", random_word());
  file_ = openat(folder_, draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  require(file_ >= 0);
}

pending_file::~pending_file() {
  close(file_);
  if (!draft_.empty()) unlinkat(folder_, draft_.c_str(), 0);
}

void pending_file::write(const void* bytes, std::size_t count) const {
  require(write_all(file_, {static_cast<const char*>(bytes), count}));
}

void pending_file::commit() {
  if (draft_.empty()) return;
  if (durable_) require(fsync(file_) == 0);
  require(renameat(folder_, draft_.c_str(), folder_, replaced_.c_str()) == 0);
  draft_.clear();
}

}  // namespace heddle::os
