#include "matrix/line_reader.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "matrix/input_error.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct foreign_format {
  std::string_view signature;
  const char* advice;
  std::size_t offset = 0;
};

constexpr const char* utf16_advice = "this is UTF-16 text. Save it as UTF-8 or ASCII";
constexpr const char* tar_advice = "this is a tar archive. Unpack it, and name the .mtx file inside";
constexpr std::array foreign_formats{
    foreign_format{"\x1F\x8B", "this file is compressed with gzip twice. Unpack it once"},
    foreign_format{"BZh",
                   "this file is compressed with bzip2. Unpack it, or pipe it from bzcat to /dev/stdin"},
    foreign_format{"\xFD\x37zXZ",
                   "this file is compressed with xz. Unpack it, or pipe it from xzcat to /dev/stdin"},
    foreign_format{"PK\3\4", "this is a zip archive. Unpack it, and name the .mtx file inside"},
    foreign_format{"\x28\xB5\x2F\xFD",
                   "this file is compressed with zstd. Unpack it, or pipe it from zstdcat to /dev/stdin"},
    foreign_format{{"ustar\0", 6}, tar_advice, 257},
    foreign_format{{"ustar  \0", 8}, tar_advice, 257},
    foreign_format{"\xFF\xFE", utf16_advice},
    foreign_format{"\xFE\xFF", utf16_advice},
};

}  // namespace

line_reader::line_reader(std::string path) : file_{std::move(path)} {
  if (!refill()) fail("the file is empty");
  for (const auto& format : foreign_formats) {
    if (unread_.substr(std::min(format.offset, unread_.size())).starts_with(format.signature))
      fail(format.advice);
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
  if (length > max_line_bytes)
    fail(heddle::formatted("the line is over the limit of {} bytes", max_line_bytes));
  const std::string_view text = unread_.substr(0, length);
  after_carriage_return_ = unread_.substr(length).starts_with('\r');
  unread_.remove_prefix(std::min(length + 1, unread_.size()));
  return text;
}

void line_reader::fail(const std::string& cause) const {
  file_.check_archive();
  throw input_error{path(), line_, cause};
}

// False when nothing was added: the file has ended, or one line fills the buffer.
bool line_reader::refill() {
  const std::size_t kept = unread_.size();
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  // It starts small, so that a short file is cheap and a fuzzer's lines cross its end, but holds a tar
  // header.
  buffer_.resize(std::clamp<std::size_t>(2 * buffer_.size(), 512, max_line_bytes + 1));
  unread_ = {buffer_.data(), kept + file_.read(std::span{buffer_}.subspan(kept))};
  return unread_.size() > kept;
}

}  // namespace command
