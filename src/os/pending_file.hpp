// Replacing a file whole or not at all.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace heddle::os {

/// A file under construction. Until it is committed, the target stays as it was. Nothing is buffered. Every
/// failure is a `std::system_error`.
class pending_file {
 public:
  /// Throws what the constructor would, as far as that is known without opening a pipe or a device.
  static void check(const std::filesystem::path& target);

  /// For a user's file. Links are followed, and the old file's owner and mode are kept. A pipe, a device or a
  /// name for an open descriptor is written directly.
  explicit pending_file(const std::filesystem::path& target);
  /// For a disposable file in an open folder. Only this user can read it, and a crash may lose it.
  pending_file(int folder, std::filesystem::path name);
  pending_file(const pending_file&) = delete;
  pending_file& operator=(const pending_file&) = delete;
  ~pending_file();

  int descriptor() const { return file_; }
  void write(const void* bytes, std::size_t count) const;
  void write(std::string_view text) const { write(text.data(), text.size()); }
  void commit();

 private:
  void open_draft(unsigned mode);

  int folder_;
  bool durable_;
  std::filesystem::path replaced_;
  std::filesystem::path draft_;
  int file_ = -1;
};

/// Returns false, with `errno` set, unless all the bytes were written.
bool write_all(int descriptor, std::string_view bytes);
/// All that can be read of an open file, from its start.
std::string contents_of(int file);

}  // namespace heddle::os
