// matmul. CTest runs this again with HEDDLE_BLAS=off, for the devices that have a BLAS.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>

#include "elements.hpp"

namespace {

using namespace elements;     // NOLINT(google-build-using-namespace)
using namespace hd::tensors;  // NOLINT(google-build-using-namespace)

/// Whole numbers so small that every order of adding their products is exact.
tensor small_numbers(const hd::queue& q, const dims& shape, dtype type, std::mt19937_64& random) {
  std::vector<std::int8_t> values(count_of(shape));
  const bool is_unsigned = type == dtype::boolean || (type >= dtype::uint8 && type <= dtype::uint64);
  for (std::int8_t& each : values) each = static_cast<std::int8_t>(random() % 3 - (is_unsigned ? 0 : 1));
  return astype(upload(q, values, shape), type);
}

/// The same, as a view whose axes may be swapped, reversed, padded, thinned or repeated.
tensor awkward_view(const hd::queue& q, dims shape, dtype type, std::mt19937_64& random) {
  const int last = shape.size() - 1;
  const int other = static_cast<int>(random() % shape.size());
  dims order;
  for (int d = 0; d <= last; ++d) order.push_back(d == last ? other : d == other ? last : d);
  dims stored;
  std::vector<subscript> parts;
  for (const index_t axis : order) {
    const index_t extent = shape[static_cast<int>(axis)];
    const auto kind = random() % 12;
    stored.push_back(kind == 0 ? 1 : kind == 1 ? 2 * extent : kind < 4 ? extent + 1 : extent);
    parts.emplace_back(kind == 1                ? slice{.step = 2}
                       : kind == 2 || kind == 3 ? slice{1}
                                                : slice{.step = kind == 4 ? -1 : 1});
  }
  return broadcast_to(permute_dims(index(small_numbers(q, stored, type, random), parts), order), shape);
}

/// For operands of two axes or more.
numbers plain_product(const tensor& a, const tensor& b, const dims& shape) {
  const numbers left = values_of(a);
  const numbers right = values_of(b);
  const int rank = shape.size();
  const index_t m = shape[rank - 2];
  const index_t n = shape[rank - 1];
  const index_t k = a.shape()[a.rank() - 1];
  const auto matrix_in = [&](const dims& own, index_t number) {
    index_t first = 0;
    for (int d = rank - 3, at = own.size() - 3; at >= 0; number /= shape[d--], --at)
      first += number % shape[d] % own[at] * count_of(own, at + 1);
    return first;
  };
  numbers sums(count_of(shape));
  for (index_t row = 0; row * n < std::ssize(sums); ++row) {
    const long double* x = left.data() + matrix_in(a.shape(), row / m) + row % m * k;
    const long double* y = right.data() + matrix_in(b.shape(), row / m);
    long double* z = sums.data() + row * n;
    for (index_t t = 0; t < k; ++t) {
      for (index_t j = 0; j < n; ++j) z[j] += x[t] * y[t * n + j];
    }
  }
  return sums;
}

void expect_product(const tensor& a, const tensor& b, const dims& shape) {
  SCOPED_TRACE(testing::Message{} << a.dtype() << a.shape() << " @ " << b.dtype() << b.shape());
  const tensor c = matmul(a, b);
  ASSERT_EQ(c.shape(), shape);
  ASSERT_EQ(c.dtype(), result_type(a.dtype(), b.dtype()));
  numbers expected = plain_product(a, b, shape);
  for (long double& each : expected) {
    if (c.dtype() == dtype::boolean) each = each != 0 ? 1 : 0;
    if (c.dtype() == dtype::uint8) each = std::fmod(each, 256.0L);
  }
  EXPECT_EQ(values_of(c), expected);
}

// This comes first, so that the library is also loaded while capturing.
DEVICE_TEST(Matmul, RunsInAGraph) {
  const tensor a = upload(q, std::vector<float>(400), {20, 20});
  tensor c;
  const hd::graph recorded = hd::capture(q, [&] { c = matmul(a, a); });
  for (const float value : {2.0F, 3.0F}) {
    assign(a, upload(q, std::vector<float>(400, value), {20, 20}));
    recorded.launch(q);
    EXPECT_EQ(values_of(c), numbers(400, 20 * value * value));
  }
}

DEVICE_TEST(Matmul, VectorsGainAnAxisAndLoseIt) {
  for (const dtype type : {dtype::float32, dtype::int64}) {
    const tensor v = astype(upload<int>(q, {1, 2}), type);
    const tensor m = astype(upload<int>(q, {1, 2, 3, 4, 5, 6, 7, 8}, {2, 2, 2}), type);
    EXPECT_EQ(matmul(v, v).shape(), dims{});
    EXPECT_EQ(values_of(matmul(v, v)), numbers{5});
    EXPECT_EQ(matmul(m, v).shape(), (dims{2, 2}));
    EXPECT_EQ(values_of(matmul(m, v)), (numbers{5, 11, 17, 23}));
    EXPECT_EQ(matmul(v, m).shape(), (dims{2, 2}));
    EXPECT_EQ(values_of(matmul(v, m)), (numbers{7, 10, 19, 22}));
    EXPECT_EQ(values_of(matmul(flip(v), index(m, {0}))), (numbers{5, 8}));
  }
}

DEVICE_TEST(Matmul, EveryTypeAndSomeMixtures) {
  std::mt19937_64 random = seeded(1);
  for (const dtype type : all_types) {
    const tensor b = small_numbers(q, {70, 18}, type, random);
    expect_product(small_numbers(q, {9, 70}, type, random), b, {9, 18});
    expect_product(small_numbers(q, {1, 70}, type, random), b, {1, 18});
    expect_product(small_numbers(q, {5, 70}, all_types[random() % 12], random), b, {5, 18});
  }
}

DEVICE_TEST(Matmul, IntegersWrapAndBoolsDont) {
  const auto square = [&](number value, dtype type, index_t terms) {
    return values_of(matmul(full(q, {5, terms}, value, type), full(q, {terms, 5}, value, type)));
  };
  EXPECT_EQ(square(100, dtype::int8, 3), numbers(25, 48));  // 30000 = 117 * 256 + 48
  EXPECT_EQ(square(46341, dtype::int32, 1), numbers(25, -2147479015));
  EXPECT_EQ(square(3037000499, dtype::int64, 1), numbers(25, 9223372030926249001));
  EXPECT_EQ(square(true, dtype::boolean, 256), numbers(25, 1));
}

DEVICE_TEST(Matmul, RandomShapesStridesAndBatches) {
  std::mt19937_64 random = seeded(2);
  const auto pick = [&](std::initializer_list<index_t> from) { return from.begin()[random() % from.size()]; };
  for (int round = 0; round < 120; ++round) {
    const dtype type = round % 4 == 0 ? dtype::int32 : round % 4 == 1 ? dtype::float64 : dtype::float32;
    dims left;
    dims right;
    dims result;
    for (index_t axes = pick({0, 1, 1, 2, 3}); axes > 0; --axes) {
      result.push_back(pick({1, 2, 3}));
      const index_t lacking = pick({0, 0, 1, 2});
      if (lacking != 1 || !left.empty()) left.push_back(lacking == 1 ? 1 : result[result.size() - 1]);
      if (lacking != 2 || !right.empty()) right.push_back(lacking == 2 ? 1 : result[result.size() - 1]);
    }
    const index_t m = pick({1, 2, 5, 17});
    const index_t n = pick({1, 3, 6, 19});
    const index_t k = pick({1, 2, 7, 33});
    for (const index_t extent : {m, k}) left.push_back(extent);
    for (const index_t extent : {k, n}) right.push_back(extent);
    for (const index_t extent : {m, n}) result.push_back(extent);
    const tensor a = awkward_view(q, left, type, random);
    expect_product(a, awkward_view(q, right, type, random), result);
  }
}

DEVICE_TEST(Matmul, SeveralTilesEachWayAndEveryAxis) {
  std::mt19937_64 random = seeded(3);
  for (const dtype type : {dtype::float32, dtype::int64}) {
    const tensor a = small_numbers(q, {131, 70}, type, random);
    const tensor b = small_numbers(q, {70, 150}, type, random);
    expect_product(a, b, {131, 150});
    expect_product(permute_dims(b), permute_dims(a), {150, 131});
    const tensor deep = small_numbers(q, {2, 1, 2, 1, 2, 1, 1, 3}, type, random);
    expect_product(deep, small_numbers(q, {2, 1, 2, 1, 2, 3, 2}, type, random), {2, 2, 2, 2, 2, 2, 1, 2});
  }
}

DEVICE_TEST(Matmul, ManyTinyMatricesAndALongDot) {
  std::mt19937_64 random = seeded(4);
  const tensor a = small_numbers(q, {22000, 2, 3}, dtype::float32, random);
  expect_product(a, small_numbers(q, {22000, 3, 2}, dtype::float32, random), {22000, 2, 2});
  expect_product(reshape(a, {1, -1}), reshape(a, {-1, 1}), {1, 1});
}

DEVICE_TEST(Matmul, KeepsEveryBitOfItsType) {
  // TF32 has 10 bits of fraction, and would make this 1.
  const float fine = 1 + 0x1p-23F;
  const tensor identity = eye(q, 256, 256, 0, dtype::float32);
  EXPECT_EQ(values_of(matmul(full(q, {256, 256}, fine, dtype::float32), identity)), numbers(65536, fine));

  // Partial sums this large are infinite in float16.
  std::vector<float> terms(8 * 4096, 64);
  for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = i % 4096 <= 2048 ? 64 : -64;
  const tensor halves = astype(upload(q, terms, {8, 4096}), dtype::float16);
  EXPECT_EQ(values_of(matmul(halves, full(q, {4096, 8}, 16, dtype::float16))), numbers(64, 2048));
}

DEVICE_TEST(Matmul, HasTheSameBitsEverywhereWithoutALibrary) {
  const char* setting = std::getenv("HEDDLE_BLAS");
  const bool is_off = setting != nullptr && std::string_view{setting} == "off";
  if (!is_off && (q.policy() == hd::policy::threads || q.policy() == hd::policy::cuda))
    GTEST_SKIP() << "this needs HEDDLE_BLAS=off";
  const hd::queue other{hd::device::select(q.policy() == hd::policy::sequential ? "sim" : "sequential")};
  for (const dtype type : {dtype::float32, dtype::float64}) {
    for (const index_t rows : {1, 101}) {
      const tensor a = uniform(other, {rows, 300}, 1, -1.0, 1.0, type);
      const tensor b = uniform(other, {300, 77}, 2, -1.0, 1.0, type);
      EXPECT_EQ(bits_of(matmul(clone(q, a), clone(q, b))), bits_of(matmul(a, b))) << type << a.shape();
    }
  }
}

DEVICE_TEST(Matmul, ANanReachesOnlyItsOwnRow) {
  std::vector<double> values(25, 1);
  values[7] = std::nan("");
  const numbers c = values_of(matmul(upload(q, values, {5, 5}), full(q, {5, 5}, 1.0, dtype::float64)));
  for (int i = 0; i < 25; ++i) EXPECT_TRUE(i / 5 == 1 ? std::isnan(c[i]) : c[i] == 5) << i;
}

DEVICE_TEST(Matmul, EmptyExtents) {
  const auto of = [&](const dims& a, const dims& b) { return matmul(empty(q, a), empty(q, b)); };
  EXPECT_EQ(values_of(of({2, 0}, {0, 3})), numbers(6, 0));
  EXPECT_EQ(values_of(of({0}, {0})), numbers{0});
  EXPECT_EQ(of({0, 4}, {4, 3}).shape(), (dims{0, 3}));
  EXPECT_EQ(of({2, 4}, {4, 0}).shape(), (dims{2, 0}));
  EXPECT_EQ(of({0, 2, 4}, {1, 4, 3}).shape(), (dims{0, 2, 3}));
}

DEVICE_TEST(Matmul, NamesShapesThatDontFit) {
  for (const auto& [a, b] : std::vector<std::pair<dims, dims>>{
           {{2, 3}, {2, 3}}, {{2, 3}, {1, 3}}, {{2, 3}, {2}}, {{2, 3}, {}}, {{2, 3, 3}, {4, 3, 3}}}) {
    const hd::error thrown = error_from([&, &a = a, &b = b] { matmul(empty(q, a), empty(q, b)); });
    EXPECT_EQ(thrown.code(), hd::errc::shape_mismatch);
    EXPECT_TRUE(mentions(thrown, "shapes (2, 3")) << thrown.what();
  }
}

DEVICE_TEST(Matmul, TakesAnOperandOfAnotherQueueButNotOfAnotherDevice) {
  const tensor a = full(q, {6, 6}, 2.0);
  EXPECT_EQ(values_of(matmul(a, full(hd::queue{q.device()}, {6, 6}, 3.0))), numbers(36, 36));
  const hd::queue other{hd::device::select(q.policy() == hd::policy::sim ? "sequential" : "sim")};
  EXPECT_THROW(matmul(a, full(other, {6, 6}, 3.0)), hd::error);
}

bool multiplies_on(const char* device) {
  const tensor a = upload(hd::queue{hd::device::select(device)}, std::vector<double>(90000, 1), {300, 300});
  return download<double>(matmul(a, a)) == std::vector<double>(90000, 300);
}

TEST(Blas, SequentialStartsNoThread) {
  if (hd::device::select().policy() != hd::policy::sequential) GTEST_SKIP() << "this is about `sequential`";
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator{"/proc/self/task"}, {});
  };
  EXPECT_EXIT(std::exit(multiplies_on("sequential") && threads() == 1 ? 0 : 1), testing::ExitedWithCode(0),
              "");
}

