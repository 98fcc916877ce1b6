#include "cuda_side.hpp"

#include "../loops.hpp"

namespace bench::by_cuda {

void triad(const hd::queue& q, hd::view<double> a, hd::view<const double> b, hd::view<const double> c,
           double scale) {
  triad_by_heddle(q, a, b, c, scale);
}

void stencil(const hd::queue& q, hd::view<double, 3> v, hd::view<const double, 3> u) {
  stencil_by_heddle(q, v, u);
}

double dot(const hd::queue& q, hd::view<const double> x, hd::view<const double> y) {
  return dot_by_heddle(q, x, y);
}

}  // namespace bench::by_cuda
