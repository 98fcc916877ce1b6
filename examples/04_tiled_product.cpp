// Multiplies two matrices with a team for each tile of the result, and checks it against a plain loop.
#include <heddle/heddle.hpp>
#include <iostream>

namespace hd = heddle;
using hd::index_t;

namespace {

constexpr index_t side = 32;

/// c = a b. A long kernel is best written as a struct.
struct tiled_product {
  hd::view<const float, 2> a;
  hd::view<const float, 2> b;
  hd::view<float, 2> c;

  HEDDLE_FUNCTION void operator()(hd::team& team) const {
    const hd::box tile{side, side};
    const auto left = team.scratch<float>(tile);
    const auto right = team.scratch<float>(tile);
    auto sums = team.per_item<side, side>(0.0F);
    const index_t row = team.index(0) * side;
    const index_t column = team.index(1) * side;

    for (index_t step = 0; step < a.extent(1); step += side) {
      // Each element is fetched once, and then used `side` times. Tiles that overhang are padded with zeros.
      team.for_each(tile, [&](index_t i, index_t j) {
        left(i, j) = a.bounds().contains({row + i, step + j}) ? a(row + i, step + j) : 0;
        right(i, j) = b.bounds().contains({step + i, column + j}) ? b(step + i, column + j) : 0;
      });
      team.for_each(sums, [&](index_t i, index_t j, float& sum) {
        for (index_t k = 0; k < side; ++k) sum += left(i, k) * right(k, j);
      });
    }
    team.for_each(sums, [&](index_t i, index_t j, float sum) {
      if (c.bounds().contains({row + i, column + j})) c(row + i, column + j) = sum;
    });
  }
};

hd::array<float, 2> random_matrix(const hd::queue& q, hd::box<2> shape, int seed) {
  hd::array<float, 2> matrix{q, shape};
  auto m = hd::out(q, matrix).flat();
  hd::for_each(q, m.size(), HEDDLE_KERNEL((index_t i) { m[i] = hd::philox{seed, i}.uniform(-1.0F, 1.0F); }));
  return matrix;
}

index_t tiles_for(index_t extent) { return (extent + side - 1) / side; }

}  // namespace

int main() try {
  const hd::queue q{hd::device::select()};
  const hd::array<float, 2> a = random_matrix(q, {150, 70}, 1);
  const hd::array<float, 2> b = random_matrix(q, {70, 201}, 2);
  hd::array<float, 2> c{q, {150, 201}};

  auto as = hd::in(q, a);
  auto bs = hd::in(q, b);
  hd::for_each_team(q, hd::box{tiles_for(c.extent(0)), tiles_for(c.extent(1))},
                    tiled_product{as, bs, hd::out(q, c)},
                    {.name = "product", .scratch_bytes = 2 * hd::scratch_size<float>(side * side)});

  // Both add in the same order, and the target is REPRODUCIBLE, so they agree exactly.
  auto cs = hd::in(q, c);
  const index_t wrong = hd::reduce(q, c.bounds(), hd::op::sum<index_t>{}, HEDDLE_KERNEL((index_t i, index_t j) {
                                     float sum = 0;
                                     for (index_t k = 0; k < as.extent(1); ++k) sum += as(i, k) * bs(k, j);
                                     return sum != cs(i, j);
                                   })).get();
  std::cout << wrong << " of " << c.size() << " elements are wrong on " << q.device() << '\n';
  return wrong == 0 ? 0 : 1;
} catch (const hd::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