/// Multiplies with this setting, and says whether that loaded OpenBLAS.
[[noreturn]] void report_library(const char* setting) {
  setenv("HEDDLE_BLAS", setting, 1);
  try {
    if (multiplies_on("threads"))
      std::cerr << (dlopen("libopenblas.so.0", RTLD_NOW | RTLD_NOLOAD) != nullptr ? "loaded" : "left alone");
  } catch (const hd::error& thrown) {
    std::cerr << thrown.what();
  }
  std::_Exit(0);
}

TEST(Blas, TheEnvironmentChoosesTheLibrary) {
  if (hd::device::select().policy() != hd::policy::threads) GTEST_SKIP() << "this is about `threads`";
  EXPECT_EXIT(report_library("off"), testing::ExitedWithCode(0), "left alone");
  EXPECT_EXIT(report_library("libm.so.6"), testing::ExitedWithCode(0), "HEDDLE_BLAS names no CBLAS.*cblas_d");
  // A new process runs this test as far as its own statement, so only the first may look for the library.
  if (!testing::internal::InDeathTestChild() && dlopen("libopenblas.so.0", RTLD_NOW) == nullptr)
    GTEST_SKIP() << "OpenBLAS isn't installed";
  EXPECT_EXIT(report_library(""), testing::ExitedWithCode(0), "loaded");
}

}  // namespace
