// Complex numbers for kernels.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/libm.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle {
namespace detail {

/// Such as `std::complex<T>`, which this folder can't name.
template <class Z, class T>
concept complex_of =
    meta::same_as<typename Z::value_type, T> && sizeof(Z) == 2 * sizeof(T) && requires(const Z& z) {
      z.real();
      z.imag();
    };

/// A number that can stand for the real part: an integer, a float or double, or a number of 16 bits.
template <class R>
concept real_number = meta::is_arithmetic<R> || requires(R r) { r.operator float(); };

/// A power of two that brings the larger of two sizes to where its square neither overflows nor underflows.
template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE constexpr T safe_scale(T a, T b) {
  constexpr auto far = static_cast<T>(sizeof(T) == sizeof(float) ? 0x1p40 : 0x1p400);
  constexpr auto step = static_cast<T>(sizeof(T) == sizeof(float) ? 0x1p90 : 0x1p700);
  a = a < 0 ? -a : a;
  b = b < 0 ? -b : b;
  const T larger = a < b ? b : a;
  return larger > far ? 1 / step : larger < 1 / far ? step : 1;
}

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE constexpr T part_product(T a, T b) {
#ifdef HEDDLE_DETAIL_FUSES_NEIGHBOURS
  if (!__builtin_is_constant_evaluated()) return libm::fma(a, b, T{-0.0F});
#endif
  return a * b;
}

}  // namespace detail

/// It has the layout of `std::complex<T>`, and converts to and from it. Products and quotients follow the
/// textbook's formulas, so one of an infinity may be NaN.
template <class T>
class complex {
  static_assert(detail::meta::is_one_of<T, float, double>,
                "heddle: a complex number's parts are float or double");

 public:
  using value_type = T;

  constexpr complex() = default;
  HEDDLE_FUNCTION constexpr complex(T real, T imag = 0) : real_{real}, imag_{imag} {}

  /// Only the conversion that loses digits has to be asked for.
  template <class U>
  HEDDLE_FUNCTION constexpr explicit(sizeof(U) > sizeof(T)) complex(const complex<U>& other)
      : real_{static_cast<T>(other.real())}, imag_{static_cast<T>(other.imag())} {}

  template <detail::complex_of<T> Z>
  HEDDLE_FUNCTION constexpr complex(const Z& other) : real_{other.real()}, imag_{other.imag()} {}

  template <detail::complex_of<T> Z>
  HEDDLE_FUNCTION constexpr operator Z() const {
    return {real_, imag_};
  }

  HEDDLE_FUNCTION constexpr T real() const { return real_; }
  HEDDLE_FUNCTION constexpr T imag() const { return imag_; }
  HEDDLE_FUNCTION constexpr void real(T value) { real_ = value; }
  HEDDLE_FUNCTION constexpr void imag(T value) { imag_ = value; }

  HEDDLE_FUNCTION friend constexpr complex operator+(const complex& z) { return z; }
  HEDDLE_FUNCTION friend constexpr complex operator-(const complex& z) { return {-z.real_, -z.imag_}; }
  HEDDLE_FUNCTION friend constexpr bool operator==(const complex& a, const complex& b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }

  HEDDLE_FUNCTION friend constexpr complex operator+(const complex& a, const complex& b) {
    return {a.real_ + b.real_, a.imag_ + b.imag_};
  }
  HEDDLE_FUNCTION friend constexpr complex operator-(const complex& a, const complex& b) {
    return {a.real_ - b.real_, a.imag_ - b.imag_};
  }
  HEDDLE_FUNCTION HEDDLE_INLINE friend constexpr complex operator*(const complex& a, const complex& b) {
    return {detail::part_product(a.real_, b.real_) - detail::part_product(a.imag_, b.imag_),
            detail::part_product(a.real_, b.imag_) + detail::part_product(a.imag_, b.real_)};
  }
  /// Both are scaled first, so nothing overflows unless the quotient does.
  HEDDLE_FUNCTION HEDDLE_INLINE friend constexpr complex operator/(const complex& a, const complex& b) {
    const T above = detail::safe_scale(a.real_, a.imag_);
    const T below = detail::safe_scale(b.real_, b.imag_);
    const complex by{b.real_ * below, -b.imag_ * below};
    const complex scaled = a * above * by / (by.real_ * by.real_ + by.imag_ * by.imag_);
    // The quotient of the two scales may not be a number, and where they are equal one would undo the other.
    return above == below ? scaled : scaled * below / above;
  }

  // With a real number, no product is taken with a zero that stands for its imaginary part.
  template <detail::real_number R>
  HEDDLE_FUNCTION friend constexpr complex operator+(const complex& a, R b) {
    return {a.real_ + static_cast<T>(b), a.imag_};
  }
  template <detail::real_number R>
  HEDDLE_FUNCTION friend constexpr complex operator-(const complex& a, R b) {
    return {a.real_ - static_cast<T>(b), a.imag_};
  }
  template <detail::real_number R>
  HEDDLE_FUNCTION friend constexpr complex operator*(const complex& a, R b) {
    return {a.real_ * static_cast<T>(b), a.imag_ * static_cast<T>(b)};
  }
  template <detail::real_number R>
  HEDDLE_FUNCTION friend constexpr complex operator/(const complex& a, R b) {
    return {a.real_ / static_cast<T>(b), a.imag_ / static_cast<T>(b)};
  }
  template <detail::real_number R>
  HEDDLE_FUNCTION friend constexpr complex operator+(R a, const complex& b) {
    return b + a;
  }
  template <detail::real_number R>
  HEDDLE_FUNCTION friend constexpr complex operator-(R a, const complex& b) {
    return -b + a;
  }
  template <detail::real_number R>
  HEDDLE_FUNCTION friend constexpr complex operator*(R a, const complex& b) {
    return b * a;
  }
  template <detail::real_number R>
  HEDDLE_FUNCTION friend constexpr complex operator/(R a, const complex& b) {
    return complex{static_cast<T>(a)} / b;
  }

  HEDDLE_DETAIL_COMPOUND_ASSIGNMENTS(complex)

 private:
  T real_ = 0;
  T imag_ = 0;
};

template <class T>
HEDDLE_DETAIL_GUIDE complex(T, T) -> complex<T>;

template <class T>
HEDDLE_FUNCTION constexpr T real(const complex<T>& z) {
  return z.real();
}

template <class T>
HEDDLE_FUNCTION constexpr T imag(const complex<T>& z) {
  return z.imag();
}

template <class T>
HEDDLE_FUNCTION constexpr complex<T> conj(const complex<T>& z) {
  return {z.real(), -z.imag()};
}

/// The square of `abs`, as `std::norm` is.
template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE constexpr T norm(const complex<T>& z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

template <class T>
HEDDLE_FUNCTION HEDDLE_INLINE T abs(const complex<T>& z) {
  const T scale = detail::safe_scale(z.real(), z.imag());
  return detail::libm::sqrt(heddle::norm(z * scale)) / scale;
}

}  // namespace heddle
