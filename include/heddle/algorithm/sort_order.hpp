// What every sort shares: the two built-in orders, and the memory that a sort works in.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/kernel.hpp"

namespace heddle::detail {

/// The unsigned integer as large as `T`, where there is one.
template <class T>
using word_of =
    std::conditional_t<sizeof(T) == 1, std::uint8_t,
                       std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                          std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>>;

template <class T>
concept word_sized = sizeof(T) == sizeof(word_of<T>) && alignof(T) == alignof(word_of<T>);

template <class T>
concept radix_sortable = std::is_arithmetic_v<T> && word_sized<T>;

/// By `<`, or its reverse. Either way NaNs come last, and are equal to each other.
template <bool Descending>
struct natural_order {
  template <class T>
    requires requires(const T& a) { a < a; }
  HEDDLE_FUNCTION constexpr bool operator()(const T& a, const T& b) const {
    if constexpr (std::numeric_limits<T>::has_quiet_NaN) {
      if (!(b == b)) return a == a;  // NOLINT(misc-redundant-expression)
    }
    return Descending ? b < a : a < b;
  }

  /// An unsigned number that orders and ties as the key does.
  template <radix_sortable T>
  static constexpr word_of<T> digits(T key) {
    using word = word_of<T>;
    constexpr word all = std::numeric_limits<word>::max();
    constexpr word sign = all - all / 2;
    constexpr word flip = Descending ? all : 0;
    const auto bits = __builtin_bit_cast(word, key);
    if constexpr (std::floating_point<T>) {
      const word magnitude = bits & ~sign;
      const word ordered = (bits & sign) != 0 ? sign - magnitude : sign + magnitude;
      return magnitude > __builtin_bit_cast(word, std::numeric_limits<T>::infinity()) ? all : ordered ^ flip;
    } else {
      return static_cast<word>(bits ^ flip ^ (std::is_signed_v<T> ? sign : 0));
    }
  }
};

/// Stands in for the values of a sort that has none.
struct no_values {};

template <class Value>
inline constexpr bool has_values = !std::same_as<Value, no_values>;

template <class Key, class Value>
struct sort_items {
  Key* keys;
  Value* values;

  HEDDLE_FUNCTION HEDDLE_INLINE void set(index_t at, const sort_items& from, index_t source) const {
    keys[at] = from.keys[source];
    if constexpr (has_values<Value>) values[at] = from.values[source];
  }
};

/// The items start and end at `home`, and may pass through `spare`, which is as large.
template <class Key, class Value>
struct sort_job {
  sort_items<Key, Value> home;
  sort_items<Key, Value> spare;
  index_t size;
};

template <class Compare, class Keys>
concept comparison_of =
    std::predicate<const host_half<Compare>&, const value_of<Keys>&, const value_of<Keys>&>;

}  // namespace heddle::detail

namespace heddle {

/// Comparisons by `<`. In both, NaNs come last and are equal to each other, and so are the two zeros. With
/// these, numbers are sorted by their digits, which is several times faster than by comparing them.
inline constexpr detail::natural_order<false> ascending{};
inline constexpr detail::natural_order<true> descending{};

}  // namespace heddle
