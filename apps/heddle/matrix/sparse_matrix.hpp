#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace command {

/// The most rows, columns or stored entries of any input. Column indices are 32-bit, to save bandwidth.
inline constexpr std::int64_t size_limit = std::numeric_limits<std::int32_t>::max();

/// One value and its position, counted from 0.
struct entry {
  std::int32_t row = 0;
  std::int32_t column = 0;
  double value = 0;
};

/// Compressed sparse rows. Each row's columns are distinct, and ascend unless it is one rank's share of a
/// matrix. Zeros may be stored.
struct sparse_matrix {
  std::vector<std::int64_t> row_starts{0};
  std::vector<std::int32_t> columns;
  std::vector<double> values;
};

inline std::int64_t rows(const sparse_matrix& a) { return std::ssize(a.row_starts) - 1; }
inline std::int64_t nonzeros(const sparse_matrix& a) { return std::ssize(a.values); }

/// What an entry off the diagonal implies for its mirror image.
enum class symmetry : std::uint8_t { general, symmetric, skew };

/// Builds a matrix from entries in any order. Duplicates are summed in the order given.
sparse_matrix compress(std::int64_t row_count, std::span<const entry> entries, symmetry kind);

/// The value at a position, 0 where none is stored. The columns ascend.
double value_at(const sparse_matrix& a, std::int64_t row, std::int64_t column);

std::vector<double> diagonal(const sparse_matrix& a);

/// `a` times a vector of ones.
std::vector<double> row_sums(const sparse_matrix& a);

/// `a * x`, each row summed in column order.
std::vector<double> multiply(const sparse_matrix& a, std::span<const double> x);

}  // namespace command
