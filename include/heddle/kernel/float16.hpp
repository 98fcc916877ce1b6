// Numbers of 16 bits.
#pragma once

#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle {
namespace detail {

HEDDLE_FUNCTION HEDDLE_INLINE float float_from(uint32_t bits) { return __builtin_bit_cast(float, bits); }

HEDDLE_FUNCTION HEDDLE_INLINE float widen_half(uint16_t half) {
  const uint32_t sign = (half & 0x8000U) << 16U;
#ifdef __CUDA_ARCH__
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
  return float_from(to_bits(value) | sign);  // The instruction drops a NaN's sign.
#else
  const uint32_t shifted = (half & 0x7fffU) << 13U;
  // Scaling moves the exponent's bias, and normalises a subnormal.
  const uint32_t finite = to_bits(float_from(shifted) * 0x1p112F);
  return float_from((shifted >= 0x0f800000U ? shifted | 0x7f800000U : finite) | sign);
#endif
}

HEDDLE_FUNCTION HEDDLE_INLINE uint16_t narrow_to_half(float value) {
  const uint32_t sign = to_bits(value) >> 16U & 0x8000U;
#ifdef __CUDA_ARCH__
  uint16_t bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
  const float size = float_from(to_bits(value) & 0x7fffffffU);
  const uint32_t rebased = to_bits(size) - (112U << 23U);
  const uint32_t normal = (rebased + 0xfffU + (rebased >> 13U & 1U)) >> 13U;
  // Beside one half, a float's last bit is worth a subnormal's.
  const uint32_t subnormal = to_bits(size + 0.5F) - to_bits(0.5F);
  const uint32_t finite = size < 0x1p-14F ? subnormal : normal;
  const uint32_t bits = size < 65520.0F ? finite : to_bits(size) > 0x7f800000U ? 0x7e00U : 0x7c00U;
#endif
  return static_cast<uint16_t>(bits | sign);
}

/// Truncates, and sets the last bit if anything was lost. Rounding that again is then as rounding once.
HEDDLE_FUNCTION HEDDLE_INLINE float round_to_odd(double value) {
  const auto near = static_cast<float>(value);
  if (!(near < value) && !(near > value)) return near;
  const bool is_larger = value > 0 ? near > value : near < value;
  return float_from((to_bits(near) - (is_larger ? 1U : 0U)) | 1U);
}

/// The same for an integer, which a double may not hold whole.
template <class I>
HEDDLE_FUNCTION HEDDLE_INLINE double sticky_double(I value) {
  if constexpr (sizeof(I) == sizeof(double)) {
    constexpr I low = 0x7ff;
    const bool is_wide = static_cast<double>(value) > 0x1p52 || static_cast<double>(value) < -0x1p52;
    if (is_wide && (value & low) != 0) value = (value & ~low) | (low + 1);
  }
  return static_cast<double>(value);
}

HEDDLE_FUNCTION HEDDLE_INLINE uint16_t narrow_to_upper_half(float value) {
  const uint32_t bits = to_bits(value);
  const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
  return static_cast<uint16_t>((is_nan ? bits | 0x400000U : bits + 0x7fffU + (bits >> 16U & 1U)) >> 16U);
}

}  // namespace detail

/// IEEE's binary16. It converts to and from other numbers, and its arithmetic is done in `float`.
///
/// A conversion from any number rounds once, to the nearest.
struct float16 {
  float16() = default;
  HEDDLE_FUNCTION float16(float value) : bits{detail::narrow_to_half(value)} {}
  HEDDLE_FUNCTION float16(double value) : float16{detail::round_to_odd(value)} {}
  template <detail::meta::integral I>
  HEDDLE_FUNCTION float16(I value) : float16{static_cast<float>(value)} {}

  HEDDLE_FUNCTION operator float() const { return detail::widen_half(bits); }

  HEDDLE_DETAIL_COMPOUND_ASSIGNMENTS(float16)

  uint16_t bits;
};

/// The upper half of a `float`, with its range and 8 bits of precision. It converts as `float16` does.
struct bfloat16 {
  bfloat16() = default;
  HEDDLE_FUNCTION bfloat16(float value) : bits{detail::narrow_to_upper_half(value)} {}
  HEDDLE_FUNCTION bfloat16(double value) : bfloat16{detail::round_to_odd(value)} {}
  template <detail::meta::integral I>
  HEDDLE_FUNCTION bfloat16(I value) : bfloat16{detail::sticky_double(value)} {}

  HEDDLE_FUNCTION operator float() const { return detail::float_from(uint32_t{bits} << 16U); }

  HEDDLE_DETAIL_COMPOUND_ASSIGNMENTS(bfloat16)

  uint16_t bits;
};

}  // namespace heddle
