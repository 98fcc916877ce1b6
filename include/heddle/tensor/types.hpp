// The small values that describe a tensor.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string_view>
#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/kernel/element_types.hpp"
#include "heddle/memory.hpp"

namespace heddle::tensors {

/// The most dimensions that a tensor can have.
inline constexpr int max_rank = 8;

/// The type that two types promote to: the array API standard's, and NumPy's across kinds.
/// bfloat16 beside float16 gives float32.
HEDDLE_API dtype result_type(dtype a, dtype b);

/// The standard's name, such as "float32" or "bool".
HEDDLE_API std::string_view to_string(dtype type);
HEDDLE_API std::ostream& operator<<(std::ostream& out, dtype type);

/// A shape, strides or axes. More than `max_rank` values are refused.
class HEDDLE_API dims {
 public:
  dims() = default;
  dims(std::initializer_list<index_t> values) : dims{std::span{values}} {}
  explicit dims(std::span<const index_t> values);

  void push_back(index_t value);
  int size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  index_t& operator[](int at) noexcept { return values_[at]; }
  index_t operator[](int at) const noexcept { return values_[at]; }
  index_t* begin() noexcept { return values_.data(); }
  index_t* end() noexcept { return begin() + size_; }
  const index_t* begin() const noexcept { return values_.data(); }
  const index_t* end() const noexcept { return begin() + size_; }

  friend bool operator==(const dims&, const dims&) = default;

 private:
  std::array<index_t, max_rank> values_{};
  int size_ = 0;
};

/// As Python writes a tuple.
HEDDLE_API std::ostream& operator<<(std::ostream& out, const dims& values);

/// A plain number, which takes on the type of the tensors beside it.
class number {
 public:
  number() = default;
  template <std::integral T>
  number(T value)  // NOLINT(google-explicit-constructor)
      : dtype_{std::same_as<T, bool> ? dtype::boolean
               : std::is_signed_v<T> ? dtype::int64
                                     : dtype::uint64},
        integer_{static_cast<std::int64_t>(value)} {}
  number(double value) : dtype_{dtype::float64}, real_{value} {}  // NOLINT(google-explicit-constructor)
  template <class Z>
    requires detail::complex_of<Z, typename Z::value_type>
  number(const Z& value)  // NOLINT(google-explicit-constructor)
      : dtype_{dtype::complex128}, real_{value.real()}, imaginary_{value.imag()} {}

  /// `boolean`, `int64`, `uint64`, `float64` or `complex128`.
  tensors::dtype dtype() const noexcept { return dtype_; }
  number real() const noexcept { return dtype_ == dtype::complex128 ? number{real_} : *this; }
  double imag() const noexcept { return imaginary_; }

  /// An integer type drops the fraction, and throws `errc::overflow` if it can't hold the rest. A complex
  /// number throws `errc::type_mismatch` for any type but `bool` and `heddle::complex`.
  template <class T>
    requires(dtype_of<T> != dtype::none)
  T as() const {
    if constexpr (detail::row_of(dtype_of<T>).family == detail::family::complex) {
      using part = typename T::value_type;
      return {real().template as<part>(), static_cast<part>(imaginary_)};
    } else {
      if (dtype_ == dtype::complex128 && dtype_of<T> == dtype::boolean)
        return static_cast<T>(real_ != 0 || imaginary_ != 0);
      if (dtype_ == dtype::complex128 ||
          (std::integral<T> && dtype_of<T> != dtype::boolean && dtype_of<T> != dtype_))
        require_fit(dtype_of<T>);
      if (dtype_ == dtype::float64) return static_cast<T>(real_);
      return dtype_ == dtype::uint64 ? static_cast<T>(static_cast<std::uint64_t>(integer_))
                                     : static_cast<T>(integer_);
    }
  }

 private:
  HEDDLE_API void require_fit(tensors::dtype type) const;

  tensors::dtype dtype_ = dtype::int64;
  std::int64_t integer_ = 0;
  double real_ = 0;
  double imaginary_ = 0;
};

/// Where elements lie.
struct layout {
  void* data = nullptr;  ///< The element whose indices are all zero.
  tensors::dtype dtype = dtype::none;
  dims shape{};
  dims strides{};  ///< In elements, and maybe negative or zero. None at all means index order, without gaps.
  bool read_only = false;
};

}  // namespace heddle::tensors
