// Plain loops, sorts and scans, built with -O3 -march=native and OpenMP.
#pragma once

#include <cstdint>

namespace bench::plain {

void saxpy(std::int64_t n, float a, const float* x, float* y);
void parallel_saxpy(std::int64_t n, float a, const float* x, float* y);
void parallel_triad(std::int64_t n, double scale, const double* b, const double* c, double* a);
double parallel_dot(std::int64_t n, const double* x, const double* y);
/// The seven-point stencil over the inside of a cube.
void parallel_stencil(std::int64_t side, double centre, double neighbour, const double* from, double* to);

void gnu_parallel_sort(std::int64_t n, std::uint32_t* keys);
/// Splits the keys by their top byte, and then sorts each share, which for even keys fits a core's cache.
void parallel_radix_sort(std::int64_t n, std::uint32_t* keys, std::uint32_t* spare);

void gnu_parallel_scan(std::int64_t n, const double* from, double* to);
/// In each round a thread sums up to `block` values, and then scans them. A short block is still in its
/// cache.
void parallel_scan(std::int64_t n, std::int64_t block, const double* from, double* to);

}  // namespace bench::plain
