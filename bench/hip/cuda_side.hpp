// The loops of loops.hpp, built for CUDA.
#pragma once

#include "../harness.hpp"

namespace bench::by_cuda {

HEDDLE_API void triad(const hd::queue& q, hd::view<double> a, hd::view<const double> b,
                      hd::view<const double> c, double scale);
HEDDLE_API void stencil(const hd::queue& q, hd::view<double, 3> v, hd::view<const double, 3> u);
HEDDLE_API double dot(const hd::queue& q, hd::view<const double> x, hd::view<const double> y);

}  // namespace bench::by_cuda
