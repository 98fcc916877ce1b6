// Files of code that are installed with a program, and that any of its users may load.
#pragma once

#include <string>
#include <string_view>

namespace heddle::os {

/// The folder that holds the running program, or nothing.
std::string program_folder();

/// A folder that is only read. It and its files count only if nobody can write them but this user, root, or
/// the owner of the program or of this library's folder, who could change what runs in any case.
class trusted_folder {
 public:
  explicit trusted_folder(std::string path);
  trusted_folder(const trusted_folder&) = delete;
  trusted_folder& operator=(const trusted_folder&) = delete;
  ~trusted_folder();

  /// The file's bytes, or none if it is missing or is refused.
  std::string read(const std::string& name);
  /// Why the folder, or the last file that was refused, can't be used. Otherwise empty.
  const std::string& obstacle() const { return obstacle_; }

 private:
  bool accept(int opened, const std::string& path);

  std::string path_;
  std::string obstacle_;
  int descriptor_ = -1;
};

/// Replaces a file in `folder`, which is made if need be. Whatever the umask, a `trusted_folder` accepts what
/// this makes. Throws `errc::file`.
void publish_file(const std::string& folder, const std::string& name, std::string_view bytes);

}  // namespace heddle::os
