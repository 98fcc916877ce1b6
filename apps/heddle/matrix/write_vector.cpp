#include "matrix/write_vector.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "matrix/input_error.hpp"

namespace command {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error{errno, std::generic_category()};
}

// A file under construction. Unless it is committed, a replaceable target stays as it was.
class pending_file {
 public:
  // A rename would put an ordinary file in the place of a link, or of /dev/null.
  static bool is_replaceable(const fs::path& target) {
    const fs::file_status status = fs::symlink_status(target);
    return !fs::exists(status) || fs::is_regular_file(status);
  }

  explicit pending_file(const fs::path& target) : target_{target} {
    if (is_replaceable(target)) {
      draft_ = target.parent_path() / fmt::format(".heddle-{:08x}.part", std::random_device{}());
    }
    file_.reset(draft_.empty() ? std::fopen(target.c_str(), "w") : std::fopen(draft_.c_str(), "wx"));
    require(file_ != nullptr);
  }
  pending_file(const pending_file&) = delete;
  pending_file& operator=(const pending_file&) = delete;
  ~pending_file() {
    std::error_code ignored;
    fs::remove(draft_, ignored);
  }

  [[nodiscard]] std::FILE* get() const { return file_.get(); }

  void commit() {
    require(std::fflush(get()) == 0);
    if (draft_.empty()) return;
    require(::fsync(::fileno(get())) == 0);
    if (fs::exists(target_)) fs::permissions(draft_, fs::status(target_).permissions());
    fs::rename(draft_, target_);
  }

 private:
  struct closer {
    void operator()(std::FILE* file) const { (void)std::fclose(file); }
  };

  fs::path target_;
  fs::path draft_;
  std::unique_ptr<std::FILE, closer> file_;
};

[[noreturn]] void refuse(const std::string& path, const std::error_code& cause) {
  throw input_error{path, 0, "can't write it: " + cause.message()};
}

}  // namespace

void check_writable(const std::string& path) try {
  if (fs::is_directory(path)) refuse(path, std::make_error_code(std::errc::is_a_directory));
  if (fs::exists(path)) require(::access(path.c_str(), W_OK) == 0);
  if (pending_file::is_replaceable(path)) const pending_file trial{path};
} catch (const std::system_error& error) {
  refuse(path, error.code());
}

void write_vector(const std::string& path, std::span<const double> values, std::string_view comment) try {
  pending_file file{path};
  fmt::print(file.get(), "%%MatrixMarket matrix array real general\n% {}\n{} 1\n", comment, values.size());
  for (const double value : values) fmt::print(file.get(), "{}\n", value);
  file.commit();
} catch (const std::system_error& error) {
  refuse(path, error.code());
}

}  // namespace command
