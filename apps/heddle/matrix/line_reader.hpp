#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "matrix/input_file.hpp"

namespace command {

/// Reads a text file or a pipe once, line by line, in constant memory. Lines end in LF, CRLF or CR.
class line_reader {
 public:
  static constexpr std::size_t max_line_bytes = std::size_t{1} << 20U;

  /// Skips a UTF-8 byte-order mark. Throws `input_error` if `path` can't be read, or isn't text, plain or
  /// gzipped.
  explicit line_reader(std::string path);

  /// The next line without its ending, valid until the next call; nothing at the end of the file.
  std::optional<std::string_view> next();

  [[nodiscard]] const std::string& path() const { return file_.path(); }

  /// The number of the last line returned, from 1.
  [[nodiscard]] std::int64_t line() const { return line_; }

  /// Throws an `input_error` for the last line returned, or for the archive if that is damaged.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  bool refill();

  mutable input_file file_;  // `fail` reads on.
  std::vector<char> buffer_;
  std::string_view unread_;
  std::int64_t line_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace command
