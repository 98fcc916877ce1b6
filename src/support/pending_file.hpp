// Replacing a file whole or not at all. This is no part of the runtime, so the command may use it too.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

namespace heddle::support {

/// A file under construction. Unless it is committed, a replaceable target stays as it was. Every failure is
/// a `std::system_error`.
class pending_file {
  using path = std::filesystem::path;

 public:
  /// A rename would put an ordinary file in the place of a link, or of /dev/null.
  static bool is_replaceable(const path& target) {
    const std::filesystem::file_status status = std::filesystem::symlink_status(target);
    return !std::filesystem::exists(status) || std::filesystem::is_regular_file(status);
  }

  /// A rename would also replace a file that may not be written.
  static void require_permission(const path& target) {
    if (std::filesystem::exists(target)) require(::access(target.c_str(), W_OK) == 0);
  }

  explicit pending_file(const path& target) : target_{target} {
    require_permission(target);
    if (is_replaceable(target)) {
      draft_ = target.parent_path() / fmt::format(".heddle-{:08x}.part", std::random_device{}());
    }
    file_.reset(draft_.empty() ? std::fopen(target.c_str(), "we") : std::fopen(draft_.c_str(), "wxe"));
    require(file_ != nullptr);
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
    if (std::filesystem::exists(target_))
      std::filesystem::permissions(draft_, std::filesystem::status(target_).permissions());
    std::filesystem::rename(draft_, target_);
  }

 private:
  struct closer {
    void operator()(std::FILE* file) const { (void)std::fclose(file); }
  };

  static void require(bool succeeded) {
    if (!succeeded) throw std::system_error{errno, std::generic_category()};
  }

  path target_;
  path draft_;
  std::unique_ptr<std::FILE, closer> file_;
};

}  // namespace heddle::support
