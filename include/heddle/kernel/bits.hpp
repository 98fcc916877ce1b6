// A 32- or 64-bit number as its bits.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle::detail {

/// Spelled as the vendors' atomic functions spell it, which `uint64_t` is not.
template <class T>
using bits_of = detail::meta::conditional<sizeof(T) == sizeof(unsigned), unsigned, unsigned long long>;

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE bits_of<T> to_bits(T value) {
  return __builtin_bit_cast(bits_of<T>, value);
}

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE bool same_bits(T a, T b) {
  return to_bits(a) == to_bits(b);
}

/// The same as `std::memory_order`.
enum class memory_order : uint8_t { relaxed, consume, acquire, release, acq_rel, seq_cst };

}  // namespace heddle::detail
