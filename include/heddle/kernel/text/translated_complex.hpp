// What Python's translator writes for complex numbers, where its steps aren't those of `hd::complex`.
#pragma once

#include "heddle/kernel/complex.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/libm.hpp"

namespace heddle::text {

/// Smith's method. Python's own numbers end it with a division, and NumPy's with a product by the reciprocal.
template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE complex<T> heddle_complex_divide(complex<T> a, complex<T> b, bool is_pythons) {
  if (b == complex<T>{}) return a / T{0};
  const bool is_flat = detail::libm::fabs(b.real()) >= detail::libm::fabs(b.imag());
  const T larger = is_flat ? b.real() : b.imag();
  const T smaller = is_flat ? b.imag() : b.real();
  const T ratio = smaller / larger;
  const T below = larger + smaller * ratio;
  const complex<T> above = is_flat ? complex<T>{a.real() + a.imag() * ratio, a.imag() - a.real() * ratio}
                                   : complex<T>{a.real() * ratio + a.imag(), a.imag() * ratio - a.real()};
  return is_pythons ? above / below : above * (1 / below);
}

/// Whether Python and NumPy raise a number to this power by multiplying.
template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE bool heddle_complex_is_count(complex<T> power) {
  return power.imag() == 0 && detail::libm::fabs(power.real()) < 100 &&
         detail::libm::trunc(power.real()) == power.real();
}

/// For such a power.
template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE complex<T> heddle_complex_power(complex<T> a, complex<T> power,
                                                              bool is_pythons) {
  complex<T> result{1};
  for (int left = static_cast<int>(detail::libm::fabs(power.real())); left != 0; left /= 2, a *= a) {
    if (left % 2 != 0) result *= a;
  }
  return power.real() < 0 ? heddle_complex_divide(complex<T>{1}, result, is_pythons) : result;
}

}  // namespace heddle::text
