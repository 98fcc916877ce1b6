#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "matrix/sparse_matrix.hpp"

namespace command {

/// The size of the 7-point Laplacian on `side`^3 points, known without building it.
constexpr std::int64_t poisson_rows(std::int64_t side) { return side * side * side; }
constexpr std::int64_t poisson_nonzeros(std::int64_t side) { return side * side * ((7 * side) - 6); }

/// The N of `poisson:N`, or nothing for any other name. Throws `input_error` if N is malformed or too large.
std::optional<std::int64_t> poisson_side(const std::string& name);

/// The 7-point Laplacian with Dirichlet boundaries: 6 on the diagonal and -1 for each neighbour.
sparse_matrix poisson_matrix(std::int64_t side);

}  // namespace command
