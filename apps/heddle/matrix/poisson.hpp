#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "matrix/sparse_matrix.hpp"

namespace command {

/// The size of the 7-point Laplacian on `side`^3 points, known without building it.
constexpr std::int64_t poisson_rows(std::int64_t side) { return side * side * side; }
constexpr std::int64_t poisson_nonzeros(std::int64_t side) { return side * side * ((7 * side) - 6); }

/// The largest that one process can hold.
inline constexpr std::int64_t max_poisson_side = 674;

/// The N of `poisson:N`, or nothing for any other name. Throws `input_error` if N is malformed or too large.
std::optional<std::int64_t> poisson_side(const std::string& name, std::int64_t max_side = max_poisson_side);

/// Calls `visit(column, value)`, in column order, for a row of the 7-point Laplacian with Dirichlet
/// boundaries: 6 on the diagonal and -1 for each neighbour.
template <class Visitor>
void visit_poisson_row(std::int64_t side, std::int64_t row, const Visitor& visit) {
  for (const std::int64_t stride : {side * side, side, std::int64_t{1}}) {
    if (row / stride % side > 0) visit(row - stride, -1.0);
  }
  visit(row, 6.0);
  for (const std::int64_t stride : {std::int64_t{1}, side, side * side}) {
    if (row / stride % side < side - 1) visit(row + stride, -1.0);
  }
}

sparse_matrix poisson_matrix(std::int64_t side);

}  // namespace command
