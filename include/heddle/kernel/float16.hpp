// A number of half precision.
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

}  // namespace detail

/// IEEE's binary16. It converts to and from other numbers, and its arithmetic is done in `float`.
struct float16 {
  float16() = default;
  HEDDLE_FUNCTION float16(float value) : bits{detail::narrow_to_half(value)} {}
  HEDDLE_FUNCTION float16(double value) : float16{detail::round_to_odd(value)} {}
  template <detail::meta::integral I>
  HEDDLE_FUNCTION float16(I value) : float16{static_cast<float>(value)} {}

  HEDDLE_FUNCTION operator float() const { return detail::widen_half(bits); }

  template <class T>
  HEDDLE_FUNCTION float16& operator+=(T other) {
    return *this = *this + other;
  }
  template <class T>
  HEDDLE_FUNCTION float16& operator-=(T other) {
    return *this = *this - other;
  }
  template <class T>
  HEDDLE_FUNCTION float16& operator*=(T other) {
    return *this = *this * other;
  }
  template <class T>
  HEDDLE_FUNCTION float16& operator/=(T other) {
    return *this = *this / other;
  }

  uint16_t bits;
};

}  // namespace heddle
