// The functions of <complex>, made of those for real numbers. So they too have the same bits on every device,
// where products aren't fused.
//
// Errors are a few units in the last place of the result's `abs`, and that of `pow` grows with the size of
// its result's logarithm. `abs` and `sqrt` scale their operands, so they overflow only if the result does.
#pragma once

#include "heddle/kernel/complex.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/math/names.hpp"

namespace heddle::math {
inline namespace HEDDLE_DETAIL_ROUNDING {

template <class T>
HEDDLE_DETAIL_MATH T abs(const complex<T>& z) {
  return heddle::abs(z);
}

/// The angle, from -pi to pi.
template <class T>
HEDDLE_DETAIL_MATH T arg(const complex<T>& z) {
  return detail::transcendental::atan2(z.imag(), z.real());
}

template <class T>
HEDDLE_DETAIL_MATH complex<T> polar(T size, T angle) {
  // A size that has overflowed must not make a zero into NaN.
  return {size * detail::transcendental::cos(angle),
          angle == 0 ? angle : size * detail::transcendental::sin(angle)};
}

template <class T>
HEDDLE_DETAIL_MATH complex<T> exp(const complex<T>& z) {
  return math::polar(detail::transcendental::exp(z.real()), z.imag());
}

template <class T>
HEDDLE_DETAIL_MATH complex<T> log(const complex<T>& z) {
  return {detail::transcendental::log(heddle::abs(z)), math::arg(z)};
}

/// The root whose real part isn't negative.
template <class T>
HEDDLE_DETAIL_MATH complex<T> sqrt(const complex<T>& z) {
  const T scale = detail::safe_scale(z.real(), z.imag());
  const complex<T> scaled = z * scale;
  const T larger = detail::libm::sqrt((heddle::abs(scaled) + detail::libm::fabs(scaled.real())) / 2) /
                   detail::libm::sqrt(scale);
  const T smaller = larger == 0 ? 0 : detail::libm::fabs(z.imag()) / (2 * larger);
  return {z.real() < 0 ? smaller : larger, detail::libm::copysign(z.real() < 0 ? larger : smaller, z.imag())};
}

template <class T>
HEDDLE_DETAIL_MATH complex<T> pow(const complex<T>& z,
                                  const typename detail::meta::identity<complex<T>>::type& power) {
  if (z == complex<T>{} && power.real() > 0) return {};
  return power == complex<T>{} ? complex<T>{1} : math::exp(power * math::log(z));
}

template <class T>
HEDDLE_DETAIL_MATH complex<T> sinh(const complex<T>& z) {
  namespace real = detail::transcendental;
  return {real::sinh(z.real()) * real::cos(z.imag()), real::cosh(z.real()) * real::sin(z.imag())};
}

template <class T>
HEDDLE_DETAIL_MATH complex<T> cosh(const complex<T>& z) {
  namespace real = detail::transcendental;
  return {real::cosh(z.real()) * real::cos(z.imag()), real::sinh(z.real()) * real::sin(z.imag())};
}

template <class T>
HEDDLE_DETAIL_MATH complex<T> sin(const complex<T>& z) {
  const complex<T> turned = math::sinh(complex<T>{-z.imag(), z.real()});
  return {turned.imag(), -turned.real()};
}

template <class T>
HEDDLE_DETAIL_MATH complex<T> cos(const complex<T>& z) {
  return math::cosh(complex<T>{-z.imag(), z.real()});
}

}  // namespace HEDDLE_DETAIL_ROUNDING
}  // namespace heddle::math
