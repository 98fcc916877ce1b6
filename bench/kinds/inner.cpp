#include "inner.hpp"

#include "suite.hpp"

namespace bench::kinds {
namespace {

void sweep_first(const trial& t) {
  const int columns = t.size(40'000, 400'000);
  const hd::box air{80, columns};
  const auto clearness = t.random<double>(air, 1);
  const auto glow = t.random<double>(air, 2);
  hd::array<double, 2> light{t.q, air};
  const auto c = hd::in(t.q, clearness);
  const auto g = hd::in(t.q, glow);
  const auto to = hd::inout(t.q, light);
  const shining problem{80, columns, clearness.data(), glow.data(), light.data()};
  const auto kernel = HEDDLE_KERNEL(
      (index_t k, index_t j) { to(k, j) = light_below(k > 0 ? to(k - 1, j) : 0, c(k, j), g(k, j)); });
  t.time(problem, t.answer_in<double>(light), 1e-13, [&] { hd::sweep<0>(t.q, air, kernel); });
}

void tridiagonal(const trial& t) {
  const int rows = t.size(8'000, 100'000);
  constexpr int width = 200;
  const hd::box systems{rows, width};
  const auto diagonal = t.random<double>(systems, 1);
  const auto right = t.random<double>(systems, 2);
  hd::array<double, 2> factors{t.q, systems};
  hd::array<double, 2> solution{t.q, systems};
  const auto d = hd::in(t.q, diagonal);
  const auto r = hd::in(t.q, right);
  const auto f = hd::inout(t.q, factors);
  const auto x = hd::inout(t.q, solution);
  const solving problem{rows, width, diagonal.data(), right.data(), factors.data(), solution.data()};
  const auto forward = HEDDLE_KERNEL((index_t i, index_t j) {
    const elimination before = j > 0 ? elimination{f(i, j - 1), x(i, j - 1)} : elimination{};
    const elimination step = eliminated(before, d(i, j), r(i, j));
    f(i, j) = step.factor;
    x(i, j) = step.value;
  });
  const auto backward =
      HEDDLE_KERNEL((index_t i, index_t j) { x(i, j) = substituted(x(i, j + 1), f(i, j), x(i, j)); });
  t.time(problem, t.answer_in<double>(solution), 1e-13, [&] {
    hd::sweep<1>(t.q, systems, forward);
    hd::sweep<1, hd::direction::backward>(t.q, hd::box{rows, width - 1}, backward);
  });
}

void filter(const trial& t) {
  const int count = t.size(500'000, 16'000'000);
  constexpr int taps = 33;
  const auto signal = t.random<float>({count + taps}, 1);
  const auto weights = t.random<float>({taps}, 2);
  hd::array<float> to{t.q, count};
  const auto s = hd::in(t.q, signal);
  const auto w = hd::in(t.q, weights);
  const auto y = hd::out(t.q, to);
  const auto kernel = HEDDLE_KERNEL((index_t i) {
    float sum = 0;
    for (index_t k = 0; k < w.size(); ++k) sum += w[k] * s[i + k];
    y[i] = sum;
  });
  t.time(filtering{count, taps, signal.data(), weights.data(), to.data()}, t.answer_in<float>(to), 1e-5,
         [&] { hd::for_each(t.q, count, kernel); });
}

void all_pairs(const trial& t) {
  const int count = t.size(3'000, 65'000);
  const auto xs = t.random<float>({count}, 1);
  const auto ys = t.random<float>({count}, 2);
  const auto zs = t.random<float>({count}, 3);
  hd::array<float> to{t.q, count};
  const auto x = hd::in(t.q, xs);
  const auto y = hd::in(t.q, ys);
  const auto z = hd::in(t.q, zs);
  const auto sums = hd::out(t.q, to);
  const auto kernel = HEDDLE_KERNEL((index_t i) {
    const auto from_body = [=](index_t j) { return potential(x, y, z, i, j); };
    sums[i] = hd::inner_reduce(count, hd::op::sum<float>{}, from_body);
  });
  t.time(attracting{count, xs.data(), ys.data(), zs.data(), to.data()}, t.answer_in<float>(to), 1e-4,
         [&] { hd::for_each(t.q, count, kernel); });
}

const add_kernel added[] = {{"inner/sweep-first", sweep_first},
                            {"inner/tridiagonal", tridiagonal},
                            {"inner/filter", filter},
                            {"inner/all-pairs", all_pairs}};

}  // namespace
}  // namespace bench::kinds
