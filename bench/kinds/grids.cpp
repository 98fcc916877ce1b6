#include "grids.hpp"

#include <heddle/math.hpp>

#include "suite.hpp"

namespace bench::kinds {
namespace {

void stencil_27(const trial& t) {
  const int side = t.size(160, 384);
  const hd::box cube{side, side, side};
  const auto from = t.random<double>(cube, 1);
  hd::array<double, 3> to{t.q, cube};
  const auto u = hd::in(t.q, from);
  const auto v = hd::out(t.q, to);
  const auto kernel = HEDDLE_KERNEL((index_t i, index_t j, index_t k) { v(i, j, k) = smoothed(u, i, j, k); });
  t.time(smoothing{side, from.data(), to.data()}, t.answer_in<double>(to), 1e-14,
         [&] { hd::for_each(t.q, cube.grow(-1), kernel); });
}

/// The stencil is symmetric, so the baselines get the same answer from the same memory, taken by rows.
void column_major(const trial& t) {
  const int side = t.size(1500, 6000);
  const hd::column_major_box square{side, side};
  const auto heat = t.random<float, float, 2>(square, 1);
  const auto conductivity = t.random<float, float, 2>(square, 2);
  hd::array<float, 2> to{t.q, square};
  const auto u = hd::in(t.q, heat.data(), square);
  const auto c = hd::in(t.q, conductivity.data(), square);
  const auto v = hd::out(t.q, to.data(), square);
  const auto kernel = HEDDLE_KERNEL((int i, int j) { v(i, j) = diffused(u, c, i, j); });
  t.time(diffusion{side, heat.data(), conductivity.data(), to.data()}, t.answer_in<float>(to), 1e-5,
         [&] { hd::for_each(t.q, square.grow(-1), kernel); });
}

void int_indices(const trial& t) {
  const int side = t.size(1500, 6000);
  const hd::box square{side, side};
  const auto heat = t.random<float>(square, 1);
  const auto conductivity = t.random<float>(square, 2);
  hd::array<float, 2> to{t.q, square};
  const auto u = hd::in(t.q, heat);
  const auto c = hd::in(t.q, conductivity);
  const auto v = hd::out(t.q, to);
  const auto kernel = HEDDLE_KERNEL((int i, int j) { v(i, j) = diffused(u, c, i, j); });
  t.time(diffusion{side, heat.data(), conductivity.data(), to.data()}, t.answer_in<float>(to), 1e-5,
         [&] { hd::for_each(t.q, square.grow(-1), kernel); });
}

void vectors(const trial& t) {
  const int count = t.size(1'000'000, 16'000'000);
  const auto velocity = t.random<vector3, float>({count}, 1);
  const auto field = t.random<vector3, float>({count}, 2);
  hd::array<vector3> to{t.q, count};
  const auto v = hd::in(t.q, velocity);
  const auto b = hd::in(t.q, field);
  const auto next = hd::out(t.q, to);
  const auto kernel = HEDDLE_KERNEL((index_t i) { next[i] = turned(v[i], b[i]); });
  t.time(turning{count, velocity.data(), field.data(), to.data()}, t.answer_in<float>(to), 1e-6,
         [&] { hd::for_each(t.q, count, kernel); });
}

void n_by_3(const trial& t) {
  const int count = t.size(500'000, 8'000'000);
  const hd::box rows{count, 3};
  const auto velocity = t.random<double>(rows, 1);
  const auto force = t.random<double>(rows, 2);
  const auto lightness = t.random<double>({count}, 3);
  hd::array<double, 2> to{t.q, rows};
  const auto v = hd::in(t.q, velocity);
  const auto f = hd::in(t.q, force);
  const auto w = hd::in(t.q, lightness);
  const auto next = hd::out(t.q, to);
  const kicking problem{count, velocity.data(), force.data(), lightness.data(), to.data()};
  const auto kernel = HEDDLE_KERNEL((index_t i, index_t c) { next(i, c) = kicked(v(i, c), f(i, c), w[i]); });
  t.time(problem, t.answer_in<double>(to), 1e-15, [&] { hd::for_each(t.q, rows, kernel); });
}

struct heddle_maths {
  BENCH_SHARED static double exp(double x) { return hd::math::exp(x); }
  BENCH_SHARED static double log(double x) { return hd::math::log(x); }
  BENCH_SHARED static double erf(double x) { return hd::math::erf(x); }
};

void maths(const trial& t) {
  const int count = t.size(500'000, 16'000'000);
  const auto spot = t.random<double>({count}, 1);
  const auto term = t.random<double>({count}, 2);
  hd::array<double> to{t.q, count};
  const auto s = hd::in(t.q, spot);
  const auto years = hd::in(t.q, term);
  const auto price = hd::out(t.q, to);
  const auto kernel = HEDDLE_KERNEL((index_t i) { price[i] = call_price<heddle_maths>(s[i], years[i]); });
  t.time(pricing{count, spot.data(), term.data(), to.data()}, t.answer_in<double>(to), 1e-13,
         [&] { hd::for_each(t.q, count, kernel); });
}

const add_kernel added[] = {{"grids/stencil-27", stencil_27},
                            {"grids/int-indices", int_indices},
                            {"grids/column-major", column_major},
                            {"grids/vectors", vectors},
                            {"grids/n-by-3", n_by_3},
                            {"grids/maths", maths}};

}  // namespace
}  // namespace bench::kinds
