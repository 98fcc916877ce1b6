// The cases as a user of Kokkos would write them, on arrays that the benchmark owns.
#pragma once

#include <cstddef>
#include <cstdint>

// Without Kokkos, nothing defines or calls these. Weak declarations let the calls link all the same.
namespace bench::kokkos {

/// Starts Kokkos if need be, and waits for its work.
[[gnu::weak]] void fence();

// On the GPU.
[[gnu::weak]] void triad(float* a, const float* b, const float* c, float scale, std::int64_t n);
[[gnu::weak]] void triad(double* a, const double* b, const double* c, double scale, std::int64_t n);
[[gnu::weak]] void stencil(double* to, const double* from, int side, double centre, double neighbour,
                           bool chosen_tile);
[[gnu::weak]] void increment(float* x, int n);
[[gnu::weak]] double dot(const double* x, const double* y, std::int64_t n);
[[gnu::weak]] void parallel_scan(const std::uint32_t* from, std::uint32_t* to, std::int64_t n);
/// The ready-made algorithm, which calls Thrust.
[[gnu::weak]] void inclusive_scan(const std::uint32_t* from, std::uint32_t* to, std::int64_t n);
[[gnu::weak]] void sort(std::uint32_t* keys, std::int64_t n);
[[gnu::weak]] void allocate_and_free(std::size_t bytes);

// On one core. On the host, nvcc calls a `KOKKOS_LAMBDA` through a pointer, and can inline only a functor.
[[gnu::weak]] void saxpy_by_lambda(std::int64_t n, float a, const float* x, float* y);
[[gnu::weak]] void saxpy_by_functor(std::int64_t n, float a, const float* x, float* y);

}  // namespace bench::kokkos
