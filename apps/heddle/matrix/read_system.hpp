#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "matrix/sparse_matrix.hpp"

namespace command {

/// Reads a Matrix Market matrix, and throws `input_error` if it is plainly not symmetric positive definite.
/// The full test would cost as much as a solve, so an indefinite matrix may pass.
/// It checks that each a_ii is positive, and that no |a_ij| is larger than sqrt(a_ii a_jj).
sparse_matrix read_matrix(const std::string& path);

/// Reads `length` finite values from a Matrix Market vector, or from a matrix of one row or one column.
std::vector<double> read_vector(const std::string& path, std::int64_t length);

}  // namespace command
