// Kernels of the shapes that a CPU's frames treat apart. vectors.sh also reads this file's object, and fails
// if a kernel in `must_vectorise` has no vector multiplication. All the numbers are small whole ones, and so
// exact.
#include <cmath>
#include <limits>

#include "fixtures.hpp"

namespace {

using hd::index_t;

namespace must_vectorise {

struct int_row {
  hd::view<const float> from;
  hd::view<float> to;

  HEDDLE_FUNCTION void operator()(int i) const { to[i] = from[i - 1] * from[i + 1]; }
};

/// It has more pairs of views than g++ would test for an overlap by default.
struct int_plane {
  hd::view<const float, 2> from[9];
  hd::view<float, 2> to[4];

  HEDDLE_FUNCTION float pair(int k, int i, int j) const { return from[k](i - 1, j) * from[k](i, j + 1); }
  HEDDLE_FUNCTION void operator()(int i, int j) const {
    to[0](i, j) = pair(0, i, j) + pair(1, i, j) + pair(2, i, j);
    to[1](i, j) = pair(3, i, j) + pair(4, i, j);
    to[2](i, j) = pair(5, i, j) + pair(6, i, j);
    to[3](i, j) = pair(7, i, j) - pair(8, i, j);
  }
};

struct deep_stencil {
  hd::view<const float, 3> from;
  hd::view<float, 3> to;

  HEDDLE_FUNCTION void operator()(index_t i, index_t j, index_t k) const {
    float sum = 0;
    for (int a = -1; a <= 1; ++a) {
      for (int b = -1; b <= 1; ++b) {
        for (int c = -1; c <= 1; ++c)
          sum += static_cast<float>(9 * a + 3 * b + c) * from(i + a, j + b, k + c);
      }
    }
    to(i, j, k) = sum;
  }
};

struct by_columns {
  hd::view<const float, 2, hd::column_major> from;
  hd::view<float, 2, hd::column_major> to;

  HEDDLE_FUNCTION void operator()(int i, int j) const { to(i, j) = from(i - 1, j) * from(i, j + 1); }
};

struct box_terms {
  hd::view<const float, 3> from;

  HEDDLE_FUNCTION float operator()(int i, int j, int k) const { return from(i, j, k) * from(i, j, k + 1); }
};

struct inner_products {
  hd::view<const float, 2> rows;
  hd::view<float> to;
  index_t first;

  HEDDLE_FUNCTION void operator()(index_t i) const {
    to[i] = hd::inner_reduce(first, rows.extent(1), hd::op::sum<float>{},
                             [&](index_t k) { return rows(i, k) * 3; });
  }
};

/// Each item has a loop of its own, which is too long for g++ to unroll.
struct tile_square {
  hd::view<const float, 2> from;
  hd::view<float, 2> to;

  HEDDLE_FUNCTION void operator()(hd::team& team) const {
    const hd::box tile{32, 32};
    const auto left = team.scratch<float>(tile);
    const auto sums = team.scratch<float>(tile);
    team.for_each(tile, [&](int i, int j) { left(i, j) = from(i, j); });
    team.for_each(tile, [&](int i, int j) {
      float sum = 0;
      for (int k = 0; k < 32; ++k) sum += left(i, k) * left(k, j);
      sums(i, j) = sum;
    });
    team.for_each(tile, [&](int i, int j) { to(i, j) = sums(i, j); });
  }
};

}  // namespace must_vectorise

/// Numbers from -8 to 8, on the device and on the host.
template <int Rank>
struct field {
  field(const hd::queue& q, const hd::box<Rank>& range) : on_device{q, range}, on_host(range.size()) {
    dice random{static_cast<std::uint64_t>(range.size())};
    for (float& each : on_host) each = static_cast<float>(random.below(17) - 8);
    hd::copy(q, on_host, on_device);
  }

  template <class... Index>
  float operator()(Index... each) const {
    const hd::indices<Rank> index{each...};
    const hd::box<Rank> range = on_device.bounds();
    index_t position = 0;
    for (int d = 0; d < Rank; ++d) position = position * range.extent(d) + index[d] - range.lower(d);
    return on_host.at(position);
  }

