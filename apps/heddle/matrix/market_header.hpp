#pragma once

#include <cstdint>

#include "matrix/line_reader.hpp"
#include "matrix/sparse_matrix.hpp"

namespace command {

/// How a Matrix Market file writes a value. A pattern has none: each entry stands for 1.
enum class value_field : std::uint8_t { real, integer, unsigned_integer, pattern };

/// What the banner and the size line claim. A vector has one column.
struct market_header {
  bool is_vector = false;
  bool is_array = false;
  value_field field = value_field::real;
  symmetry kind = symmetry::general;
  std::int64_t rows = 0;
  std::int64_t columns = 1;
  std::int64_t entries = 0;
  std::int64_t size_line = 0;
};

/// Reads up to and including the size line. Refuses complex files, and sizes over `size_limit`.
market_header read_market_header(line_reader& lines);

}  // namespace command
