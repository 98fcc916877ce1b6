#include "matrix/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "matrix/input_error.hpp"

namespace command {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct foreign_format {
  std::string_view signature;
  const char* advice;
};

constexpr const char* utf16_advice = "this is UTF-16 text. Save it as UTF-8 or ASCII";
constexpr std::array foreign_formats{
    foreign_format{"\x1F\x8B",
                   "this file is compressed with gzip. Unpack it first, or pipe it from zcat to /dev/stdin"},
    foreign_format{"\xFF\xFE", utf16_advice},
    foreign_format{"\xFE\xFF", utf16_advice},
};

}  // namespace

line_reader::line_reader(std::string path) : path_{std::move(path)}, file_{path_, std::ios::binary} {
  if (!file_) fail("can't open it: " + std::generic_category().message(errno));
  if (!refill()) fail("the file is empty");
  for (const auto& format : foreign_formats) {
    if (unread_.starts_with(format.signature)) fail(format.advice);
  }
  if (unread_.starts_with(byte_order_mark)) unread_.remove_prefix(byte_order_mark.size());
}

std::optional<std::string_view> line_reader::next() {
  if (unread_.empty() && !refill()) return std::nullopt;
  if (std::exchange(after_carriage_return_, false) && unread_.front() == '\n') unread_.remove_prefix(1);

  const auto find_ending = [this] {
    const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
    return static_cast<std::size_t>(std::ranges::find_if(unread_, ends_line) - unread_.begin());
  };
  std::size_t length = find_ending();
  while (length == unread_.size() && refill()) length = find_ending();
  if (unread_.empty()) return std::nullopt;

  ++line_;
  if (length > max_line_bytes) fail(fmt::format("the line is over the limit of {} bytes", max_line_bytes));
  const std::string_view text = unread_.substr(0, length);
  after_carriage_return_ = unread_.substr(length).starts_with('\r');
  unread_.remove_prefix(std::min(length + 1, unread_.size()));
  return text;
}

void line_reader::fail(const std::string& cause) const { throw input_error{path_, line_, cause}; }

// False when nothing was added: the file has ended, or one line fills the buffer.
bool line_reader::refill() {
  const std::size_t kept = unread_.size();
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  // It starts small, so that a short file is cheap, and a fuzzer's lines cross its end.
  buffer_.resize(std::clamp<std::size_t>(2 * buffer_.size(), 128, max_line_bytes + 1));
  file_.read(buffer_.data() + kept, static_cast<std::streamsize>(buffer_.size() - kept));
  if (file_.bad()) fail("can't read it: " + std::generic_category().message(errno));
  unread_ = {buffer_.data(), kept + static_cast<std::size_t>(file_.gcount())};
  return unread_.size() > kept;
}

}  // namespace command
