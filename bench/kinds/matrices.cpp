#include "matrices.hpp"

#include <heddle/reduce_along.hpp>

#include "suite.hpp"

namespace bench::kinds {
namespace {

struct plain_product {
  hd::view<const float, 2> a;
  hd::view<const float, 2> b;
  hd::view<float, 2> c;

  HEDDLE_FUNCTION void operator()(index_t i, index_t j) const {
    float sum = 0;
    for (index_t k = 0; k < a.extent(1); ++k) sum += a(i, k) * b(k, j);
    c(i, j) = sum;
  }
};

struct tiled_product {
  hd::view<const float, 2> a;
  hd::view<const float, 2> b;
  hd::view<float, 2> c;

  HEDDLE_FUNCTION void operator()(hd::team& team) const {
    const hd::box square{tile, tile};
    const auto left = team.scratch<float>(square);
    const auto right = team.scratch<float>(square);
    auto sums = team.per_item<tile, tile>(0.0F);
    const index_t row = team.index(0) * tile;
    const index_t column = team.index(1) * tile;
    for (index_t step = 0; step < a.extent(1); step += tile) {
      team.for_each(square, [&](index_t i, index_t j) {
        left(i, j) = a(row + i, step + j);
        right(i, j) = b(step + i, column + j);
      });
      team.for_each(sums, [&](index_t i, index_t j, float& sum) {
        for (index_t k = 0; k < tile; ++k) sum += left(i, k) * right(k, j);
      });
    }
    team.for_each(sums, [&](index_t i, index_t j, float sum) { c(row + i, column + j) = sum; });
  }
};

template <bool Tiled>
void product(const trial& t) {
  const int side = tile * t.size(Tiled ? 16 : 11, 63);
  const hd::box square{side, side};
  const auto left = t.random<float>(square, 1);
  const auto right = t.random<float>(square, 2);
  hd::array<float, 2> to{t.q, square};
  const auto a = hd::in(t.q, left);
  const auto b = hd::in(t.q, right);
  const auto c = hd::out(t.q, to);
  t.time(multiplying{Tiled, side, left.data(), right.data(), to.data()}, t.answer_in<float>(to), 1e-4, [&] {
    if constexpr (Tiled) {
      hd::for_each_team(t.q, hd::box{side / tile, side / tile}, tiled_product{a, b, c},
                        {.scratch_bytes = 2 * hd::scratch_size<float>(tile * tile)});
    } else {
      hd::for_each(t.q, square, plain_product{a, b, c});
    }
  });
}

void by_columns(const trial& t) {
  const int side = tile * t.size(75, 250);
  const auto matrix = t.random<float>(hd::box{side, side}, 1);
  const auto weights = t.random<float>({side}, 2);
  hd::array<float> to{t.q, side};
  const auto a = hd::in(t.q, matrix);
  const auto x = hd::in(t.q, weights);
  const auto term = HEDDLE_KERNEL((index_t i, index_t j) { return x[i] * a(i, j); });
  t.time(weighing_columns{side, matrix.data(), weights.data(), to.data()}, t.answer_in<float>(to), 1e-4,
         [&] { hd::reduce_along<0>(t.q, matrix.bounds(), hd::op::sum<float>{}, to, term); });
}

void transpose(const trial& t) {
  const int side = tile * t.size(63, 200);
  const auto from = t.random<float>(hd::box{side, side}, 1);
  hd::array<float, 2> to{t.q, from.bounds()};
  const auto a = hd::in(t.q, from);
  const auto b = hd::out(t.q, to);
  const auto kernel = HEDDLE_KERNEL((hd::team& team) {
    // The extra column puts a tile's columns in different banks.
    const auto copy = team.scratch<float>(hd::box{tile, tile + 1});
    const index_t row = team.index(0) * tile;
    const index_t column = team.index(1) * tile;
    team.for_each(hd::box{tile, tile}, [=](index_t i, index_t j) { copy(i, j) = a(row + i, column + j); });
    team.for_each(hd::box{tile, tile}, [=](index_t i, index_t j) { b(column + i, row + j) = copy(j, i); });
  });
  t.time(transposing{side, from.data(), to.data()}, t.answer_in<float>(to), 0, [&] {
    hd::for_each_team(t.q, hd::box{side / tile, side / tile}, kernel,
                      {.scratch_bytes = hd::scratch_size<float>(tile * (tile + 1))});
  });
}

const add_kernel added[] = {{"matrices/product", product<false>},
                            {"matrices/tiled", product<true>},
                            {"matrices/by-columns", by_columns},
                            {"matrices/transpose", transpose}};

}  // namespace
}  // namespace bench::kinds
