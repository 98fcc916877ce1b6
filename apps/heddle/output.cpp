#include "output.hpp"

#include <cerrno>
#include <iostream>
#include <nlohmann/json.hpp>
#include <system_error>
#include "support/formatted.hpp"

namespace command {
namespace {

constexpr std::string_view erase_line = "\r\x1B[K";

}  // namespace

void print_line(std::string_view text) {
  if (!(std::cout << text << '\n' << std::flush)) {
    throw std::system_error{errno, std::generic_category(), "can't write to standard output"};
  }
}

void print_json(const nlohmann::ordered_json& object) {
  print_line(object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace));
}

void complain(std::string_view message) {
  // The runtime's errors come with the prefix.
  constexpr std::string_view prefix = "heddle: ";
  std::cerr << (message.starts_with(prefix) ? "" : prefix) << message << '\n';
}

std::string format_bytes(std::uint64_t bytes) {
  const auto amount = static_cast<double>(bytes);
  if (amount >= 0x1p30) return heddle::formatted("{:.1f} GiB", amount / 0x1p30);
  if (amount >= 0x1p20) return heddle::formatted("{:.1f} MiB", amount / 0x1p20);
  return heddle::formatted("{:.0f} KiB", amount / 0x1p10);
}

status_line::~status_line() {
  if (shown_) std::cerr << erase_line;
}

void status_line::show(std::string_view text) {
  std::cerr << erase_line << text;
  shown_ = true;
}

}  // namespace command
