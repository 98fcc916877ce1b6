// The operations that reductions and scans combine values with.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle {

struct float16;
struct bfloat16;

/// A struct with `value_type`, `identity()` and a `HEDDLE_FUNCTION operator()(a, b) const`.
template <class Op>
concept operation =
    detail::meta::is_trivially_copyable<Op> && detail::meta::is_trivially_copyable<typename Op::value_type> &&
    requires(const Op& op, const typename Op::value_type& a) {
      { op.identity() } -> detail::meta::convertible_to<typename Op::value_type>;
      { op(a, a) } -> detail::meta::convertible_to<typename Op::value_type>;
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

inline constexpr index_t no_index = 0x7fff'ffff'ffff'ffff;

namespace detail {

/// The members of `std::numeric_limits` that the library needs. heddle/op.hpp gives other types the
/// standard's.
template <class T>
struct limits;

template <meta::integral T>
struct limits<T> {
  static constexpr bool is_specialized = true;
  static constexpr bool has_infinity = false;

  HEDDLE_FUNCTION static constexpr T max() {
    return static_cast<T>(~uint64_t{0} >> (64 - 8 * sizeof(T) + (meta::is_signed<T> ? 1 : 0)));
  }
  HEDDLE_FUNCTION static constexpr T lowest() { return static_cast<T>(meta::is_signed<T> ? -1 - max() : 0); }
};

template <class T>
  requires meta::is_one_of<T, float, double, float16, bfloat16>
struct limits<T> {
  static constexpr bool is_specialized = true;
  static constexpr bool has_infinity = true;

  HEDDLE_FUNCTION static constexpr float infinity() { return __builtin_bit_cast(float, 0x7f800000U); }
};

template <class T>
HEDDLE_FUNCTION constexpr bool is_nan(const T& x) {
  if constexpr (detail::meta::is_integral<T>) {
    return false;
  } else {
    return !(x == x);  // NOLINT(misc-redundant-expression)
  }
}

/// Converts what a kernel returned, unless that could silently give another number. An operation that `Wraps`
/// may drop an integer's upper bits, which can't change a result that fits.
template <class To, bool Wraps = false, class From>
HEDDLE_FUNCTION HEDDLE_INLINE constexpr To convert_result(const From& result) {
  static_assert(is_same_on_every_device<To>());
  if constexpr (detail::meta::is_integral<To> && !detail::meta::is_same<To, bool>) {
    static_assert(!detail::meta::is_floating_point<From>,
                  "heddle: the operation's integer type would truncate what the kernel returns. "
                  "Give the operation a floating type, or cast in the kernel");
    // Arithmetic on smaller integers gives an int.
    static_assert(Wraps || !detail::meta::is_integral<From> || sizeof(From) <= sizeof(To) ||
                      sizeof(From) <= sizeof(int),
                  "heddle: the operation's integer type is narrower than what the kernel returns. "
                  "Give the operation the wider type, or cast in the kernel");
  }
  return static_cast<To>(result);
}

/// Whether an operation's integer results are right modulo a power of two.
template <class Op>
inline constexpr bool wraps = false;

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
    using limits = detail::limits<T>;
    static_assert(limits::is_specialized, "heddle: min and max take their identity from std::numeric_limits");
    if constexpr (limits::has_infinity) {
      return static_cast<T>(Greatest ? -limits::infinity() : limits::infinity());
    } else {
      return Greatest ? limits::lowest() : limits::max();
    }
  }

  HEDDLE_FUNCTION constexpr T operator()(T a, T b) const {
    const T so_far = detail::is_nan(b) ? b : a;
    return detail::beats<Greatest>(b, so_far) ? b : so_far;
  }
};

template <class T, bool Greatest>
struct indexed_extreme {
  using value_type = indexed<T>;

  HEDDLE_FUNCTION static constexpr value_type identity() {
    return {extreme<T, Greatest>::identity(), no_index};
  }

  HEDDLE_FUNCTION constexpr value_type operator()(const value_type& a, const value_type& b) const {
    // With no branch, so that it vectorises.
    const bool a_wins = wins(a.value, b.value);
    const bool b_wins = wins(b.value, a.value);
    const bool takes_b = (!a_wins) & (b_wins | (b.index < a.index));
    return {takes_b ? b.value : a.value, takes_b ? b.index : a.index};
  }

  template <class U>
  HEDDLE_FUNCTION constexpr value_type lift(lifting /*tag*/, const U& result, index_t index) const {
    if constexpr (requires { result.index; }) {
      return {detail::convert_result<T>(result.value), result.index};
    } else {
      return {detail::convert_result<T>(result), index};
    }
  }

 private:
  HEDDLE_FUNCTION static constexpr bool wins(T a, T b) {
    const bool is_better = detail::beats<Greatest>(a, b);
    const bool a_is_nan = detail::is_nan(a);
    const bool b_is_nan = detail::is_nan(b);
    return is_better | (a_is_nan & !b_is_nan);
  }
};

/// Turns what a kernel returned for `index` into a value of `op`.
template <class Op, class U>
HEDDLE_FUNCTION HEDDLE_INLINE constexpr typename Op::value_type lift(const Op& op, const U& result,
                                                                     index_t index) {
  if constexpr (requires { op.lift(lifting{}, result, index); }) {
    return op.lift(lifting{}, result, index);
  } else {
    static_assert(detail::meta::convertible_to<U, typename Op::value_type>,
                  "heddle: the kernel must return a value of the operation's value_type");
    return detail::convert_result<typename Op::value_type, wraps<Op>>(result);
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
template <detail::meta::integral T>
struct bit_and {
  using value_type = T;
  HEDDLE_FUNCTION static constexpr T identity() { return static_cast<T>(-1); }
  HEDDLE_FUNCTION constexpr T operator()(T a, T b) const { return static_cast<T>(a & b); }
};

template <detail::meta::integral T>
struct bit_or {
  using value_type = T;
  HEDDLE_FUNCTION static constexpr T identity() { return T{}; }
  HEDDLE_FUNCTION constexpr T operator()(T a, T b) const { return static_cast<T>(a | b); }
};

template <detail::meta::integral T>
struct bit_xor {
  using value_type = T;
  HEDDLE_FUNCTION static constexpr T identity() { return T{}; }
  HEDDLE_FUNCTION constexpr T operator()(T a, T b) const { return static_cast<T>(a ^ b); }
};

}  // namespace op

namespace detail {
template <class T>
inline constexpr bool wraps<op::sum<T>> = true;
template <class T>
inline constexpr bool wraps<op::product<T>> = true;
template <class T>
inline constexpr bool wraps<op::bit_and<T>> = true;
template <class T>
inline constexpr bool wraps<op::bit_or<T>> = true;
template <class T>
inline constexpr bool wraps<op::bit_xor<T>> = true;

/// Whether a total that began as the identity keeps its bits when it takes the identity again.
template <class Op>
inline constexpr bool ignores_identity = false;
template <class T>
inline constexpr bool ignores_identity<op::sum<T>> = meta::is_arithmetic<T>;
template <class T>
inline constexpr bool ignores_identity<op::min<T>> = meta::is_arithmetic<T>;
template <class T>
inline constexpr bool ignores_identity<op::max<T>> = meta::is_arithmetic<T>;
}  // namespace detail

}  // namespace heddle
