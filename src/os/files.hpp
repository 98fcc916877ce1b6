// Files that only this user can reach: the cache's, temporary ones, and those in memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::os {

/// A file's size and time of change as text, to tell its versions apart. Empty if it isn't there.
std::string file_stamp(const std::string& path);

/// A folder that only this user can enter. It is held open, so nobody can put another in its place. Nothing
/// here throws: where the folder can't be had, it is empty and refuses to be written.
class private_folder {
 public:
  struct file {
    std::string name;
    std::uint64_t bytes;
    std::int64_t last_use;
  };

  /// The folder `name-UID` in `parent`. Both are made if need be.
  private_folder(const std::string& parent, std::string_view name);
  private_folder(const private_folder&) = delete;
  private_folder& operator=(const private_folder&) = delete;
  ~private_folder();

  /// The file's bytes, or none if it is missing or longer than `most`. This counts as a use.
  std::string read(const std::string& name, std::uint64_t most) const;
  /// Readers see the old file or the whole new one.
  bool replace(const std::string& name, std::string_view bytes) const;
  void remove(const std::string& name) const;
  std::vector<file> files() const;

 private:
  int descriptor_ = -1;
};

/// A new folder for temporary files, which is removed with all in it. Throws `errc::file` if it can't be made
/// or written.
class scratch_folder {
 public:
  scratch_folder();
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder();

  std::string path(std::string_view name) const;
  void write(std::string_view name, std::string_view bytes) const;
  /// Empty if it isn't there.
  std::string read(std::string_view name) const;

 private:
  std::string path_;
};

/// A symbol of a library that is held in memory, or null and the loader's complaint. For `users_place` to
/// find its lines, it must be `inspectable`, which takes a file descriptor for good.
void* load_symbol_from(std::string_view library, const char* symbol, bool inspectable,
                       std::string& complaint);

}  // namespace heddle::os