  hd::array<float, Rank> on_device;
  std::vector<float> on_host;
};

DEVICE_TEST(Shapes, IntIndicesReachTheEndsOfTheirType) {
  constexpr index_t most = std::numeric_limits<int>::max();
  for (const index_t first : {-most, index_t{-40}, most - 101}) {
    const auto range = hd::box<1>::between({first}, {first + 101});
    const field<1> x{q, range.grow(1)};
    hd::array<float> y{q, range};
    hd::for_each(q, range, must_vectorise::int_row{hd::in(q, x.on_device), hd::out(q, y)});
    std::vector<float> expected;
    for (index_t i = first; i < first + 101; ++i) expected.push_back(x(i - 1) * x(i + 1));
    EXPECT_EQ(hd::to_vector(q, y), expected) << first;
  }
}

DEVICE_TEST(Shapes, AColumnMajorStencil) {
  const hd::column_major_box range{70, 9};
  const field<2> x{q, range.grow(1)};
  hd::array<float, 2, hd::column_major> from{q, range.grow(1)};
  hd::array<float, 2, hd::column_major> to{q, range};
  hd::copy(q, x.on_device, from);
  hd::for_each(q, range, must_vectorise::by_columns{hd::in(q, from), hd::out(q, to)});
  std::vector<float> expected(range.size());
  for (index_t at = 0; at < range.size(); ++at)
    expected[at] = x(at % 70 - 1, at / 70) * x(at % 70, at / 70 + 1);
  EXPECT_EQ(hd::to_vector(q, to), expected);
}

DEVICE_TEST(Shapes, IndicesThatAKernelCantHoldAreRefused) {
  constexpr index_t beyond = index_t{1} << 31U;
  const hd::error thrown = error_from([&] { hd::for_each(q, beyond + 1, must_vectorise::int_row{}); });
  EXPECT_EQ(thrown.code(), hd::errc::invalid_argument);
  EXPECT_TRUE(mentions(thrown, "can't hold the indices of [0, 2147483649)"));
  const auto low = hd::box<2>::between({-beyond - 1, 0}, {-beyond, 1});
  EXPECT_ERROR(invalid_argument, hd::for_each(q, low, must_vectorise::int_plane{}));
  EXPECT_NO_THROW(hd::for_each(q, hd::box{2 * beyond, 0}, must_vectorise::int_plane{}));
}

DEVICE_TEST(Shapes, AKernelWithManyViews) {
  const hd::box range{5, 37};
  const field<2> x{q, range.grow(1)};
  hd::array<float, 3> y{q, {4, 5, 37}};
  must_vectorise::int_plane kernel;
  for (auto& each : kernel.from) each = hd::in(q, x.on_device);
  for (int k = 0; k < 4; ++k) kernel.to[k] = hd::out(q, y).slice<0>(k);
  hd::for_each(q, range, kernel);
  std::vector<float> expected;
  for (const float times : {3.0F, 2.0F, 2.0F, 0.0F}) {
    for (int at = 0; at < range.size(); ++at)
      expected.push_back(times * x(at / 37 - 1, at % 37) * x(at / 37, at % 37 + 1));
  }
  EXPECT_EQ(hd::to_vector(q, y), expected);
}

DEVICE_TEST(Shapes, StencilsAndReductionsOverRowsOfAnyLength) {
  const hd::ops three{hd::op::sum<float>{}, hd::op::min<float>{}, hd::op::argmax<float>{}};
  for (const int width : {1, 3, 7, 8, 41}) {
    const hd::box range{3, 70, width};
    const field<3> x{q, range.grow(1)};
    hd::array<float, 3> y{q, range};
    hd::for_each(q, range, must_vectorise::deep_stencil{hd::in(q, x.on_device), hd::out(q, y)});
    std::vector<float> smoothed(range.size());
    std::vector<float> terms;
    for (int at = 0; at < range.size(); ++at) {
      const int i = at / width / 70;
      const int j = at / width % 70;
      const int k = at % width;
      for (int n = 0; n < 27; ++n)
        smoothed[at] += static_cast<float>(n - 13) * x(i + n / 9 - 1, j + n / 3 % 3 - 1, k + n % 3 - 1);
      terms.push_back(x(i, j, k) * x(i, j, k + 1));
    }
    EXPECT_EQ(hd::to_vector(q, y), smoothed) << width;

    const auto [sum, least, peak] =
        hd::reduce(q, range, three, must_vectorise::box_terms{hd::in(q, x.on_device)}).get();
    EXPECT_EQ(sum, std::accumulate(terms.begin(), terms.end(), 0.0F)) << width;
    EXPECT_EQ(least, std::ranges::min(terms)) << width;
    EXPECT_EQ(peak.index, std::ranges::max_element(terms) - terms.begin()) << width;
  }
}

DEVICE_TEST(Shapes, AnInnerReductionHasItsDocumentedOrder) {
  dice random{11};
  for (const index_t width : {1, 2, 3, 9, 10, 11, 26, 203}) {
    std::vector<float> row(width);  // These aren't exact, so the order shows.
    for (float& each : row)
      each = std::ldexp(static_cast<float>(random.below(1 << 24) - (1 << 23)),
                        static_cast<int>(random.below(12)));
    hd::array<float, 2> x{q, {1, width}};
    hd::array<float> y{q, 1};
    hd::copy(q, row, x);
    hd::for_each(q, 1, must_vectorise::inner_products{hd::in(q, x), hd::out(q, y), 2});
    std::array<float, 8> t{};
    // Total by total, since icpx 2025.3 miscompiles a loop that adds to `t[(k - 2) % 8]`.
    for (int l = 0; l < 8; ++l) {
      for (index_t k = 2 + l; k < width; k += 8) t.at(l) += row[k] * 3;
    }
    EXPECT_EQ(hd::to_vector(q, y)[0], ((t[0] + t[4]) + (t[2] + t[6])) + ((t[1] + t[5]) + (t[3] + t[7])))
        << width;
  }
}

DEVICE_TEST(Shapes, AnInnerReductionTakesAnyOperation) {
  const field<1> x{q, 45};
  hd::array<index_t> found{q, 2};
  const auto xs = hd::in(q, x.on_device);
  const auto fs = hd::out(q, found);
  const hd::ops both{hd::op::sum<float>{}, hd::op::argmin<float>{}};
  hd::single(q, HEDDLE_KERNEL(() {
               const auto all = hd::inner_reduce(45, both, [=](int k) { return xs[k]; });
               fs[0] = static_cast<index_t>(hd::get<0>(all));
               fs[1] = hd::get<1>(all).index;
             }));
  const auto sum = static_cast<index_t>(std::accumulate(x.on_host.begin(), x.on_host.end(), 0.0F));
  EXPECT_EQ(hd::to_vector(q, found),
            (std::vector<index_t>{sum, std::ranges::min_element(x.on_host) - x.on_host.begin()}));
}

DEVICE_TEST(Shapes, APhaseWhoseItemsLoop) {
  const field<2> x{q, {32, 32}};
  hd::array<float, 2> y{q, {32, 32}};
  hd::for_each_team(q, 1, must_vectorise::tile_square{hd::in(q, x.on_device), hd::out(q, y)},
                    {.scratch_bytes = 2 * hd::scratch_size<float>(1024)});
  std::vector<float> expected(1024);
  for (int at = 0; at < 1024 * 32; ++at)
    expected[at / 32] += x(at / 1024, at % 32) * x(at % 32, at / 32 % 32);
  EXPECT_EQ(hd::to_vector(q, y), expected);
}

/// Every store into the local array has a computed index. A loop marked `ivdep` gets this wrong with AVX-512.
DEVICE_TEST(Shapes, EachIndexHasItsOwnLocalArray) {
  std::vector<int> sides(1000);
  dice random{2};
  for (int& side : sides) side = static_cast<int>(random.below(4));
  const hd::array<int> x = array_of(q, sides);
  hd::array<int> y{q, 1000};
  const auto xs = hd::in(q, x);
  const auto ys = hd::out(q, y);
  hd::for_each(q, 1000, HEDDLE_KERNEL((int i) {
                 int own[2];
                 own[xs[i] & 1] = i;
                 own[1 - (xs[i] & 1)] = -i;
                 ys[i] = own[xs[i] / 2];
               }));
  for (int i = 0; i < 1000; ++i) sides[i] = sides[i] % 2 == sides[i] / 2 ? i : -i;
  EXPECT_EQ(hd::to_vector(q, y), sides);
}

}  // namespace
