#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace command {

/// A fault in what the user gave us. Prints as `source:line: cause`; a line of 0 is left out.
class input_error : public std::runtime_error {
 public:
  input_error(const std::string& source, std::int64_t line, const std::string& cause)
      : std::runtime_error{(line > 0 ? source + ":" + std::to_string(line) : source) + ": " + cause} {}
};

}  // namespace command
