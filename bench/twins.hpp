// Six kernels, each as a lambda and as a text. The tests compare their bits, and the benchmarks their speed.
#pragma once

#include <heddle/atomic.hpp>
#include <heddle/heddle.hpp>
#include <heddle/math.hpp>
#include <heddle/random.hpp>
#include <heddle/runtime_kernel.hpp>
#include <heddle/team.hpp>

namespace twins {

namespace hd = heddle;
using hd::index_t;
using floats = hd::array<float>;
using field = hd::array<double, 3>;
using matrix = hd::array<float, 2>;

inline const hd::runtime_kernel& triad_text() {
  static const hd::runtime_kernel text{"triad", "float* a, const float* b, const float* c, float s",
                                       "a[i] = b[i] + s * c[i];"};
  return text;
}
inline void triad(const hd::queue& q, floats& to, const floats& first, const floats& second, float s) {
  const auto a = hd::out(q, to);
  const auto b = hd::in(q, first);
  const auto c = hd::in(q, second);
  hd::for_each(q, a.size(), HEDDLE_KERNEL((index_t i) { a[i] = b[i] + s * c[i]; }));
}

inline const hd::runtime_kernel& stencil_text() {
  static const hd::runtime_kernel text{"stencil", "hd::view<const double, 3> u, hd::view<double, 3> v",
                                       "v(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, "
                                       "j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k);"};
  return text;
}
inline void stencil(const hd::queue& q, const field& from, field& to) {
  const auto u = hd::in(q, from);
  const auto v = hd::out(q, to);
  hd::for_each(q, from.bounds().grow(-1), HEDDLE_KERNEL((index_t i, index_t j, index_t k) {
    v(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k);
  }));
}

inline const hd::runtime_kernel& dot_text() {
  static const hd::runtime_kernel text{"dot", "const float* x, const float* y", "return x[i] * y[i];"};
  return text;
}
inline float dot(const hd::queue& q, const floats& first, const floats& second) {
  const auto x = hd::in(q, first);
  const auto y = hd::in(q, second);
  return hd::reduce(q, x.size(), hd::op::sum<float>{}, HEDDLE_KERNEL((index_t i) { return x[i] * y[i]; })).get();
}

inline const hd::runtime_kernel& gather_text() {
  static const hd::runtime_kernel text{"gather", "float* y, const float* x, const int* index",
                                       "y[i] = x[index[i]];"};
  return text;
}
inline void gather(const hd::queue& q, floats& to, const floats& from, const hd::array<int>& places) {
  const auto y = hd::out(q, to);
  const auto x = hd::in(q, from);
  const auto index = hd::in(q, places);
  hd::for_each(q, y.size(), HEDDLE_KERNEL((index_t i) { y[i] = x[index[i]]; }));
}

inline const hd::runtime_kernel& histogram_text() {
  static const hd::runtime_kernel text{"histogram", "int* counts, const int* bin",
                                       "hd::atomic_ref{counts[bin[i]]} += 1;"};
  return text;
}
inline void histogram(const hd::queue& q, hd::array<int>& to, const hd::array<int>& bins) {
  const auto counts = hd::inout(q, to);
  const auto bin = hd::in(q, bins);
  hd::for_each(q, bin.size(), HEDDLE_KERNEL((index_t i) { hd::atomic_ref{counts[bin[i]]} += 1; }));
}

inline const hd::runtime_kernel& softmax_text() {
  static const hd::runtime_kernel text{"softmax", "hd::view<const float, 2> x, hd::view<float, 2> y", R"(
    const float top = team.reduce(x.extent(1), hd::op::max<float>{}, [=](index_t c) { return x(i, c); });
    const float sum = team.reduce(x.extent(1), hd::op::sum<float>{}, [=](index_t c) { return y(i, c) = exp(x(i, c) - top); });
    team.for_each(x.extent(1), [=](index_t c) { y(i, c) /= sum; });)"};
  return text;
}
inline void softmax(const hd::queue& q, const matrix& from, matrix& to) {
  const auto x = hd::in(q, from);
  const auto y = hd::inout(q, to);
  hd::for_each_team(q, x.extent(0), HEDDLE_KERNEL((hd::team & team) {
    const index_t i = team.index();
    const float top = team.reduce(x.extent(1), hd::op::max<float>{}, [=](index_t c) { return x(i, c); });
    const float sum = team.reduce(x.extent(1), hd::op::sum<float>{}, [=](index_t c) { return y(i, c) = hd::math::exp(x(i, c) - top); });
    team.for_each(x.extent(1), [=](index_t c) { y(i, c) /= sum; });
  }));
}

/// Numbers in [0, limit), from stream `i` of the seed for element `i`.
template <class T, int Rank>
hd::array<T, Rank> random_array(const hd::queue& q, const hd::box<Rank>& bounds, int seed, T limit) {
  hd::array<T, Rank> made{q, bounds};
  const auto flat = hd::out(q, made).flat();
  hd::for_each(q, flat.size(), HEDDLE_KERNEL((index_t i) { flat[i] = static_cast<T>(hd::philox{seed, i}.uniform() * limit); }));
  return made;
}

}  // namespace twins
