// Short vectors of a fixed length, for kernels.
#pragma once

#include "heddle/kernel/check.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle {
namespace detail {

/// A value that can stand for every element. A real one can't for integers, which would silently truncate it.
template <class S, class T>
concept scalar_for = meta::convertible_to<S, T> && (meta::is_integral<S> || !meta::is_integral<T>);

inline namespace HEDDLE_DETAIL_CHECKING {
/// With checks, a number outside the vec is reported, and stands for the first element.
HEDDLE_FUNCTION HEDDLE_INLINE constexpr index_t element_number(index_t k, int size) {
  if (!is_checked || (k >= 0 && k < size)) return k;
  check(false, "a vec's index is one of its elements", source_location{});
  return 0;
}
}  // namespace HEDDLE_DETAIL_CHECKING

}  // namespace detail

/// `N` values with no padding, written `vec{1.0, 2.0, 3.0}`. Like an array, it is uninitialised unless it has
/// braces. Arithmetic works on each element, with another `vec` or with one value for them all.
template <class T, int N>
struct vec {
  static_assert(N > 0, "heddle: a vec has one element or more");

  using value_type = T;

  T elements[N];

  HEDDLE_FUNCTION static constexpr int size() { return N; }
  HEDDLE_FUNCTION HEDDLE_INLINE constexpr T& operator[](index_t k) {
    return elements[detail::element_number(k, N)];
  }
  HEDDLE_FUNCTION HEDDLE_INLINE constexpr const T& operator[](index_t k) const {
    return elements[detail::element_number(k, N)];
  }

  HEDDLE_FUNCTION constexpr T* begin() { return elements; }
  HEDDLE_FUNCTION constexpr T* end() { return elements + N; }
  HEDDLE_FUNCTION constexpr const T* begin() const { return elements; }
  HEDDLE_FUNCTION constexpr const T* end() const { return elements + N; }

  HEDDLE_FUNCTION friend constexpr bool operator==(const vec& a, const vec& b) {
    bool same = true;
    for (int k = 0; k < N; ++k) same &= a[k] == b[k];
    return same;
  }

  HEDDLE_FUNCTION friend constexpr vec operator+(const vec& a) { return a; }
  HEDDLE_FUNCTION friend constexpr vec operator-(const vec& a) {
    return from([&](int k) { return -a[k]; });
  }

  // NOLINTBEGIN(bugprone-macro-parentheses): `sign` is an operator
#define HEDDLE_DETAIL_ON_EACH(sign)                                                \
  HEDDLE_FUNCTION friend constexpr vec operator sign(const vec& a, const vec& b) { \
    return from([&](int k) { return a[k] sign b[k]; });                            \
  }                                                                                \
  template <detail::scalar_for<T> S>                                               \
  HEDDLE_FUNCTION friend constexpr vec operator sign(const vec& a, S b) {          \
    return from([&](int k) { return a[k] sign static_cast<T>(b); });               \
  }                                                                                \
  template <detail::scalar_for<T> S>                                               \
  HEDDLE_FUNCTION friend constexpr vec operator sign(S a, const vec& b) {          \
    return from([&](int k) { return static_cast<T>(a) sign b[k]; });               \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  HEDDLE_DETAIL_ON_EACH(+)
  HEDDLE_DETAIL_ON_EACH(-)
  HEDDLE_DETAIL_ON_EACH(*)
  HEDDLE_DETAIL_ON_EACH(/)
#undef HEDDLE_DETAIL_ON_EACH

  HEDDLE_DETAIL_COMPOUND_ASSIGNMENTS(vec)

  /// The vec of `element(0)`, `element(1)` and so on.
  HEDDLE_DETAIL_EITHER_SIDE
  template <class F>
  HEDDLE_FUNCTION HEDDLE_INLINE static constexpr vec from(const F& element) {
    vec made{};
    HEDDLE_UNROLL
    for (int k = 0; k < N; ++k) made[k] = static_cast<T>(element(k));
    return made;
  }
};

template <class T, detail::meta::same_as<T>... Rest>
HEDDLE_DETAIL_GUIDE vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

/// The sum of the products, from the first. Complex elements aren't conjugated.
template <class T, int N>
HEDDLE_FUNCTION HEDDLE_INLINE constexpr T dot(const vec<T, N>& a, const vec<T, N>& b) {
  auto sum = a[0] * b[0];
  HEDDLE_UNROLL
  for (int k = 1; k < N; ++k) sum += a[k] * b[k];
  return static_cast<T>(sum);
}

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE constexpr vec<T, 3> cross(const vec<T, 3>& a, const vec<T, 3>& b) {
  return {{static_cast<T>(a[1] * b[2] - a[2] * b[1]), static_cast<T>(a[2] * b[0] - a[0] * b[2]),
           static_cast<T>(a[0] * b[1] - a[1] * b[0])}};
}

/// The length, which is the square root of `dot(a, a)`.
template <class T, int N>
  requires detail::meta::is_one_of<T, float, double>
HEDDLE_FUNCTION HEDDLE_INLINE T norm(const vec<T, N>& a) {
  return detail::libm::sqrt(heddle::dot(a, a));
}

}  // namespace heddle
