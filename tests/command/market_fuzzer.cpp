// A libFuzzer harness for Matrix Market files. It starts from a folder of small files, and adds to it.
// After building the default preset, build it with this one command, and then run it:
//
//   clang++-22 -std=c++20 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
//     -DFMT_HEADER_ONLY -Iapps/heddle -Isrc tests/command/market_fuzzer.cpp apps/heddle/matrix/*.cpp -lz
//     -o build/market_fuzzer build/default/src/libheddle_support.a
//
//   build/market_fuzzer -max_total_time=180 -max_len=1024 MTX_FOLDER
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "matrix/input_error.hpp"
#include "matrix/market_file.hpp"
#include "matrix/read_system.hpp"

namespace {

using namespace command;  // NOLINT(google-build-using-namespace)

void require(bool holds) {
  if (!holds) std::abort();
}

/// Whatever the reader accepts keeps the promises that the solver relies on.
void check_matrix(const sparse_matrix& a) {
  require(rows(a) > 0 && a.row_starts.front() == 0 && a.row_starts.back() == nonzeros(a));
  for (std::int64_t i = 0; i < rows(a); ++i) {
    require(value_at(a, i, i) > 0);
    std::int64_t previous = -1;
    for (std::int64_t k = a.row_starts[i]; k < a.row_starts[i + 1]; ++k) {
      const std::int64_t j = a.columns[k];
      require(j > previous && j < rows(a) && std::isfinite(a.values[k]));
      const double scale = std::max(value_at(a, i, i), value_at(a, j, j));
      require(std::abs(a.values[k] - value_at(a, j, i)) / scale < 1e-9);
      previous = j;
    }
  }
}

void check_vector(const std::string& path) {
  const market_header header = market_file{path}.header();
  // The matrix, which has earned its size, gives the length.
  const std::int64_t length = std::clamp<std::int64_t>(std::max(header.rows, header.columns), 1, 10'000);
  const std::vector<double> b = read_vector(path, length);
  require(std::ssize(b) == length && std::ranges::all_of(b, [](double x) { return std::isfinite(x); }));
}

/// A refusal names the file, in one short and printable line.
template <class Read>
void attempt(const std::string& path, const Read& read) {
  try {
    read();
  } catch (const input_error& refusal) {
    const std::string_view text = refusal.what();
    require(text.starts_with(path) && text.size() < 500);
    require(std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }));
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("matrix", 0);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size));
  attempt(path, [] { check_matrix(read_matrix(path)); });
  attempt(path, [] { check_vector(path); });
  return 0;
}
