// The functions of hd::math as types, and arguments that reach each of their paths.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <heddle/math.hpp>
#include <limits>
#include <random>
#include <string_view>
#include <vector>

// NOLINTBEGIN(bugprone-macro-parentheses): `function` is a name
#define ARGUMENTS_1 x
#define ARGUMENTS_2 x, y
#define DEFINE_CASE(function, count, header)                               \
  struct function##_case {                                                 \
    static constexpr std::string_view name = #function;                    \
    static constexpr int arguments = count;                                \
    template <class T>                                                     \
    HEDDLE_FUNCTION HEDDLE_INLINE static T of(T x, [[maybe_unused]] T y) { \
      return heddle::math::function(ARGUMENTS_##count);                    \
    }                                                                      \
  };
HEDDLE_DETAIL_PORTABLE_FUNCTIONS(DEFINE_CASE)
#undef DEFINE_CASE

/// Calls `visit(each)` with an object of each of those types.
template <class Visit>
void for_each_function(const Visit& visit) {
#define VISIT_CASE(function, count, header) visit(function##_case{});
  HEDDLE_DETAIL_PORTABLE_FUNCTIONS(VISIT_CASE)
#undef VISIT_CASE
}
// NOLINTEND(bugprone-macro-parentheses)

/// The function of that name, from a file that is built with no vectors and no fused products.
float scalar_result(std::string_view name, float x, float y);
double scalar_result(std::string_view name, double x, double y);

template <class T>
struct math_arguments {
  std::vector<T> x;
  std::vector<T> y;
};

template <class T>
std::vector<T> scalar_results(std::string_view name, const math_arguments<T>& given) {
  std::vector<T> results(given.x.size());
  for (std::size_t k = 0; k < results.size(); ++k) results[k] = scalar_result(name, given.x[k], given.y[k]);
  return results;
}

/// Every pair of some special values, and then `count` seeded pairs.
template <class T>
math_arguments<T> arguments_for(std::string_view name, int count, std::uint64_t seed) {
  using limits = std::numeric_limits<T>;
  using bits = heddle::detail::bits_of<T>;
  const double overflows = std::log(static_cast<double>(limits::max()));
  std::vector<T> special{0, 0.5, 1, 2, 3, 10, 1e6F, 0x1p40F, static_cast<T>(overflows), limits::denorm_min(),
                         limits::min(), limits::max(), limits::infinity(), limits::quiet_NaN(),
                         std::bit_cast<T>(std::bit_cast<bits>(limits::quiet_NaN()) + 5),
                         // The float and the double that are nearest to multiples of pi / 2.
                         static_cast<T>(sizeof(T) == 4 ? 0x1.f37c8ap95 : 0x1.6ac5b262ca1ffp849)};
  for (std::size_t k = special.size(); k-- > 0;) special.push_back(-special[k]);
  math_arguments<T> all;
  for (const T x : special) {
    all.x.insert(all.x.end(), special.size(), x);
    all.y.insert(all.y.end(), special.begin(), special.end());
  }

  std::mt19937_64 engine{seed};
  const auto within = [&](double reach) {
    return (static_cast<double>(engine() >> 11U) * 0x1p-52 - 1) * reach;
  };
  const auto draw = [&]() -> T {
    const double sign = engine() % 2 == 0 ? 1 : -1;
    switch (engine() % 9) {
      case 0: {
        const T any = std::bit_cast<T>(static_cast<bits>(engine()));
        return std::isnan(any) ? limits::quiet_NaN() : any;
      }
      case 1:
        return static_cast<T>(within(1));
      case 2:
        return static_cast<T>(within(4));
      case 3:
        return static_cast<T>(within(30));
      case 4:
        return static_cast<T>(within(1.2 * overflows));
      case 5:
        return static_cast<T>(sign * std::exp2(within(60)));
      case 6:
        return static_cast<T>(1 + sign * std::exp2(-std::fabs(within(limits::digits))));
      case 7:
        return static_cast<T>(std::rint(within(20)));
      default:
        return static_cast<T>(std::rint(sign * std::exp2(21 + within(21))) * std::acos(0.0));
    }
  };
  for (int k = 0; k < count; ++k) {
    all.x.push_back(draw());
    // A power's error is greatest where the result is nearly out of range.
    const bool aims = name == "pow" && k % 3 == 0;
    all.y.push_back(aims ? static_cast<T>(within(1.1 * overflows) / std::log(std::fabs(all.x.back())))
                         : draw());
  }
  return all;
}
