// Functions that calls_test.cpp's kernels call. A static library defines them.
#pragma once

#include <heddle/config.hpp>
#include <heddle/view.hpp>

namespace elsewhere {

/// `a * a - c`, whose product a REPRODUCIBLE build rounds.
HEDDLE_EXTERN HEDDLE_FUNCTION double square_less(double a, double c);

/// Checks that `by` isn't zero.
HEDDLE_EXTERN HEDDLE_FUNCTION int quotient(int number, int by);

/// Reads its own store back through a read-only view, and adds a number from a table.
HEDDLE_EXTERN HEDDLE_FUNCTION int stored_and_read(heddle::view<int> cells, int i);

}  // namespace elsewhere
