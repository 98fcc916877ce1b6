// A text and a lambda run in the same frames, and so give the same bits.
#include <heddle/tensor.hpp>

#include "fixtures.hpp"
#include "twins.hpp"

namespace {

using hd::index_t;
using twins::random_array;

/// One size for each of a GPU's ways of running a loop.
std::vector<index_t> sizes(const hd::queue& q) {
  return q.policy() == hd::policy::sim ? std::vector<index_t>{777} : std::vector<index_t>{777, 600'011};
}

DEVICE_TEST(twins, triad_dot_gather_and_histogram) {
  for (const index_t n : sizes(q)) {
    const auto b = random_array(q, hd::box{n}, 1, 1.0F);
    const auto c = random_array(q, hd::box{n}, 2, 1.0F);
    const auto places = random_array(q, hd::box{n}, 3, 500);
    twins::floats found{q, n};
    twins::floats expected{q, n};
    twins::triad_text().launch(q, n, {found, b, c, 0.3F});
    twins::triad(q, expected, b, c, 0.3F);
    EXPECT_TRUE(identical(hd::to_vector(q, found), hd::to_vector(q, expected)));

    EXPECT_EQ(item(twins::dot_text().reduce(q, n, hd::tensors::reduction::sum, {b, c})).as<float>(),
              twins::dot(q, b, c));

    twins::gather_text().launch(q, n, {found, b, places});
    twins::gather(q, expected, b, places);
    EXPECT_TRUE(identical(hd::to_vector(q, found), hd::to_vector(q, expected)));

    hd::array<int> counts = array_of(q, std::vector<int>(500));
    hd::array<int> expected_counts = counts.clone(q);
    twins::histogram_text().launch(q, n, {counts, places});
    twins::histogram(q, expected_counts, places);
    EXPECT_EQ(hd::to_vector(q, counts), hd::to_vector(q, expected_counts));
  }
}

DEVICE_TEST(twins, scatter_sum) {
  const hd::runtime_kernel deposit{"deposit", "const float* x, const int* at, hd::view<double, 2> cells",
                                   "cells(at[i] / 5, at[i] % 5) += x[i];"};
  for (const index_t n : sizes(q)) {
    for (const int rows : {3, 40'000}) {
      const auto x = random_array(q, hd::box{n}, 1, 1.0F);
      const auto places = random_array(q, hd::box{n}, 3, 5 * rows);
      auto found = random_array(q, hd::box{rows, 5}, 2, 1.0);
      std::vector<double> expected = hd::to_vector(q, found);
      // Each sum of these floats is exact in a long double.
      std::vector<long double> sums(expected.size());
      const std::vector<float> terms = hd::to_vector(q, x);
      for (std::size_t i = 0; const int at : hd::to_vector(q, places)) sums[at] += terms[i++];
      for (std::size_t at = 0; at < sums.size(); ++at) expected[at] += static_cast<double>(sums[at]);
      deposit.scatter_sum(q, n, {x, places, found}, 1);
      EXPECT_TRUE(identical(hd::to_vector(q, found), expected));
      EXPECT_ERROR(invalid_argument, deposit.scatter_sum(q, n, {x, places, found}));
    }
  }
}

DEVICE_TEST(twins, stencil) {
  for (const hd::box<3> bounds : {hd::box{5, 6, 7}, is_gpu(q) ? hd::box{67, 101, 130} : hd::box{3, 3, 70},
                                  is_gpu(q) ? hd::box{9, 301, 330} : hd::box{3, 3, 3}}) {
    const auto u = random_array(q, bounds, 4, 1.0);
    twins::field found = u.clone(q);
    twins::field expected = u.clone(q);
    twins::stencil_text().launch(q, bounds.grow(-1), {u, found});
    twins::stencil(q, u, expected);
    EXPECT_TRUE(identical(hd::to_vector(q, found), hd::to_vector(q, expected)));
  }
}

DEVICE_TEST(twins, softmax) {
  const hd::box bounds{7, 600};
  const auto x = random_array(q, bounds, 5, 9.0F);
  twins::matrix found{q, bounds};
  twins::matrix expected{q, bounds};
  twins::softmax_text().launch_teams(q, 7, {x, found});
  twins::softmax(q, x, expected);
  EXPECT_TRUE(identical(hd::to_vector(q, found), hd::to_vector(q, expected)));
}

DEVICE_TEST(twins, numbers) {
  using number = hd::complex<double>;
  hd::array<number> found{q, 2};
  const hd::runtime_kernel turn{"turn", "hd::complex<double>* z, hd::vec<double, 2> sides", R"(
    const hd::bfloat16 rounded = 257;
    z[i] = hd::math::sqrt(hd::complex<double>{-4}) * norm(sides * i) + rounded;)"};
  turn.launch(q, 2, {found, hd::vec{3.0, 4.0}});
  EXPECT_EQ(hd::to_vector(q, found), (std::vector<number>{{256, 0}, {256, 10}}));
}

DEVICE_TEST(twins, philox) {
  hd::array<double> found{q, 100};
  hd::runtime_kernel{"draw", "double* x", "x[i] = hd::philox{6, i}.uniform();"}.launch(q, 100, {found});
  EXPECT_TRUE(identical(hd::to_vector(q, found), hd::to_vector(q, random_array(q, hd::box{100}, 6, 1.0))));
}

}  // namespace
