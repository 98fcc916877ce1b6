#include "matrix/write_vector.hpp"

#include <system_error>
#include <utility>

#include "matrix/input_error.hpp"
#include "os/pending_file.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

using heddle::os::pending_file;

[[noreturn]] void refuse(const std::string& path, const std::error_code& cause) {
  throw input_error{path, 0, "can't write it: " + cause.message()};
}

}  // namespace

void check_writable(const std::string& path) try {
  pending_file::check(path);
} catch (const std::system_error& error) {
  refuse(path, error.code());
}

void write_vector(const std::string& path, std::span<const double> values, std::string_view comment) {
  write_vector(path, std::ssize(values), [values] { return values; }, comment);
}

void write_vector(const std::string& path, std::int64_t length,
                  const std::function<std::span<const double>()>& next_part, std::string_view comment) try {
  pending_file file{path};
  constexpr std::size_t piece_bytes = std::size_t{1} << 16U;
  std::string piece =
      heddle::formatted("%%MatrixMarket matrix array real general\n% {}\n{} 1\n", comment, length);
  for (std::int64_t written = 0; written < length;) {
    const std::span<const double> values = next_part();
    for (const double value : values) {
      piece += heddle::formatted("{}\n", value);
      if (piece.size() >= piece_bytes) file.write(std::exchange(piece, {}));
    }
    written += std::ssize(values);
  }
  file.write(piece);
  file.commit();
} catch (const std::system_error& error) {
  refuse(path, error.code());
}

}  // namespace command
