// Where a call was made.
#pragma once

#include "heddle/kernel/config.hpp"

namespace heddle {

/// A file and line in the caller's source. Unlike the standard's, it works in kernels, and a binding for
/// another language can fill it in.
class source_location {
 public:
  source_location() = default;
  HEDDLE_FUNCTION constexpr source_location(const char* file, int line) : file_{file}, line_{line} {}

  HEDDLE_FUNCTION static constexpr source_location current(const char* file = __builtin_FILE(),
                                                           int line = __builtin_LINE()) {
    return {file, line};
  }

  HEDDLE_FUNCTION constexpr const char* file_name() const { return file_; }
  /// Zero where the place is unknown.
  HEDDLE_FUNCTION constexpr int line() const { return line_; }

 private:
  const char* file_ = "";
  int line_ = 0;
};

}  // namespace heddle
