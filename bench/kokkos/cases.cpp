#include "cases.hpp"

#include <Kokkos_Core.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_StdAlgorithms.hpp>

namespace bench::kokkos {

using gpu = Kokkos::Cuda;
using index = Kokkos::IndexType<std::int64_t>;
template <class T>
using device_view = Kokkos::View<T, Kokkos::LayoutRight, gpu, Kokkos::MemoryUnmanaged>;

void fence() {
  static const Kokkos::ScopeGuard started;
  gpu{}.fence();
}

template <class T>
void any_triad(T* a, const T* b, const T* c, T scale, std::int64_t n) {
  const device_view<T*> as(a, n);
  const device_view<const T*> bs(b, n);
  const device_view<const T*> cs(c, n);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<gpu>{0, n}, KOKKOS_LAMBDA(int i) { as(i) = bs(i) + scale * cs(i); });
}

void triad(float* a, const float* b, const float* c, float scale, std::int64_t n) {
  any_triad(a, b, c, scale, n);
}
void triad(double* a, const double* b, const double* c, double scale, std::int64_t n) {
  any_triad(a, b, c, scale, n);
}

void stencil(double* to, const double* from, int side, double centre, double neighbour, bool chosen_tile) {
  // Kokkos's own layout for a GPU has the first index the fastest.
  const Kokkos::View<double***, gpu, Kokkos::MemoryUnmanaged> v(to, side, side, side);
  const Kokkos::View<const double***, gpu, Kokkos::MemoryUnmanaged> u(from, side, side, side);
  using policy = Kokkos::MDRangePolicy<gpu, Kokkos::Rank<3>>;
  const int end = side - 1;
  const policy inside =
      chosen_tile ? policy({1, 1, 1}, {end, end, end}, {64, 2, 2}) : policy({1, 1, 1}, {end, end, end});
  Kokkos::parallel_for(
      inside, KOKKOS_LAMBDA(int k, int j, int i) {
        v(k, j, i) = centre * u(k, j, i) + neighbour * (u(k, j, i - 1) + u(k, j, i + 1) + u(k, j - 1, i) +
                                                        u(k, j + 1, i) + u(k - 1, j, i) + u(k + 1, j, i));
      });
}

void increment(float* x, int n) {
  const device_view<float*> xs(x, n);
  Kokkos::parallel_for(Kokkos::RangePolicy<gpu>{0, n}, KOKKOS_LAMBDA(int i) { xs(i) += 1; });
}

double dot(const double* x, const double* y, std::int64_t n) {
  const device_view<const double*> xs(x, n);
  const device_view<const double*> ys(y, n);
  double total = 0;
  Kokkos::parallel_reduce(
      Kokkos::RangePolicy<gpu>{0, n}, KOKKOS_LAMBDA(int i, double& sum) { sum += xs(i) * ys(i); }, total);
  return total;
}

void parallel_scan(const std::uint32_t* from, std::uint32_t* to, std::int64_t n) {
  const device_view<const std::uint32_t*> in(from, n);
  const device_view<std::uint32_t*> out(to, n);
  Kokkos::parallel_scan(
      Kokkos::RangePolicy<gpu>{0, n}, KOKKOS_LAMBDA(int i, std::uint32_t& sum, bool last_pass) {
        sum += in(i);
        if (last_pass) out(i) = sum;
      });
}

void inclusive_scan(const std::uint32_t* from, std::uint32_t* to, std::int64_t n) {
  Kokkos::Experimental::inclusive_scan(gpu{}, device_view<const std::uint32_t*>(from, n),
                                       device_view<std::uint32_t*>(to, n));
}

void sort(std::uint32_t* keys, std::int64_t n) { Kokkos::sort(gpu{}, device_view<std::uint32_t*>(keys, n)); }

void allocate_and_free(std::size_t bytes) {
  const Kokkos::View<char*, gpu> memory{Kokkos::view_alloc(Kokkos::WithoutInitializing, "memory"), bytes};
}

void saxpy_by_lambda(std::int64_t n, float a, const float* x, float* y) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Kokkos::Serial, index>{0, n}, KOKKOS_LAMBDA(std::int64_t i) { y[i] += a * x[i]; });
}

struct saxpy_functor {
  float a;
  const float* x;
  float* y;
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t i) const { y[i] += a * x[i]; }
};

void saxpy_by_functor(std::int64_t n, float a, const float* x, float* y) {
  Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Serial, index>{0, n}, saxpy_functor{a, x, y});
}

}  // namespace bench::kokkos
