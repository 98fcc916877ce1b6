// The lesser and greater of two numbers. C leaves open which zero they give, and devices differ.
#pragma once

#include "heddle/kernel/math/arithmetic.hpp"

namespace heddle::detail::portable {

/// `chosen`, unless one of the two is a NaN and the other isn't.
template <class T>
HEDDLE_DETAIL_MATH T ignoring_nan(T chosen, T x, T y) {
  return select(is_number(y), select(is_number(x), chosen, y), nan_unless(is_number(x), x));
}

template <class T>
HEDDLE_DETAIL_MATH T fmin(T x, T y) {
  return ignoring_nan(select(x == y, from_bits<T>(to_bits(x) | to_bits(y)), select(x < y, x, y)), x, y);
}

template <class T>
HEDDLE_DETAIL_MATH T fmax(T x, T y) {
  return ignoring_nan(select(x == y, from_bits<T>(to_bits(x) & to_bits(y)), select(x > y, x, y)), x, y);
}

}  // namespace heddle::detail::portable
