#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "matrix/line_reader.hpp"

namespace command {

/// Takes words and numbers off the line that `source` returned last. Each `what` names the item in errors.
class line_parser {
 public:
  line_parser(const line_reader& source, std::string_view text) : source_{&source}, rest_{text} {}

  /// True when only blanks or a `%` comment are left.
  [[nodiscard]] bool done();

  /// The next run of non-blank characters, or an empty one.
  std::string_view word();

  /// A whole number in [`low`, `high`]. It may be written as a real, as in `3.000e+00`.
  std::int64_t integer(std::string_view what, std::int64_t low, std::int64_t high);

  /// A finite double, in C or Fortran notation.
  double real(std::string_view what);

  /// Throws unless the line is done.
  void finish(std::string_view what);

 private:
  void skip_blanks();
  std::string_view required_word(std::string_view what);
  [[nodiscard]] double to_real(std::string_view text, std::string_view what) const;

  const line_reader* source_;
  std::string_view rest_;
};

/// The start of `text` in quotes, with control characters escaped, to show in a message.
std::string excerpt(std::string_view text);

}  // namespace command
