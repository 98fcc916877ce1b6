#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace command {

/// In order of severity.
enum class exit_status : std::uint8_t { success = 0, not_converged = 1, runs_differ = 1, refused = 2 };

/// Prints a line on standard output at once. Throws if it can't be written.
void print_line(std::string_view text);

/// Prints an object on one line. Bytes that aren't UTF-8 become U+FFFD.
void print_json(const nlohmann::ordered_json& object);

/// Prints `heddle: message` on standard error.
void complain(std::string_view message);

/// As in `1.5 GiB`.
std::string format_bytes(std::uint64_t bytes);

/// One line of standard error that is rewritten in place, and erased with the object. For terminals only.
class status_line {
 public:
  status_line() = default;
  status_line(const status_line&) = delete;
  status_line& operator=(const status_line&) = delete;
  ~status_line();

  void show(std::string_view text);

 private:
  bool shown_ = false;
};

}  // namespace command
