#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

struct gzFile_s;

namespace command {

/// The bytes of a file or a pipe, unpacked if it is compressed with gzip. Every failure is an `input_error`.
class input_file {
 public:
  explicit input_file(std::string path);

  /// Fills `to` unless the file ends first, and returns the number of bytes. `to` is under 2 GiB.
  std::size_t read(std::span<char> to);

  /// Reads on to an archive's checksum, and throws if it is damaged. Damage can unpack to wrong text long
  /// before zlib finds it, so call this before blaming the text.
  void check_archive();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace command
