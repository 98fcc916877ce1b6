// Turning a position in a box into the indices that a kernel takes.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/index_types.hpp"

#ifdef HEDDLE_DETAIL_SYCL
#include "heddle/launch/sycl/intrinsics.hpp"
#endif

namespace heddle::detail {

HEDDLE_FUNCTION constexpr index_t divide_up(index_t n, index_t divisor) {
  return n / divisor + (n % divisor != 0 ? 1 : 0);
}

// std::min takes references, which device code can't bind to constants.
HEDDLE_FUNCTION constexpr index_t lesser(index_t a, index_t b) { return a < b ? a : b; }

/// The upper half of the product.
HEDDLE_FUNCTION HEDDLE_INLINE uint64_t multiply_high(uint64_t a, uint64_t b) {
#if defined(HEDDLE_DETAIL_GPU_PASS) && defined(HEDDLE_DETAIL_SYCL)
  return gpu::multiply_high(a, b);
#elif defined(HEDDLE_DETAIL_GPU_PASS)
  return __umul64hi(a, b);
#else
  return static_cast<uint64_t>(__uint128_t{a} * b >> 64U);
#endif
}

/// Divides non-negative indices by a fixed positive one, with a multiplication and a shift. A GPU has no
/// instruction for integer division.
class divider {
 public:
  divider() = default;
#ifndef HEDDLE_DETAIL_RUN_TIME
  /// `width` is that of the integers that it will divide.
  explicit divider(index_t divisor, int width = 64) {
    const auto d = static_cast<uint64_t>(divisor);
    if (d > 1) shift_ = 64 - __builtin_clzll(d - 1);
    multiplier_ = static_cast<uint64_t>((__uint128_t{1} << (width - 1 + shift_)) / d) + 1;
  }

#endif

  HEDDLE_FUNCTION HEDDLE_INLINE index_t divide(index_t n) const {
    return static_cast<index_t>(multiply_high(static_cast<uint64_t>(n) << 1U, multiplier_) >> shift_);
  }

  HEDDLE_FUNCTION HEDDLE_INLINE int32_t divide(int32_t n) const {
    const uint64_t product = uint64_t{2 * static_cast<uint32_t>(n)} * static_cast<uint32_t>(multiplier_);
    return static_cast<int32_t>(static_cast<uint32_t>(product >> 32U) >> shift_);
  }

 private:
  uint64_t multiplier_ = 0;
  int shift_ = 0;
};

/// A box whose indices are numbered from zero, with the last dimension the fastest.
template <int Rank>
class numbered_box {
 public:
#ifndef HEDDLE_DETAIL_RUN_TIME
  explicit numbered_box(const box<Rank>& bounds) : bounds_{bounds} {
    if (bounds.empty()) return;
    for (int d = 1; d < Rank; ++d) dividers_[d] = divider{bounds.extent(d)};
  }
#endif

  HEDDLE_FUNCTION const box<Rank>& bounds() const { return bounds_; }

  HEDDLE_FUNCTION HEDDLE_INLINE indices<Rank> operator[](index_t position) const {
    indices<Rank> index;
    HEDDLE_UNROLL
    for (int d = Rank - 1; d > 0; --d) {
      const index_t outer = dividers_[d].divide(position);
      index[d] = bounds_.lower(d) + (position - outer * bounds_.extent(d));
      position = outer;
    }
    index[0] = bounds_.lower(0) + position;
    return index;
  }

  /// How many whole rows that many positions make.
  HEDDLE_FUNCTION index_t rows_in(index_t positions) const { return dividers_[Rank - 1].divide(positions); }

  /// How far the index at `position` is from the first, in each dimension.
  HEDDLE_FUNCTION HEDDLE_INLINE indices<Rank> offset_of(index_t position) const {
    indices<Rank> offset = (*this)[position];
    HEDDLE_UNROLL
    for (int d = 0; d < Rank; ++d) offset[d] -= bounds_.lower(d);
    return offset;
  }

  /// Moves `index` on by `n` positions, given `offset_of(n)`. Carrying costs half as much as dividing.
  HEDDLE_FUNCTION HEDDLE_INLINE void advance(indices<Rank>& index, const indices<Rank>& offset) const {
    HEDDLE_UNROLL
    for (int d = Rank - 1; d > 0; --d) {
      const bool wraps = index[d] >= bounds_.upper(d) - offset[d];
      index[d] += wraps ? offset[d] - bounds_.extent(d) : offset[d];
      index[d - 1] += wraps ? 1 : 0;
    }
    index[0] += offset[0];
  }

 private:
  box<Rank> bounds_;
  divider dividers_[Rank];
};

template <int... Dim>
struct dimensions {};
template <int Rank, int... Later>
struct count_dimensions : count_dimensions<Rank - 1, Rank - 1, Later...> {};
template <int... Dim>
struct count_dimensions<0, Dim...> : meta::identity<dimensions<Dim...>> {};
template <int Rank>
using dimensions_of = typename count_dimensions<Rank>::type;

template <class F, int Rank, class... Index>
HEDDLE_FUNCTION constexpr bool takes_indices() {
  if constexpr (sizeof...(Index) == Rank) {
    return requires(const F& f, Index... index) { f(static_cast<Index&&>(index)...); };
  } else {
    return takes_indices<F, Rank, index_t, Index...>();
  }
}

}  // namespace heddle::detail

/// Defines `call(kernel, index)`. A GPU compiler needs a copy for each side: a function for both would be
/// allowed to call a kernel that exists on only one.
#define HEDDLE_DETAIL_DEFINE_CALL(side)                                                                      \
  template <class Kernel, int Rank, int... Dim>                                                              \
  side HEDDLE_INLINE decltype(auto) call(const Kernel& kernel, const indices<Rank>& i, dimensions<Dim...>) { \
    return kernel(index_given<Kernel, Dim>(i)...);                                                           \
  }                                                                                                          \
  template <class Kernel, int Rank>                                                                          \
  side HEDDLE_INLINE decltype(auto) call(const Kernel& kernel, const indices<Rank>& i) {                     \
    return call(kernel, i, dimensions_of<Rank>{});                                                           \
  }
