// What kernels from text compute, and how they are ordered.
#include <bit>
#include <cmath>
#include <heddle/tensor.hpp>
#include <numbers>
#include <thread>

#include "texts.hpp"

namespace {

namespace ht = hd::tensors;
using hd::index_t;

const hd::runtime_kernel& adder() {
  static const hd::runtime_kernel kernel{"add", "int* x, int amount", "x[i] += amount;"};
  return kernel;
}

std::vector<float> random_floats(index_t size, std::uint64_t seed) {
  dice roll{seed};
  std::vector<float> values(size);
  for (float& each : values) each = static_cast<float>(roll.below(1 << 24)) / 7919.0F - 1000.0F;
  return values;
}

std::vector<int> ints_of(const ht::tensor& x) {
  std::vector<int> values(x.size());
  ht::copy_to(x, values.data(), values.size() * sizeof(int));
  return values;
}

DEVICE_TEST(loop, rounds_each_step_at_every_size) {
  const hd::runtime_kernel saxpy = saxpy_text.kernel();
  for (const index_t n : {0, 1, 255, 257, 4099, (1 << 19) - 1, (1 << 19) + 769}) {
    const std::vector<float> x = random_floats(n + 1, 1);
    std::vector<float> y = random_floats(n + 1, 2);
    const auto xs = array_of(q, x);
    auto ys = array_of(q, y);
    saxpy.launch(q, n, {0.3F, xs, ys});
    for (index_t i = 0; i < n; ++i) y[i] += 0.3F * x[i];
    EXPECT_TRUE(identical(hd::to_vector(q, ys), y)) << n;
  }
}

DEVICE_TEST(loop, runs_a_long_body_once_for_each_index) {
  std::string body;
  for (int k = 0; k < 50; ++k) body += "x[i] += 2;";
  constexpr index_t n = (1 << 19) + 769;
  auto x = array_of(q, counting(n));
  hd::runtime_kernel{"long_body", "int* x", body}.launch(q, n, {x});
  EXPECT_TRUE(identical(hd::to_vector(q, x), counting(n, 100)));
}

DEVICE_TEST(loop, divides_and_takes_roots_exactly) {
  const hd::runtime_kernel exact{"exact", "const float* x, const float* y, float* out",
                                 "out[i] = i % 2 ? fma(x[i], y[i], x[i] / y[i]) + sqrt(fabs(y[i]))"
                                 "               : x[i] * 0x1p-140f / 3;"};
  const std::vector<float> x = random_floats(5000, 3);
  const std::vector<float> y = random_floats(5000, 4);
  std::vector<float> expected(5000);
  for (std::size_t i = 0; i < x.size(); i += 2) {
    expected[i] = x[i] * 0x1p-140F / 3;  // Subnormal.
    expected[i + 1] = std::fma(x[i + 1], y[i + 1], x[i + 1] / y[i + 1]) + std::sqrt(std::fabs(y[i + 1]));
  }
  std::vector<float> out(5000);
  exact.pipeline(q, 5000, {x, y, out});
  EXPECT_TRUE(identical(out, expected));
}

DEVICE_TEST(Huge, loop_indices_have_64_bits) {
  const index_t n = (index_t{1} << (is_gpu(q) ? 33 : 32)) + 5;  // On a GPU, that takes two grids.
  const hd::runtime_kernel last{"last", "int64_t* out, int64_t from", "if (i >= from) out[n - 1 - i] = i;"};
  auto out = array_of(q, std::vector<index_t>(2));
  last.launch(q, n, {out, n - 2});
  EXPECT_TRUE(identical(hd::to_vector(q, out), {n - 1, n - 2}));
}

DEVICE_TEST(loop, has_the_maths_functions) {
  const double x = 0.25;
  const double y = 2.5;
  using namespace std;  // NOLINT(google-build-using-namespace)
  // clang-format off
  const std::vector<double> expected{
      acos(x), acosh(y), asin(x), asinh(y), atan(x), atanh(x), cbrt(y), 3, cos(x), cosh(y), erf(x),
      erfc(x), exp(y), 16, expm1(x), x, 2, lgamma(y), log(y), log10(y), log1p(x), log2(y),
      2, 2, 3, sin(x), sinh(y), 2, tan(x), tanh(y), tgamma(y), -2,
      atan2(x, y), -y, 2.25, x, x, 0.5, 5, 39.0625, x, 0.5, 4.625, 4, 0.5, y, 4,
      x, 4, 3, numbers::pi, 5, 5, 15, 0x3e800000};
  // clang-format on
  hd::array<double> out{q, expected.size()};
  maths_text.kernel().launch(q, 1, {0.25F, y, 4, out});
  const std::vector<double> found = hd::to_vector(q, out);
  for (std::size_t k = 0; k < found.size(); ++k)
    EXPECT_NEAR(found[k], expected[k], 1e-6 * abs(expected[k])) << k;
}

DEVICE_TEST(loop, has_atomics) {
  constexpr int n = 100000;
  auto small = array_of<int>(q, {0, 0, 0, 0, -1, 0, 0});
  auto large = array_of(q, std::vector<std::uint64_t>(5));
  auto single = array_of<float>(q, {0, 0});
  auto real = array_of<double>(q, {0, 0});
  atomics_text.kernel().launch(q, n, {small, large, single, real});
  EXPECT_TRUE(identical(hd::to_vector(q, small), {n, -2 * n, 6 - n, n - 1, -256, 7, 1}));
  EXPECT_TRUE(identical(hd::to_vector(q, large), {std::uint64_t{n} << 33U, ~std::uint64_t{0}, 9, n - 1, 1}));
  EXPECT_EQ(hd::to_vector(q, single)[0], 0.5F * n);
  EXPECT_TRUE(std::isnan(hd::to_vector(q, single)[1]));
  EXPECT_TRUE(identical(hd::to_vector(q, real), {-0.25 * n, -0.5 * (n - 1)}));
}

DEVICE_TEST(loop, has_inner_reductions) {
  const hd::runtime_kernel squares{
      "squares", "int* out",
      "out[i] = hd::inner_reduce(i, hd::op::sum<int>{}, [](int k) { return k * k; });"};
  hd::array<int> sums{q, 30};
  squares.launch(q, 30, {sums});
  std::vector<int> expected(30);
  for (int n = 0; n < 30; ++n) expected[n] = (n - 1) * n * (2 * n - 1) / 6;
  EXPECT_TRUE(identical(hd::to_vector(q, sums), expected));
}

DEVICE_TEST(loop, reports_a_failed_check_at_the_next_wait) {
  const hd::runtime_kernel checked = checks_text.kernel();
  auto out = array_of(q, repeated(1000, 0));
  checked.launch(q, 1000, {index_t{700}, out});
  const hd::error failure = error_from([&] { q.wait(); });
  EXPECT_EQ(failure.code(), hd::errc::check_failed);
  EXPECT_EQ(failure.kernel(), "checked");
  EXPECT_TRUE(mentions(failure, "i != bad (checked.preamble:2)"));
  std::vector<int> expected = repeated(1000, 1);
  expected[700] = 0;
  EXPECT_TRUE(identical(hd::to_vector(q, out), expected));
  checked.launch(q, 1000, {index_t{-1}, out});
}

DEVICE_TEST(loop, rounds_to_half_precision_once) {
  const auto from = array_of<double>(q, {1.5, -2.0, 1 + 0x1p-11, 1 + 0x1p-11 + 0x1p-40, 0x1p-24, 65520.0});
  const ht::tensor to = ht::empty(q, {6}, ht::dtype::float16);
  hd::array<float> back{q, 6};
  halves_text.kernel().launch(q, 6, {from, to, back});
  std::vector<std::uint16_t> bits(6);
  ht::copy_to(to, bits.data(), 12);
  EXPECT_TRUE(identical(bits, {0x3e00, 0xc000, 0x3c00, 0x3c01, 0x0001, 0x7c00}));
  EXPECT_TRUE(identical(hd::to_vector(q, back), {2.5F, 1, 2, 2, 1, INFINITY}));
}

DEVICE_TEST(loop, sees_its_own_writes_through_an_overlapping_argument) {
  const hd::runtime_kernel twice{"twice", "const int* x, int* y, holder z",
                                 "y[i] = 1; y[i] += x[i]; y[i] += z.at[i];",
                                 "struct holder { const int* at; };"};
  struct holder {
    const int* at;
  };
  const auto other = array_of(q, repeated(1000, 5));
  auto y = array_of(q, repeated(1000, 9));
  twice.launch(q, 1000, {other, y, holder{other.data()}});
  EXPECT_TRUE(identical(hd::to_vector(q, y), repeated(1000, 11)));
  twice.launch(q, 1000, {y, y, holder{other.data()}});
  EXPECT_TRUE(identical(hd::to_vector(q, y), repeated(1000, 7)));
  twice.launch(q, 1000, {other, y, holder{y.data()}});
  EXPECT_TRUE(identical(hd::to_vector(q, y), repeated(1000, 12)));
}

DEVICE_TEST(order, a_graph_outlives_the_kernel_that_it_compiled) {
  auto x = array_of(q, counting(300));
  const hd::graph recorded = hd::capture(q, [&] {
    hd::array<int> temporary{q, 300};
    hd::fill(q, temporary, 2);
    const hd::runtime_kernel fresh{"in_a_graph", "int* x, const int* step, int more",
                                   "x[i] += step[i] + more;"};
    fresh.launch(q, 300, {x, temporary, 1});
  });
  EXPECT_TRUE(identical(hd::to_vector(q, x), counting(300)));
  recorded.launch(q);
  recorded.launch(q);
  EXPECT_TRUE(identical(hd::to_vector(q, x), counting(300, 6)));
}

DEVICE_TEST(order, freed_memory_waits_for_the_launch) {
  const hd::runtime_kernel slow{"slow", "int* x, int rounds",
                                "unsigned h = 1; while (rounds-- > 0) h = h * h + 3; x[i] = h == 2 ? 0 : 1;"};
  slow.compile(q.device());
  const hd::queue other{q.device()};
  {
    hd::array<int> early{other, 4096};
    slow.launch(q, 4096, {early, is_gpu(q) ? 1 << 21 : 1});
  }
  hd::array<int> late{other, 4096};
  hd::fill(other, late, 2);
  other.wait();
  q.wait();
  EXPECT_TRUE(identical(hd::to_vector(other, late), repeated(4096, 2)));
}

DEVICE_TEST(order, new_threads_compile_and_launch) {
  const hd::runtime_kernel shared{"from_threads", "int* x", "atomicAdd(x, 1);"};
  auto count = array_of(q, repeated(1, 0));
  for (int wave = 0; wave < 2; ++wave) {
    std::vector<std::jthread> threads(4);
    for (auto& each : threads) each = std::jthread{[&] { shared.launch(q, 100, {count}); }};
  }
  EXPECT_EQ(hd::to_vector(q, count)[0], 800);
}

DEVICE_TEST(tensor, is_read_and_written_in_program_order) {
  const hd::queue other{q.device()};
  for (const hd::queue& own : {q, other}) {
    const ht::tensor x = ht::arange(own, 0, 100000, 1, ht::dtype::int32) + 1;
    const ht::tensor before = x + 0;
    adder().launch(q, x.size(), {x, 10});
    EXPECT_TRUE(identical(ints_of(x + 100), counting(100000, 111)));
    EXPECT_TRUE(identical(ints_of(before), counting(100000, 1)));
  }
}

DEVICE_TEST(tensor, stays_lent_to_a_graph) {
  const ht::tensor x = ht::full(q, {50}, 1, ht::dtype::int32);
  x.evaluate();
  const hd::graph step = hd::capture(q, [&] { adder().launch(q, 50, {x, 1}); });
  const ht::tensor before = x * 10;
  step.launch(q);
  EXPECT_TRUE(identical(ints_of(before), repeated(50, 10)));
  EXPECT_TRUE(identical(ints_of(x), repeated(50, 2)));
}

DEVICE_TEST(tensor, is_checked) {
  const ht::tensor x = ht::full(q, {3, 4}, 1, ht::dtype::int32);
  EXPECT_ERROR(invalid_argument, adder().launch(q, 12, {ht::permute_dims(x), 1}));
  EXPECT_ERROR(invalid_argument, adder().launch(q, 12, {ht::tensor{}, 1}));
  EXPECT_ERROR(type_mismatch, adder().launch(q, 12, {ht::broadcast_to(x, {2, 3, 4}), 1}));
  EXPECT_ERROR(type_mismatch, adder().launch(q, 12, {ht::astype(x, ht::dtype::uint32), 1}));
  EXPECT_ERROR(out_of_bounds, adder().launch(q, 13, {x, 1}));
  EXPECT_ERROR(invalid_argument, adder().pipeline(q, 12, {x, 1}));
  EXPECT_TRUE(identical(ints_of(x), repeated(12, 1)));
}

DEVICE_TEST(pipeline, takes_host_arrays_through_in_pieces) {
  // Wide elements make three pieces of few indices.
  struct row {
    int first;
    int rest[1023];
  };
  constexpr index_t n = 14001;
  const hd::runtime_kernel mix{"mix", "const row* x, int scale, int* y, int64_t* z",
                               "y[i] *= scale; y[i] += x[i].first; z[i] = n - i;",
                               "struct row { int first, rest[1023]; };"};
  std::vector<row> x(n);
  std::vector<int> y = counting(n);
  std::vector<index_t> z(n);
  std::vector<int> expected_y(n);
  std::vector<index_t> expected_z(n);
  for (int i = 0; i < n; ++i) {
    x[i].first = 7 - i;
    expected_y[i] = 2 * i + 7;
    expected_z[i] = n - i;
  }
  mix.pipeline(q, n, {x, 3, y, hd::argument::out(z)});
  EXPECT_TRUE(identical(y, expected_y));
  EXPECT_TRUE(identical(z, expected_z));
  EXPECT_ERROR(shape_mismatch, mix.pipeline(q, n + 1, {x, 3, y, z}));
}

DEVICE_TEST(pipeline, works_in_place_and_refuses_a_shift) {
  const hd::runtime_kernel again{"again", "const int* x, int* y", "y[i] = x[i] + 1; y[i] += x[i];"};
  std::vector<int> both = repeated(100, 3);
  again.pipeline(q, 100, {both, hd::argument::out(both)});
  EXPECT_TRUE(identical(both, repeated(100, 8)));
  EXPECT_ERROR(invalid_argument, again.pipeline(q, 99, {both.data(), both.data() + 1}));
}

DEVICE_TEST(whole, runs_on_a_chosen_grid) {
  const hd::cuda_kernel number{"number", whole_text};
  auto out = array_of(q, repeated(24 * 120, -1));
  if (!is_gpu(q)) {
    EXPECT_ERROR(unsupported, number.launch(q, {}, {out}));
    return;
  }
  number.launch(q, {.blocks = {0}, .threads = {8}}, {out});
  EXPECT_TRUE(identical(hd::to_vector(q, out), repeated(24 * 120, -1)));
  hd::capture(q, [&] { number.launch(q, {.blocks = {2, 3, 4}, .threads = {4, 5, 6}}, {out}); }).launch(q);
  EXPECT_TRUE(identical(hd::to_vector(q, out), counting(24 * 120)));

  EXPECT_ERROR(invalid_argument, number.launch(q, {}, {out, 1}));
  EXPECT_ERROR(type_mismatch, number.launch(q, {}, {1}));
  for (const hd::grid& bad : std::initializer_list<hd::grid>{{.blocks = {-1}},
                                                             {.blocks = {1, index_t{1} << 32}},
                                                             {.threads = {0}},
                                                             {.threads = {43, 3}},
                                                             {.threads = {2, index_t{1} << 62}}}) {
    EXPECT_ERROR(invalid_argument, number.launch(q, bad, {out}));
  }
}

DEVICE_TEST(whole, has_all_of_the_shared_memory) {
  if (!is_gpu(q)) GTEST_SKIP() << "whole kernels need a GPU";
  const hd::cuda_kernel reverse{"tiles::reverse<int>", whole_text};
  const std::size_t most = q.device().info().max_shared_memory_per_block;
  for (const std::size_t bytes : {std::size_t{49152}, std::min<std::size_t>(98304, most - 16), most - 16}) {
    std::vector<int> values = counting(static_cast<index_t>(bytes / 4));
    auto data = array_of(q, values);
    reverse.launch(q, {.threads = {256}, .shared_bytes = bytes},
                   {data, static_cast<int>(bytes / 4), nullptr});
    std::ranges::reverse(values);
    EXPECT_TRUE(identical(hd::to_vector(q, data), values));
  }
  const hd::error refusal =
      error_from([&] { reverse.launch(q, {.shared_bytes = most - 15}, {nullptr, 0, nullptr}); });
  EXPECT_TRUE(mentions(refusal, printed(most - 15) + " bytes of dynamic shared memory beside 16 of static"));
  EXPECT_TRUE(mentions(refusal, "allows " + printed(most)));
  EXPECT_ERROR(type_mismatch, reverse.launch(q, {}, {nullptr, index_t{0}, nullptr}));
}

DEVICE_TEST(sim, names_the_line_of_the_body) {
  if (q.policy() != hd::policy::sim) GTEST_SKIP() << "only sim can tell";
  const hd::runtime_kernel stray{"stray", "int* x", "x[i] = 0;\nx[i + 1024] = 1;"};
  const auto overrun = [&] {
    hd::array<int> x{q, 1024, {.name = "short"}};
    stray.unchecked().launch(q, 1024, {x});
    q.wait();
  };
  EXPECT_DEATH(overrun(), "\"stray\".*\"short\".*stray.body:2");
}

}  // namespace
