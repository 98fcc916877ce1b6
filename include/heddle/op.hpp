// The operations that reductions and scans combine values with.
#pragma once

#include <concepts>
#include <cstddef>
#include <limits>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/launch/either_side.hpp"

namespace heddle {

/// A struct with `value_type`, `identity()` and a `HEDDLE_FUNCTION operator()(a, b) const`.
template <class Op>
concept operation =
    std::is_trivially_copyable_v<Op> && std::is_trivially_copyable_v<typename Op::value_type> &&
    requires(const Op& op, const typename Op::value_type& a) {
      { op.identity() } -> std::convertible_to<typename Op::value_type>;
      { op(a, a) } -> std::convertible_to<typename Op::value_type>;
    };

/// What `argmin` and `argmax` give. Over an empty range, the index is `no_index`.
template <class T>
struct indexed {
  T value;
  index_t index;

  friend bool operator==(const indexed&, const indexed&) = default;
};

template <class T>
HEDDLE_DETAIL_GUIDE indexed(T, index_t) -> indexed<T>;

inline constexpr index_t no_index = std::numeric_limits<index_t>::max();

namespace detail {

template <class T>
HEDDLE_FUNCTION constexpr bool is_nan(const T& x) {
  if constexpr (std::is_integral_v<T>) {
    return false;
  } else {
    return !(x == x);  // NOLINT(misc-redundant-expression)
  }
}

/// Marks the `lift` of Heddle's own operations, so that no member of a user's is taken for one.
struct lifting {};

template <bool Greatest, class T>
HEDDLE_FUNCTION constexpr bool beats(T a, T b) {
  return Greatest ? b < a : a < b;
}

/// `min`, or `max` if `Greatest`.
template <class T, bool Greatest>
struct extreme {
  using value_type = T;

  HEDDLE_FUNCTION static constexpr T identity() {
    using limits = std::numeric_limits<T>;
    static_assert(limits::is_specialized, "heddle: min and max take their identity from std::numeric_limits");
    if constexpr (limits::has_infinity) {
      return Greatest ? -limits::infinity() : limits::infinity();
    } else {
      return Greatest ? limits::lowest() : limits::max();
    }
  }

  HEDDLE_FUNCTION constexpr T operator()(T a, T b) const {
    const T best = detail::beats<Greatest>(b, a) ? b : a;
    return detail::is_nan(b) ? b : best;
  }
};

template <class T, bool Greatest>
struct indexed_extreme {
  using value_type = indexed<T>;

  HEDDLE_FUNCTION static constexpr value_type identity() {
    return {extreme<T, Greatest>::identity(), no_index};
  }

  HEDDLE_FUNCTION constexpr value_type operator()(const value_type& a, const value_type& b) const {
    if (wins(a.value, b.value)) return a;
    return wins(b.value, a.value) || b.index < a.index ? b : a;
  }

  template <class U>
  HEDDLE_FUNCTION constexpr value_type lift(lifting /*tag*/, const U& result, index_t index) const {
    if constexpr (requires { result.index; }) {
      return {static_cast<T>(result.value), result.index};
    } else {
      return {static_cast<T>(result), index};
    }
  }

 private:
  HEDDLE_FUNCTION static constexpr bool wins(T a, T b) {
    return detail::beats<Greatest>(a, b) || (detail::is_nan(a) && !detail::is_nan(b));
  }
};

/// Turns what a kernel returned for `index` into a value of `op`.
template <class Op, class U>
HEDDLE_FUNCTION HEDDLE_INLINE constexpr typename Op::value_type lift(const Op& op, const U& result,
                                                                     index_t index) {
  if constexpr (requires { op.lift(lifting{}, result, index); }) {
    return op.lift(lifting{}, result, index);
  } else {
    static_assert(std::is_convertible_v<U, typename Op::value_type>,
                  "heddle: the kernel must return a value of the operation's value_type");
    return static_cast<typename Op::value_type>(result);
  }
}

}  // namespace detail

namespace op {

template <class T>
struct sum {
  using value_type = T;
  HEDDLE_FUNCTION static constexpr T identity() { return T{}; }
  HEDDLE_FUNCTION constexpr T operator()(const T& a, const T& b) const { return static_cast<T>(a + b); }
};

template <class T>
struct product {
  using value_type = T;
  HEDDLE_FUNCTION static constexpr T identity() { return static_cast<T>(1); }
  HEDDLE_FUNCTION constexpr T operator()(const T& a, const T& b) const { return static_cast<T>(a * b); }
};

/// NaN wins.
template <class T>
struct min : detail::extreme<T, false> {};

template <class T>
struct max : detail::extreme<T, true> {};

/// The kernel returns a `T`, and the result adds its index: the loop's own in one dimension, and the position
/// in index order in more. Return an `indexed<T>` to choose another. NaN wins, then the lowest index.
template <class T>
struct argmin : detail::indexed_extreme<T, false> {};

template <class T>
struct argmax : detail::indexed_extreme<T, true> {};

/// Over `bool`, these three are all, any and parity.
template <std::integral T>
struct bit_and {
  using value_type = T;
  HEDDLE_FUNCTION static constexpr T identity() { return static_cast<T>(-1); }
  HEDDLE_FUNCTION constexpr T operator()(T a, T b) const { return static_cast<T>(a & b); }
};

template <std::integral T>
struct bit_or {
  using value_type = T;
  HEDDLE_FUNCTION static constexpr T identity() { return T{}; }
  HEDDLE_FUNCTION constexpr T operator()(T a, T b) const { return static_cast<T>(a | b); }
};

template <std::integral T>
struct bit_xor {
  using value_type = T;
  HEDDLE_FUNCTION static constexpr T identity() { return T{}; }
  HEDDLE_FUNCTION constexpr T operator()(T a, T b) const { return static_cast<T>(a ^ b); }
};

}  // namespace op
}  // namespace heddle
