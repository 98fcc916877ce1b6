// Complex numbers, short vectors and numbers of 16 bits, and arenas that hold fields of them.
#include <cmath>
#include <complex>
#include <heddle/math.hpp>
#include <limits>

#include "fixtures.hpp"

namespace {

using wide_complex = std::complex<long double>;

static_assert(sizeof(hd::complex<float>) == sizeof(std::complex<float>) &&
              alignof(hd::complex<double>) == alignof(std::complex<double>));
static_assert(std::is_convertible_v<hd::complex<float>, hd::complex<double>> &&
              !std::is_convertible_v<hd::complex<double>, hd::complex<float>>);
static_assert(sizeof(hd::vec<float, 3>) == 12 && std::is_same_v<decltype(hd::vec{1, 2}), hd::vec<int, 2>>);
static_assert(hd::complex{1.0, 2.0} * hd::complex{3.0, 4.0} == hd::complex{-5.0, 10.0});
static_assert(cross(hd::vec{1, 2, 3}, hd::vec{4, 5, 6}) == hd::vec{-3, 6, -3});

template <class V, class S>
concept scales = requires(V v, S s) { v * s; };
static_assert(scales<hd::vec<float, 2>, double> && !scales<hd::vec<int, 2>, double>);

constexpr int complex_results = 10;

template <class T>
struct try_complex {
  hd::view<const hd::vec<hd::complex<T>, 3>> arguments;
  hd::view<hd::vec<hd::complex<T>, complex_results>> results;

  HEDDLE_FUNCTION void operator()(hd::index_t i) const {
    namespace math = hd::math;
    const hd::complex<T> a = arguments[i][0];
    const hd::complex<T> b = arguments[i][1];
    const hd::complex<T> small = arguments[i][2];
    results[i] = {{2 - (a - b), a * small, a / b, math::sqrt(a), math::log(a), abs(a), math::exp(small),
                   math::sin(small), math::cos(small), math::pow(small, small)}};
  }
};

/// Against the standard's functions in a wider type, with sizes whose squares overflow and underflow.
template <class T>
void check_complex(const hd::queue& q) {
  using number = hd::complex<T>;
  constexpr int reach = std::numeric_limits<T>::max_exponent - 20;
  dice roll{5};
  const auto around = [&](int exponent) {
    const auto part = [&] {
      return std::ldexp(static_cast<T>(roll.below(4001) - 2000) / 1000 + T{0.0005F}, exponent);
    };
    return number{part(), part()};
  };
  std::vector<hd::vec<number, 3>> arguments(400);
  for (auto& each : arguments) {
    const int exponent = static_cast<int>(roll.below(2 * reach)) - reach;
    each = {{around(exponent), around(exponent * static_cast<int>(roll.below(5)) / 4), around(0)}};
  }
  const auto given = array_of(q, arguments);
  hd::array<hd::vec<number, complex_results>> results{q, given.size()};
  hd::for_each(q, given.size(), try_complex<T>{hd::in(q, given), hd::out(q, results)});
  const auto found = hd::to_vector(q, results);
  const auto widened = [](std::complex<T> z) { return wide_complex{z}; };
  for (std::size_t i = 0; i < found.size(); ++i) {
    const wide_complex a = widened(arguments[i][0]);
    const wide_complex b = widened(arguments[i][1]);
    const wide_complex small = widened(arguments[i][2]);
    const wide_complex expected[] = {
        2.0L - (a - b), a * small,       a / b,           std::sqrt(a),    std::log(a),
        std::abs(a),    std::exp(small), std::sin(small), std::cos(small), std::pow(small, small)};
    for (int k = 0; k < complex_results; ++k) {
      ASSERT_LE(std::abs(widened(found[i][k]) - expected[k]),
                16 * std::numeric_limits<T>::epsilon() * std::abs(expected[k]))
          << "result " << k << " of " << arguments[i];
    }
  }
}

DEVICE_TEST(Numbers, ComplexAgreesWithTheStandard) {
  check_complex<float>(q);
  check_complex<double>(q);
}

TEST(Numbers, ComplexKeepsZerosAndItsBranchCut) {
  using number = hd::complex<double>;
  EXPECT_EQ(hd::math::sqrt(number{-4, 0.0}), (number{0, 2}));
  EXPECT_EQ(hd::math::sqrt(number{-4, -0.0}), (number{0, -2}));
  EXPECT_EQ(hd::math::sqrt(number{}), number{});
  EXPECT_EQ(hd::math::pow(number{}, 2), number{});
  EXPECT_EQ(hd::math::pow(number{}, 0), number{1});
  EXPECT_EQ(hd::math::exp(number{1000}), number{std::numeric_limits<double>::infinity()});
  EXPECT_EQ(number{std::complex(1.0, 2.0)}, (number{1, 2}));
  EXPECT_EQ(printed(hd::vec{number{1, 2}, number{3}}), "{(1,2), (3,0)}");
}

/// What a solver would pass around.
struct fields {
  hd::view<hd::vec<double, 3>, 2> place;
  hd::view<hd::complex<float>> wave;
  hd::view<hd::bfloat16> weight;
};

DEVICE_TEST(Numbers, AnArenaHoldsFieldsThatAreReduced) {
  using point = hd::vec<double, 3>;
  hd::arena first{q};
  const fields f{first.make<point>(hd::box{300, 2}, {.name = "place"}),
                 first.make<hd::complex<float>>(hd::between(0, 300)), first.make<hd::bfloat16>(300)};
  const hd::arena owner = std::move(first);
  const point axis{0, 0, 2};
  const hd::complex<float> turn{0, 1};
  hd::for_each(q, 300, HEDDLE_KERNEL((int i) {
                 f.place(i, 0) = point{3, 4, 0} * i;
                 f.place(i, 1) = cross(axis, f.place(i, 0)) / 2;
                 f.wave[i] = turn * i + 1;
                 f.weight[i] = 100 - i;
               }));
  const auto [sum, wave, length, least] =
      hd::reduce(q, hd::between(1, 300),
                 hd::ops{hd::op::sum<point>{}, hd::op::sum<hd::complex<float>>{}, hd::op::sum<double>{},
                         hd::op::min<hd::bfloat16>{}},
                 HEDDLE_KERNEL((int i) {
                   return hd::values{f.place(i, 1), conj(f.wave[i]), norm(f.place(i, 0)), f.weight[i]};
                 }))
          .get();
  constexpr int triangle = 299 * 300 / 2;
  EXPECT_EQ(sum, (point{-4 * triangle, 3 * triangle, 0}));
  EXPECT_EQ(wave, (hd::complex<float>{299, -triangle}));
  EXPECT_EQ(length, 5 * triangle);
  EXPECT_EQ(least, -199.0F);
  EXPECT_TRUE(hd::between(5, 2).empty());
}

/// The bits of `Short` for each value beside a tie between two neighbours, which goes to the even one.
template <class Short>
struct round_near_ties {
  hd::view<hd::vec<int, 4>> found;

