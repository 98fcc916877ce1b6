#include "sums.hpp"

#include <heddle/histogram.hpp>
#include <heddle/scatter.hpp>
#include <heddle/select.hpp>

#include "suite.hpp"

namespace bench::kinds {
namespace {

void short_heavy(const trial& t) {
  constexpr int count = 400;
  const auto speeds = t.random<double>({count}, 1);
  hd::scalar<double> total{t.q};
  const auto v = hd::in(t.q, speeds);
  const auto kernel = HEDDLE_KERNEL((index_t i) { return flight_time(v[i]); });
  t.time(flights{count, speeds.data(), total.data()}, t.answer_in<double>(total), 1e-9,
         [&] { hd::reduce_into(t.q, count, hd::op::sum<double>{}, total, kernel); });
}

void over_box(const trial& t) {
  const int side = t.size(130, 386);
  const hd::box cube{side, side, side};
  const auto density = t.random<double>(cube, 1);
  const auto speed = t.random<double>(cube, 2);
  hd::scalar<double> total{t.q};
  const auto rho = hd::in(t.q, density);
  const auto v = hd::in(t.q, speed);
  const auto kernel = HEDDLE_KERNEL((index_t i, index_t j, index_t k) { return energy_at(rho, v, i, j, k); });
  t.time(energy{side, density.data(), speed.data(), total.data()}, t.answer_in<double>(total), 1e-10,
         [&] { hd::reduce_into(t.q, cube.grow(-1), hd::op::sum<double>{}, total, kernel); });
}

void three_values(const trial& t) {
  const int count = t.size(4'000'000, 64'000'000);
  const auto samples = t.random<double>({count}, 1);
  hd::scalar<hd::values<double, double, double>> found{t.q};
  const auto x = hd::in(t.q, samples);
  const statistics problem{count, samples.data(), reinterpret_cast<double*>(found.data())};
  const auto kernel = HEDDLE_KERNEL((index_t i) { return x[i]; });
  t.time(problem, t.answer_in<double>(found), 1e-10, [&] {
    hd::reduce_into(t.q, count, hd::ops{hd::op::sum<double>{}, hd::op::min<double>{}, hd::op::max<double>{}},
                    found, kernel);
  });
}

template <class Problem>
struct scatter_terms {
  hd::view<const double> first;
  hd::view<const double> second;

  HEDDLE_FUNCTION void operator()(index_t i, hd::scatter_view<double> cells) const {
    Problem::terms(first[i], second[i], [&](int cell, double term) { cells[cell] += term; });
  }
};

template <class Problem>
void into_cells(const trial& t) {
  const int count = t.size(2'000'000, 32'000'000);
  const auto first = t.random<double>({count}, 1);
  const auto second = t.random<double>({count}, 2);
  hd::array<double> cells{t.q, Problem::cells};
  const scatter_terms<Problem> kernel{hd::in(t.q, first), hd::in(t.q, second)};
  t.time(Problem{count, first.data(), second.data(), cells.data()}, t.answer_in<double>(cells), 1e-10, [&] {
    hd::fill(t.q, cells, 0.0);
    hd::scatter_sum(t.q, count, cells, kernel);
  });
}

void copy_if(const trial& t) {
  constexpr int count = 8'000'000;
  const auto samples = t.random<float>({count}, 1);
  hd::array<float> to{t.q, count};
  hd::scalar<index_t> kept{t.q};
  t.time(selecting{count, samples.data(), to.data()}, t.answer_in<float>(to), 0,
         [&] { hd::copy_if_into(t.q, samples, to, kept, is_small{}); });
}

void histogram(const trial& t) {
  constexpr int count = 8'000'000;
  const auto samples = t.random<float>({count}, 1);
  hd::array<int> counts{t.q, counting::bins};
  t.time(counting{count, samples.data(), 0, 1, counts.data()}, t.answer_in<int>(counts), 0,
         [&] { hd::histogram(t.q, samples, counts, 0, 1); });
}

const add_kernel added[] = {{"sums/short-heavy", short_heavy},
                            {"sums/box", over_box},
                            {"sums/three-values", three_values},
                            {"sums/64-bins", into_cells<binning>},
                            {"sums/16-cells", into_cells<depositing>},
                            {"algorithms/copy-if", copy_if, "copy-if"},
                            {"algorithms/histogram", histogram, "histogram"},
                            {"algorithms/sort", nullptr, "sort-by-comparison"}};

}  // namespace
}  // namespace bench::kinds
