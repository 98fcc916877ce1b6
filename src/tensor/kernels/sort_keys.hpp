// Elements of any real type as unsigned keys, so that a kernel which orders them exists only for two widths.
#pragma once

#include <cstddef>
#include <cstdint>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/view.hpp"
#include "tensor/rules.hpp"

namespace heddle::detail::fusion {

/// The bits of elements that are no wider than a word.
template <class Word>
struct element_bits {
  view<const unsigned char> bytes;
  std::size_t width;

  element_bits(const void* data, index_t count, dtype type)
      : bytes{detail::reading(static_cast<const unsigned char*>(data),
                              count * static_cast<index_t>(tensors::size_of(type)))},
        width{tensors::size_of(type)} {}

  HEDDLE_FUNCTION Word operator[](index_t i) const {
    const void* elements = bytes.data();
    return width == sizeof(Word) ? static_cast<const Word*>(elements)[i]
           : width == 4          ? static_cast<const std::uint32_t*>(elements)[i]
           : width == 2          ? static_cast<const std::uint16_t*>(elements)[i]
                                 : static_cast<const std::uint8_t*>(elements)[i];
  }
};

/// An unsigned number that orders and ties as the element with these bits does.
template <class Word>
struct key_rule {
  Word sign = 0;      ///< The sign bit, if the type has one.
  Word infinity = 0;  ///< Its bits, if the type has one.
  Word flip;

  key_rule(dtype type, bool descending) : flip{descending ? ~Word{0} : Word{0}} {
    if (is_signed(type) || is_float(type)) sign = Word{1} << (8 * tensors::size_of(type) - 1);
    const int fraction = type == dtype::bfloat16  ? 7
                         : type == dtype::float16 ? 10
                         : type == dtype::float32 ? 23
                                                  : 52;
    if (is_float(type)) infinity = (sign - 1) >> fraction << fraction;
  }

  HEDDLE_FUNCTION Word operator()(Word bits) const {
    if (infinity == 0) return bits ^ sign ^ flip;
    const Word magnitude = bits & ~sign;
    const Word ordered = (bits & sign) != 0 ? sign - magnitude : sign + magnitude;
    return magnitude > infinity ? ~Word{0} : ordered ^ flip;
  }
};

}  // namespace heddle::detail::fusion
