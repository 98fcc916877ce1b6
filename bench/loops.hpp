// Heddle's side of the loop cases, as a user would write it. The same code runs on every device.
#pragma once

#include "harness.hpp"

namespace bench {

inline constexpr double centre = 0.4;
inline constexpr double neighbour = 0.1;

template <class T>
void triad_by_heddle(const hd::queue& q, hd::view<T> a, hd::view<const T> b, hd::view<const T> c, T scale) {
  hd::for_each(q, a.bounds(), HEDDLE_KERNEL((hd::index_t i) { a[i] = b[i] + scale * c[i]; }));
}

inline void stencil_by_heddle(const hd::queue& q, hd::view<double, 3> v, hd::view<const double, 3> u) {
  hd::for_each(q, u.bounds().grow(-1), HEDDLE_KERNEL((hd::index_t i, hd::index_t j, hd::index_t k) {
    v(i, j, k) = centre * u(i, j, k) + neighbour * (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                                                    u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1));
  }));
}

inline double dot_by_heddle(const hd::queue& q, hd::view<const double> x, hd::view<const double> y) {
  return hd::reduce(q, x.size(), hd::op::sum<double>{}, HEDDLE_KERNEL((hd::index_t i) { return x[i] * y[i]; })).get();
}

}  // namespace bench
