// Plain loops, built with -O3 -march=native and OpenMP.
#pragma once

#include <cstdint>

namespace bench::plain {

void saxpy(std::int64_t n, float a, const float* x, float* y);
void parallel_saxpy(std::int64_t n, float a, const float* x, float* y);
void parallel_triad(std::int64_t n, double scale, const double* b, const double* c, double* a);
double parallel_dot(std::int64_t n, const double* x, const double* y);
/// The seven-point stencil over the inside of a cube.
void parallel_stencil(std::int64_t side, double centre, double neighbour, const double* from, double* to);

}  // namespace bench::plain