  HEDDLE_FUNCTION void operator()(int bits) const {
    const double lower = __builtin_bit_cast(Short, static_cast<std::uint16_t>(bits));
    const double upper = __builtin_bit_cast(Short, static_cast<std::uint16_t>(bits + 1));
    const double tie = (lower + upper) / 2;
    found[bits] = {Short{lower}.bits, Short{tie * (1 - 0x1p-40)}.bits, Short{static_cast<float>(tie)}.bits,
                   Short{-tie * (1 + 0x1p-40)}.bits};
  }
};

template <class Short>
void check_rounding(const hd::queue& q, int largest) {
  hd::array<hd::vec<int, 4>> found{q, largest};
  hd::for_each(q, largest, round_near_ties<Short>{hd::out(q, found)});
  std::vector<hd::vec<int, 4>> expected(largest);
  for (int bits = 0; bits < largest; ++bits)
    expected[bits] = {bits, bits, bits + bits % 2, bits + 1 + 0x8000};
  EXPECT_TRUE(identical(hd::to_vector(q, found), expected));
}

DEVICE_TEST(Numbers, SixteenBitsRoundOnceToTheNearestEven) {
  check_rounding<hd::float16>(q, 0x7bff);
  check_rounding<hd::bfloat16>(q, 0x7f7f);
  EXPECT_EQ(hd::bfloat16{1.0F}.bits, 0x3f80);
  EXPECT_EQ(hd::bfloat16{std::numeric_limits<float>::max()}.bits, 0x7f80);
  EXPECT_TRUE(std::isnan(float{hd::bfloat16{__builtin_bit_cast(float, 0x7f800001U)}}));
  constexpr std::int64_t tie = (std::int64_t{1} << 60) + (std::int64_t{1} << 52);
  EXPECT_EQ(hd::bfloat16{tie}, 0x1p60F);
  EXPECT_EQ(hd::bfloat16{tie + 1}, 0x1.02p60F);
  EXPECT_EQ(hd::bfloat16{-tie - 1}, -0x1.02p60F);
}

}  // namespace
