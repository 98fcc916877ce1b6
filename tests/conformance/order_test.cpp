// The order in which reductions combine values, against a model of its description.
#include <cmath>

#include "fixtures.hpp"

namespace {

constexpr hd::index_t lanes = 256;

/// The model's own statement of how many rows a chunk has.
hd::index_t rows_for(hd::index_t size) {
  if (size <= 1 << 18) return 1;
  if (size <= 1 << 19) return 2;
  hd::index_t rows = 4;
  while (rows * lanes * 3168 < size) rows += 4;
  return rows;
}

/// Each side of every change in the number of chunks' rows, of the partials' rows, and of one chunk to two.
std::vector<hd::index_t> awkward_sizes() {
  std::vector<hd::index_t> sizes{1, 2, 31, 33, 129, 1000, 40000, 300007, 700001};
  for (const hd::index_t edge : {1 << 8, 1 << 16, 1 << 18, 1 << 19, 3168 << 10}) {
    sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  }
  return sizes;
}

template <class Op, class Value>
typename Op::value_type model_chunk(const Op& op, hd::index_t begin, hd::index_t end, const Value& value) {
  std::vector<typename Op::value_type> lane(lanes, op.identity());
  for (hd::index_t at = begin; at < end; ++at) lane[at % lanes] = op(lane[at % lanes], value(at));
  for (hd::index_t half = lanes / 2; half > 0; half /= 2) {
    for (hd::index_t l = 0; l < half; ++l) lane[l] = op(lane[l], lane[l + half]);
  }
  return lane[0];
}

template <class Op, class Value>
typename Op::value_type model(const Op& op, hd::index_t size, hd::index_t rows, const Value& value) {
  std::vector<typename Op::value_type> chunks;
  for (hd::index_t begin = 0; begin < size; begin += rows * lanes) {
    chunks.push_back(model_chunk(op, begin, std::min(size, begin + rows * lanes), value));
  }
  if (chunks.size() == 1) return chunks[0];
  return model_chunk(op, 0, std::ssize(chunks), [&](hd::index_t at) { return chunks[at]; });
}

/// Not associative, so that its result is a fingerprint of the whole tree.
struct fingerprint {
  using value_type = std::uint64_t;

  static value_type identity() { return 0; }
  HEDDLE_FUNCTION value_type operator()(value_type a, value_type b) const {
    if (a == 0 || b == 0) return a | b;
    const value_type mixed = (a + b) * 0x9e3779b97f4a7c15U;
    return mixed ^ (mixed >> 29U);
  }
};

template <int Rank>
struct position_from_one {
  hd::box<Rank> range;

  template <class... Index>
  HEDDLE_FUNCTION std::uint64_t operator()(Index... each) const {
    const hd::indices<Rank> index{each...};
    hd::index_t position = 0;
    for (int d = 0; d < Rank; ++d) position = position * range.extent(d) + index[d] - range.lower(d);
    return position + 1;
  }
};

template <int Rank>
void expect_tree(const hd::queue& q, const hd::box<Rank>& range, int block_size = 0) {
  const auto actual =
      hd::reduce(q, range, fingerprint{}, position_from_one<Rank>{range}, {.block_size = block_size});
  const hd::index_t size = range.size();
  EXPECT_EQ(actual.get(), model(fingerprint{}, size, rows_for(size), [](hd::index_t at) { return at + 1; }))
      << range;
}

DEVICE_TEST(Order, TreeDependsOnTheSizeAlone) {
  for (const hd::index_t size : awkward_sizes()) expect_tree(q, hd::box<1>::between(-77, size - 77));
  expect_tree(q, hd::box{3168 << 11});
  expect_tree(q, hd::box{(3168 << 11) + 1});
  expect_tree(q, hd::box{5000}, 32);
  expect_tree(q, hd::box{100003, 3});
  expect_tree(q, hd::box<2>::between({-5, -9}, {1020, 1016}));
  expect_tree(q, hd::box<3>::between({-1, -1, -1}, {66, 40, 200}));
  expect_tree(q, hd::box{700, 1, 1});
  expect_tree(q, hd::box<4>::between({3, -2, 0, -8}, {10, 9, 13, 9}));
}

/// Mixed signs and exponents from -20 to 20. The length is a prime, so that no lane sees a pattern.
template <class T>
std::vector<T> cancelling_values() {
  dice roll{sizeof(T)};
  std::vector<T> values(100003);
  const hd::index_t half = hd::index_t{1} << 53;
  for (T& value : values) {
    const auto mantissa = static_cast<T>(roll.below(2 * half) - half);
    value = std::ldexp(mantissa, static_cast<int>(roll.below(41)) - 73);
  }
  return values;
}

/// A product and a sum, which would round differently if they were fused.
template <class T>
struct term {
  hd::view<const T> values;

  HEDDLE_FUNCTION T operator()(hd::index_t i) const { return values[i % 100003] * T(0.3); }
};

template <class T>
void check_sums(const hd::queue& q) {
  const std::vector<T> values = cancelling_values<T>();
  const hd::array<T> table = array_of(q, values);
  const hd::op::sum<T> sum;
  std::vector<hd::index_t> sizes = awkward_sizes();
  sizes.push_back((3168 << 11) + 1);
  int cases = 0;
  int unlike_serial = 0;
  int unlike_next_plan = 0;
  for (const hd::index_t size : sizes) {
    const hd::index_t first = 17 * size;
    const auto value = [&](hd::index_t at) { return values[(first + at) % 100003] * T(0.3); };
    const auto actual =
        hd::reduce(q, hd::box<1>::between(first, first + size), sum, term<T>{hd::in(q, table)});
    const T expected = model(sum, size, rows_for(size), value);
    EXPECT_EQ(actual.get(), expected) << size << " terms differ by " << actual.get() - expected;
    if (size < 1000 || size > 1 << 21) continue;
    T serial = 0;
    for (hd::index_t at = 0; at < size; ++at) serial += value(at);
    ++cases;
    unlike_serial += serial != expected;
    unlike_next_plan += model(sum, size, 2 * rows_for(size), value) != expected;
  }
  EXPECT_GT(2 * unlike_serial, cases) << "the data doesn't tell orders apart";
  EXPECT_GT(2 * unlike_next_plan, cases) << "the data doesn't tell plans apart";
}

DEVICE_TEST(Order, FloatSumsHaveTheModelsBits) { check_sums<float>(q); }
DEVICE_TEST(Order, DoubleSumsHaveTheModelsBits) { check_sums<double>(q); }

HEDDLE_FUNCTION float formula(float x, float y) {
  return std::fma(x, y, x * y - x / y) + std::sqrt(y * y) * 1e-38F;
}

DEVICE_TEST(Order, ArithmeticInABoxHasTheHostsBits) {
  const std::vector<float> values = cancelling_values<float>();
  const hd::array<float> table = array_of(q, values);
  hd::array<float, 2> result{q, {300, 333}};
  const auto xs = hd::in(q, table);
  const auto results = hd::out(q, result);
  const hd::op::sum<float> sum;
  const auto actual = hd::reduce(q, result.bounds(), sum, HEDDLE_KERNEL((hd::index_t i, hd::index_t j) {
                                   return results(i, j) = formula(xs[i * 333 + j], xs[j]);
                                 }));
  std::vector<float> expected(result.size());
  for (std::size_t at = 0; at < expected.size(); ++at) expected[at] = formula(values[at], values[at % 333]);
  EXPECT_TRUE(identical(hd::to_vector(q, result), expected));
  EXPECT_EQ(actual.get(), model(sum, result.size(), 1, [&](hd::index_t at) { return expected[at]; }));
}

}  // namespace
