// Replacing a file whole or not at all. This is no part of the runtime, so the command may use it too.
#pragma once

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <string>
#include <system_error>
#include <tuple>

namespace heddle::support {

/// A file under construction. Until it is committed, the target stays as it was, and so does the file behind
/// a link. A pipe, a device or a name for an open descriptor is written directly. Every failure is a
/// `std::system_error`.
class pending_file {
  using path = std::filesystem::path;

 public:
  /// Throws what the constructor would, as far as that is known without opening a pipe or a device.
  static void check(const path& target) {
    if (!file_to_replace(target).empty()) const pending_file trial{target};
  }

  explicit pending_file(const path& target) : replaced_{file_to_replace(target)} {
    if (replaced_.empty()) {
      file_.reset(std::fopen(target.c_str(), holds_other_output(target) ? "ae" : "we"));
    } else {
      draft_ = replaced_.parent_path() / fmt::format(".heddle-{:08x}.part", std::random_device{}());
      file_.reset(std::fopen(draft_.c_str(), "wxe"));
    }
    require(file_ != nullptr);
    take_on_owner_and_mode();
  }
  pending_file(const pending_file&) = delete;
  pending_file& operator=(const pending_file&) = delete;
  ~pending_file() {
    std::error_code ignored;
    std::filesystem::remove(draft_, ignored);
  }

  [[nodiscard]] std::FILE* get() const { return file_.get(); }

  void write(const void* bytes, std::size_t count) const {
    require(std::fwrite(bytes, 1, count, get()) == count);
  }

  void commit() {
    require(std::fflush(get()) == 0);
    if (draft_.empty()) return;
    require(::fsync(::fileno(get())) == 0);
    std::filesystem::rename(draft_, replaced_);
  }

 private:
  struct closer {
    void operator()(std::FILE* file) const { (void)std::fclose(file); }
  };

  static void require(bool succeeded) {
    if (!succeeded) throw std::system_error{errno, std::generic_category()};
  }

  /// The links in /proc, where /dev/stdout and /dev/fd/3 lead, stand for open files and not for their names.
  static bool names_a_descriptor(const path& link) {
    struct statfs folder{};
    return ::statfs((link.parent_path() / ".").c_str(), &folder) == 0 && folder.f_type == PROC_SUPER_MAGIC;
  }

  /// True for a file behind standard output or error, or behind a descriptor that appends, as after `3>>log`.
  static bool holds_other_output(const path& target) {
    const std::string name = target.filename();
    int descriptor = -1;
    std::from_chars(name.data(), name.data() + name.size(), descriptor);
    const int flags = ::fcntl(descriptor, F_GETFL);
    std::error_code not_comparable;
    return (flags != -1 && (flags & O_APPEND) != 0) ||
           std::filesystem::equivalent(target, "/dev/stdout", not_comparable) ||
           std::filesystem::equivalent(target, "/dev/stderr", not_comparable);
  }

  /// The end of `target`'s links, which needn't exist yet. Empty if a rename there would put an ordinary file
  /// in the place of something else.
  static path file_to_replace(path target) {
    namespace fs = std::filesystem;
    const fs::file_status found = fs::status(target);  // This throws for a loop of links.
    if (fs::is_directory(found)) throw std::system_error{std::make_error_code(std::errc::is_a_directory)};
    // A rename would replace a file that may not be written.
    if (fs::exists(found)) require(::access(target.c_str(), W_OK) == 0);
    if (fs::is_other(found)) return {};
    for (; fs::is_symlink(target); target = target.parent_path() / fs::read_symlink(target)) {
      if (names_a_descriptor(target)) return {};
    }
    return target;
  }

  /// Done before anything is written, so that the draft of a private file is private too. Only root
  /// may give a file away, and some file systems have no modes, so each goes as far as it can.
  void take_on_owner_and_mode() const {
    struct stat old{};
    if (::stat(replaced_.c_str(), &old) != 0) return;
    const int draft = ::fileno(get());
    if (::fchown(draft, old.st_uid, old.st_gid) != 0) std::ignore = ::fchown(draft, ::geteuid(), old.st_gid);
    std::ignore = ::fchmod(draft, old.st_mode);
  }

  path replaced_;
  path draft_;
  std::unique_ptr<std::FILE, closer> file_;
};

}  // namespace heddle::support
