#include "elsewhere.hpp"

#include <heddle/kernel.hpp>

namespace elsewhere {

HEDDLE_CONSTANT int primes[]{2, 3, 5};

HEDDLE_FUNCTION double square_less(double a, double c) { return a * a - c; }

HEDDLE_FUNCTION int quotient(int number, int by) { return HEDDLE_CHECK(by != 0) ? number / by : 0; }

HEDDLE_FUNCTION int stored_and_read(heddle::view<int> cells, int i) {
  const int before = cells.as_const()[i];
  cells[i] = 10 * before;
  return cells.as_const()[i] + primes[i % 3];
}

}  // namespace elsewhere
