// The functions that are built from others, on small cases. The Python tests compare them with NumPy.
#include "elements.hpp"

namespace {

using namespace elements;     // NOLINT(google-build-using-namespace)
using namespace hd::tensors;  // NOLINT(google-build-using-namespace)

void expect(const tensor& x, const dims& shape, const numbers& values, int line = __builtin_LINE()) {
  EXPECT_EQ(x.shape(), shape) << "at line " << line;
  EXPECT_EQ(values_of(x), values) << "at line " << line;
}

tensor two_rows(const hd::queue& q) { return reshape(arange(q, 1, 7), {2, 3}); }

DEVICE_TEST(Standard, Patterns) {
  const tensor x = two_rows(q);
  expect(roll(x, -4, 1), {2, 3}, {2, 3, 1, 5, 6, 4});
  expect(repeat(x, 2, 0), {4, 3}, {1, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 6});
  expect(repeat(x, upload<int>(q, {2, 0, 1}), 1), {2, 3}, {1, 1, 3, 4, 4, 6});
  expect(tile(x, {1, 1, 2}), {1, 2, 6}, {1, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 6});
  expect(tril(x) - triu(x, 1), {2, 3}, {1, -2, -3, 4, 5, -6});
  expect(moveaxis(x, {0}, {-1}), {3, 2}, {1, 4, 2, 5, 3, 6});
  expect(unstack(x, 1).at(2), {2}, {3, 6});
  expect(stack(meshgrid({arange(q, 0, 3), arange(q, 5, 7)})), {2, 2, 3},
         {0, 1, 2, 0, 1, 2, 5, 5, 5, 6, 6, 6});
  expect(meshgrid({arange(q, 0, 3), arange(q, 5, 7)}, indexing::ij).at(1), {3, 2}, {5, 6, 5, 6, 5, 6});
  EXPECT_ERROR(invalid_argument, moveaxis(x, {0, 1}, {1}));
}

DEVICE_TEST(Standard, Products) {
  const tensor x = two_rows(q);
  expect(cumulative_prod(x, 1, dtype::none, true), {2, 4}, {1, 1, 2, 6, 1, 4, 20, 120});
  expect(diff(x * x, 1, 2), {2, 1}, {2, 2});
  expect(vecdot(x, x, 0), {3}, {17, 29, 45});
  expect(tensordot(x, x, {1}, {1}), {2, 2}, {14, 32, 32, 77});
  expect(count_nonzero(x - 2), {}, {5});
  EXPECT_ERROR(invalid_argument, tensordot(x, x, {0, 1}, {1}));
}

DEVICE_TEST(Standard, LongRunningProductsWrap) {
  std::vector<std::uint64_t> expected(5000, 3);
  for (std::size_t i = 1; i < expected.size(); ++i) expected[i] = 3 * expected[i - 1];
  EXPECT_EQ(download<std::uint64_t>(cumulative_prod(full(q, {5000}, 3, dtype::uint64), 0)), expected);
}

DEVICE_TEST(Standard, Searches) {
  const float nan = std::nanf("");
  const tensor sorted = upload<float>(q, {-1, -0.0F, 0, 2, nan});
  const tensor values = upload<float>(q, {nan, 0, -5, 2, 3});
  expect(searchsorted(sorted, values), {5}, {4, 1, 0, 3, 4});
  expect(searchsorted(sorted, values, side::right), {5}, {5, 3, 0, 4, 4});
  expect(isin(values, sorted), {5}, {0, 1, 0, 1, 0});

  const tensor x = upload<int>(q, {7, 2, 7, 5}, {2, 2});
  const unique_elements found = unique(x, {.indices = true, .inverse_indices = true, .counts = true});
  expect(stack({found.values, found.indices, found.counts}), {3, 3}, {2, 5, 7, 1, 3, 0, 1, 1, 2});
  expect(found.inverse_indices, {2, 2}, {2, 0, 2, 1});
  EXPECT_FALSE(unique(x).counts.valid());
}

}  // namespace
