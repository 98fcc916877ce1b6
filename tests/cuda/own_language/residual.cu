// A source in CMake's CUDA language gets the rounding of its target.
#include <heddle/reduce.hpp>

namespace {

struct residual {
  double a;
  double c;

  HEDDLE_FUNCTION double operator()(heddle::index_t /*i*/) const { return a * a - c; }
};

}  // namespace

double square_less(const heddle::queue& q, double a, double c) {
  return heddle::reduce(q, 1, heddle::op::sum<double>{}, residual{a, c}).get();
}
