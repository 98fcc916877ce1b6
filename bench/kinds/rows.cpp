#include "rows.hpp"

#include <algorithm>
#include <cmath>
#include <heddle/math.hpp>
#include <heddle/reduce_along.hpp>
#include <heddle/reduce_segments.hpp>

#include "suite.hpp"

namespace bench::kinds {
namespace {

void team_sums(const trial& t) {
  const int rows = t.size(100'000, 1'000'000);
  constexpr int width = 48;
  const auto from = t.random<float>(hd::box{rows, width}, 1);
  hd::array<float> to{t.q, rows};
  const auto m = hd::in(t.q, from);
  const auto sums = hd::out(t.q, to);
  t.time(row_sums{rows, width, from.data(), to.data()}, t.answer_in<float>(to), 1e-4, [&] {
    hd::for_each_team(t.q, rows, HEDDLE_KERNEL((hd::team& team) {
      const index_t row = team.index();
      const float sum = team.reduce(m.extent(1), hd::op::sum<float>{}, [=](index_t j) { return m(row, j); });
      team.single([=] { sums[row] = sum; });
    }));
  });
}

void sums_along_rows(const trial& t, int rows, int width) {
  const auto from = t.random<float>(hd::box{rows, width}, 1);
  hd::array<float> to{t.q, rows};
  const auto m = hd::in(t.q, from);
  const auto element = HEDDLE_KERNEL((index_t i, index_t j) { return m(i, j); });
  t.time(row_sums{rows, width, from.data(), to.data()}, t.answer_in<float>(to), 1e-4,
         [&] { hd::reduce_along<1>(t.q, from.bounds(), hd::op::sum<float>{}, to, element); });
}

void few_long(const trial& t) { sums_along_rows(t, 8, t.size(1'000'000, 8'000'000)); }
void many_short(const trial& t) { sums_along_rows(t, t.size(1'000'000, 8'000'000), 8); }

void sums_of_segments(const trial& t, int rows, int width) {
  const auto from = t.random<float>({index_t{rows} * width}, 1);
  std::vector<int> starts(rows + 1);
  for (int row = 0; row <= rows; ++row) starts[row] = row * width;
  hd::array<int> offsets{t.q, rows + 1};
  hd::copy(t.q, starts, offsets);
  hd::array<float> to{t.q, rows};
  const auto x = hd::in(t.q, from);
  const auto element = HEDDLE_KERNEL((index_t k) { return x[k]; });
  t.time(row_sums{rows, width, from.data(), to.data()}, t.answer_in<float>(to), 1e-4,
         [&] { hd::reduce_segments(t.q, offsets, hd::op::sum<float>{}, to, element); });
}

void long_segments(const trial& t) { sums_of_segments(t, 8, t.size(1'000'000, 8'000'000)); }
void short_segments(const trial& t) { sums_of_segments(t, t.size(1'000'000, 8'000'000), 8); }

void team_softmax(const trial& t) {
  const int rows = t.size(40'000, 500'000);
  const auto from = t.random<float>(hd::box{rows, 80}, 1);
  hd::array<float, 2> to{t.q, from.bounds()};
  const auto x = hd::in(t.q, from);
  const auto y = hd::out(t.q, to);
  t.time(softmax{rows, 80, from.data(), to.data()}, t.answer_in<float>(to), 1e-7, [&] {
    hd::for_each_team(t.q, rows, HEDDLE_KERNEL((hd::team& team) {
      const index_t row = team.index();
      const index_t width = x.extent(1);
      const float largest = team.reduce(width, hd::op::max<float>{}, [=](index_t j) { return x(row, j); });
      const auto raise = [=](index_t j) { return y(row, j) = hd::math::exp(x(row, j) - largest); };
      const float scale = 1 / team.reduce(width, hd::op::sum<float>{}, raise);
      team.for_each(width, [=](index_t j) { y(row, j) *= scale; });
    }));
  });
}

/// A square matrix whose entries lie in a band, as a mesh's do, and the vectors of a product.
struct sparse_system {
  int rows;
  hd::array<int> offsets;
  hd::array<int> columns;
  hd::array<double> values;
  hd::array<double> x;
  hd::array<double> y;

  sparse_system(const trial& t, int size, const std::function<int(int row)>& length_of) : rows{size} {
    std::vector<int> starts{0};
    std::vector<int> places;
    for (int row = 0; row < rows; ++row) {
      auto column = static_cast<std::uint64_t>(row);
      for (int left = length_of(row); left > 0; --left) {
        column += 1 + random_bits(std::ssize(places), 4) % 8;
        places.push_back(static_cast<int>(column % rows));
      }
      starts.push_back(static_cast<int>(places.size()));
    }
    offsets = {t.q, std::ssize(starts)};
    columns = {t.q, std::ssize(places)};
    hd::copy(t.q, starts, offsets);
    hd::copy(t.q, places, columns);
    values = t.random<double>(columns.bounds(), 1);
    x = t.random<double>({rows}, 2);
    y = {t.q, rows};
  }

  void time(const trial& t, const std::function<void()>& step) {
    const sparse_product problem{rows, offsets.data(), columns.data(), values.data(), x.data(), y.data()};
    t.time(problem, t.answer_in<double>(y), 1e-11, step);
  }
};

/// The term of each entry of the matrix.
struct entry_product {
  hd::view<const int> columns;
  hd::view<const double> values;
  hd::view<const double> x;

  entry_product(const hd::queue& q, const sparse_system& s)
      : columns{hd::in(q, s.columns)}, values{hd::in(q, s.values)}, x{hd::in(q, s.x)} {}

  HEDDLE_FUNCTION double operator()(index_t k) const { return values[k] * x[columns[k]]; }
};

int between(int least, int most, int row) {
  return least + static_cast<int>(random_bits(row, 3) % (most - least + 1));
}

void team_csr(const trial& t) {
  sparse_system s{t, t.size(50'000, 500'000), [](int row) { return between(32, 80, row); }};
  const entry_product term{t.q, s};
  const auto offsets = hd::in(t.q, s.offsets);
  const auto y = hd::out(t.q, s.y);
  s.time(t, [&] {
    hd::for_each_team(t.q, s.rows, HEDDLE_KERNEL((hd::team& team) {
      const index_t row = team.index();
      const index_t first = offsets[row];
      const index_t length = offsets[row + 1] - first;
      const auto sum = team.reduce(length, hd::op::sum<double>{}, [=](index_t k) { return term(first + k); });
      team.single([=] { y[row] = sum; });
    }));
  });
}

void csr(const trial& t) {
  sparse_system s{t, t.size(200'000, 2'000'000), [](int row) { return between(5, 27, row); }};
  const entry_product term{t.q, s};
  const auto offsets = hd::in(t.q, s.offsets);
  const auto y = hd::out(t.q, s.y);
  s.time(t, [&] {
    hd::for_each(t.q, s.rows, HEDDLE_KERNEL((index_t row) {
      double sum = 0;
      for (index_t k = offsets[row]; k < offsets[row + 1]; ++k) sum += term(k);
      y[row] = sum;
    }));
  });
}

void power_law(const trial& t) {
  const int rows = t.size(200'000, 2'000'000);
  // Each row's length follows a Pareto law, and early rows are longer, as a growing graph's oldest nodes are.
  sparse_system s{t, rows, [rows](int row) {
                    const double chance = static_cast<double>(random_bits(row, 3) % 1'000'000 + 1) / 1e6;
                    const double age = std::sqrt(rows / (row + 1.0));
                    return static_cast<int>(std::min(2.5 * age * std::pow(chance, -0.7), 50'000.0));
                  }};
  const entry_product term{t.q, s};
  s.time(t, [&] { hd::reduce_segments(t.q, s.offsets, hd::op::sum<double>{}, s.y, term); });
}

const add_kernel added[] = {{"rows/team-sums", team_sums},
                            {"rows/team-softmax", team_softmax},
                            {"rows/team-csr", team_csr},
                            {"rows/few-long", few_long},
                            {"rows/many-short", many_short},
                            {"rows/csr", csr},
                            {"rows/power-law", power_law},
                            {"rows/long-segments", long_segments},
                            {"rows/short-segments", short_segments}};

}  // namespace
}  // namespace bench::kinds
