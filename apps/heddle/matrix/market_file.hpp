#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "matrix/line_reader.hpp"
#include "matrix/market_header.hpp"
#include "matrix/sparse_matrix.hpp"

namespace command {

/// A real Matrix Market file of any shape. Memory follows what it holds, never what its header claims.
class market_file {
 public:
  /// Reads the header alone, so that a caller can refuse the shape at once.
  explicit market_file(std::string path);

  [[nodiscard]] const market_header& header() const { return header_; }

  /// Reads the rest of the file and returns the entries as stored, without their mirror images.
  std::span<const entry> read_entries();

  /// Throws an `input_error` for the size line.
  [[noreturn]] void fail_at_sizes(const std::string& cause) const;

  /// Throws an `input_error` for the last line that gave a value to this position, if any did.
  [[noreturn]] void fail_at(std::int64_t row, std::int64_t column, const std::string& cause) const;

 private:
  // Entries mostly sit on consecutive lines, so only the start of each unbroken run is kept.
  struct line_run {
    std::int64_t first_entry;
    std::int64_t first_line;
  };

  [[nodiscard]] entry next_array_position() const;
  [[nodiscard]] std::int64_t line_of(std::int64_t index) const;
  void refuse_mirrored_pairs() const;

  line_reader lines_;
  market_header header_;
  std::vector<entry> entries_;
  std::vector<line_run> runs_;
};

}  // namespace command
