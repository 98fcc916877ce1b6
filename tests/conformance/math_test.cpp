// hd::math has the same bits on every device. This file is built without REPRODUCIBLE, so its compiler fuses
// whatever it can. tests/math checks the expected values against MPFR.
#include <heddle/math.hpp>

#include "fixtures.hpp"
#include "math_cases.hpp"

namespace {

template <class Case, class T>
struct evaluate {
  hd::view<const T> x;
  hd::view<const T> y;
  hd::view<T> plain;
  hd::view<T> in_formula;
  T factor;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const {
    plain[i] = Case::of(x[i], y[i]);
    // Neither the products nor the sum may be fused with the function's own steps.
    in_formula[i] = Case::of(x[i] * factor, y[i] * y[i]) + y[i];
  }
};

template <class T>
struct workspace {
  hd::array<T> x;
  hd::array<T> y;
  hd::array<T> plain;
  hd::array<T> in_formula;
  static constexpr T factor = T{7} / 9;

  workspace(const hd::queue& q, hd::index_t size)
      : x{q, size}, y{q, size}, plain{q, size}, in_formula{q, size} {}

  template <class Case>
  void run(const hd::queue& q) {
    hd::for_each(
        q, x.size(),
        evaluate<Case, T>{hd::in(q, x), hd::in(q, y), hd::out(q, plain), hd::out(q, in_formula), factor});
  }
};

template <class T>
struct loop_over {
  std::string_view name;
  int arguments;
  void (workspace<T>::*run)(const hd::queue&);
};

template <class T>
std::vector<loop_over<T>> every_loop() {
#define LOOP(function, count, header) {#function, count, &workspace<T>::template run<function##_case>},
  return {HEDDLE_DETAIL_PORTABLE_FUNCTIONS(LOOP)};
#undef LOOP
}

template <class T>
T one_nan(T value) {
  return std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
}

template <class T>
void expect_scalar_results(const hd::queue& q, std::string_view name,
                           void (workspace<T>::*run)(const hd::queue&)) {
  SCOPED_TRACE(name);
  const math_arguments<T> given = arguments_for<T>(name, 4000, 1);
  workspace<T> arrays{q, std::ssize(given.x)};
  hd::copy(q, given.x, arrays.x);
  hd::copy(q, given.y, arrays.y);
  (arrays.*run)(q);

  std::vector<T> in_formula;
  for (std::size_t k = 0; k < given.x.size(); ++k) {
    const T x = given.x[k];
    const T y = given.y[k];
    in_formula.push_back(one_nan(scalar_result(name, x * arrays.factor, y * y) + y));
  }
  EXPECT_TRUE(identical(hd::to_vector(q, arrays.plain), scalar_results(name, given)));
  std::vector<T> found = hd::to_vector(q, arrays.in_formula);
  std::ranges::transform(found, found.begin(), one_nan<T>);
  EXPECT_TRUE(identical(found, in_formula));
}

DEVICE_TEST(Math, FloatsHaveTheBitsOfScalarCode) {
  for (const auto& each : every_loop<float>()) expect_scalar_results(q, each.name, each.run);
}

DEVICE_TEST(Math, DoublesHaveTheBitsOfScalarCode) {
  for (const auto& each : every_loop<double>()) expect_scalar_results(q, each.name, each.run);
}

DEVICE_TEST(Math, MixedArgumentsArePromotedAsInTheStandard) {
  static_assert(std::is_same_v<decltype(hd::math::pow(2.0F, 3.0F)), float>);
  static_assert(std::is_same_v<decltype(hd::math::pow(2.0F, 3)), double>);
  static_assert(std::is_same_v<decltype(hd::math::exp(3)), double>);
  hd::array<double> found{q, 3};
  const auto to = hd::out(q, found);
  const int three = 3;
  hd::single(q, HEDDLE_KERNEL(() {
               to[0] = hd::math::pow(2.0F, three);
               to[1] = hd::math::hypot(three, 4);
               to[2] = hd::math::sqrt(three * three) + hd::math::floor(-0.5F) + hd::math::abs(-three) - hd::math::abs(-3.0);
             }));
  EXPECT_EQ(hd::to_vector(q, found), (std::vector<double>{8, 5, 2}));
}

struct mixed_bits {
  hd::view<const float> values;

  HEDDLE_FUNCTION std::uint64_t operator()(hd::index_t i) const {
    const std::uint64_t mixed =
        (static_cast<std::uint64_t>(i) << 32U | hd::detail::to_bits(values[i])) * 0x9e3779b97f4a7c15U;
    return (mixed ^ mixed >> 29U) * 0xbf58476d1ce4e5b9U;
  }
};

std::uint64_t hash_over_every_float(const hd::queue& q, void (workspace<float>::*run)(const hd::queue&)) {
  constexpr hd::index_t piece = hd::index_t{1} << 22;
  workspace<float> arrays{q, piece};
  hd::fill(q, arrays.y, 0.0F);
  const auto xs = hd::out(q, arrays.x);
  std::uint64_t hash = 0;
  for (hd::index_t first = 0; first < hd::index_t{1} << 32; first += piece) {
    hd::for_each(q, piece, HEDDLE_KERNEL((hd::index_t i) {
                   xs[i] = __builtin_bit_cast(float, static_cast<std::uint32_t>(first + i));
                 }));
    (arrays.*run)(q);
    hash = 3 * hash +
           hd::reduce(q, piece, hd::op::sum<std::uint64_t>{}, mixed_bits{hd::in(q, arrays.plain)}).get();
  }
  return hash;
}

DEVICE_TEST(Huge, EveryFloatHasTheSameResultOnTheCpu) {
  if (!is_gpu(q)) GTEST_SKIP() << "it compares a GPU with the CPU";
  const hd::queue cpu{hd::device::select("threads")};
  for (const auto& each : every_loop<float>()) {
    if (each.arguments > 1) continue;
    EXPECT_EQ(hash_over_every_float(q, each.run), hash_over_every_float(cpu, each.run)) << each.name;
  }
}

}  // namespace
