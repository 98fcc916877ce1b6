// A 32- or 64-bit number as its bits.
#pragma once

#include <type_traits>

#include "heddle/config.hpp"

namespace heddle::detail {

/// Spelled as the vendors' atomic functions spell it, which `std::uint64_t` is not.
template <class T>
using bits_of = std::conditional_t<sizeof(T) == sizeof(unsigned), unsigned, unsigned long long>;

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE bits_of<T> to_bits(T value) {
  return __builtin_bit_cast(bits_of<T>, value);
}

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE bool same_bits(T a, T b) {
  return to_bits(a) == to_bits(b);
}

}  // namespace heddle::detail
