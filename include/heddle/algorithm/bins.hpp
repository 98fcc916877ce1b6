// Finding a sample's bin. Each rule gives a bin from 0 up to `count`, or `no_bin`, the same on every device.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/bits.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/view.hpp"

namespace heddle::detail {

inline constexpr index_t no_bin = -1;

/// `a < b`, which for integers of different signs compares their values.
template <class A, class B>
HEDDLE_FUNCTION constexpr bool is_below(A a, B b) {
  if constexpr (!std::integral<A> || !std::integral<B>) {
    return static_cast<double>(a) < static_cast<double>(b);
  } else if constexpr (std::is_signed_v<A> == std::is_signed_v<B>) {
    return a < b;
  } else if constexpr (std::is_signed_v<A>) {
    return a < 0 || static_cast<std::uint64_t>(a) < static_cast<std::uint64_t>(b);
  } else {
    return b > 0 && static_cast<std::uint64_t>(a) < static_cast<std::uint64_t>(b);
  }
}

/// Even bins in exact arithmetic.
template <std::integral Lower, std::integral Upper>
class integer_bins {
  __extension__ using wide = unsigned __int128;

 public:
  integer_bins(Lower lower, Upper upper, index_t count)
      : lower_{lower}, upper_{upper}, width_{past_lower(upper)}, count_{static_cast<std::uint64_t>(count)} {
    narrow_ = width_ > 0 && wide{width_} * count_ <= wide{std::numeric_limits<index_t>::max()};
    if (narrow_) by_width_ = divider{static_cast<index_t>(width_)};
  }

  /// Whether the width is positive and fits 64 bits.
  bool usable() const {
    __extension__ using signed_wide = __int128;
    return width_ > 0 && signed_wide{upper_} - signed_wide{lower_} == signed_wide{width_};
  }

  template <std::integral T>
  HEDDLE_FUNCTION index_t operator()(T sample) const {
    if (is_below(sample, lower_) || !is_below(sample, upper_)) return no_bin;
    const std::uint64_t offset = past_lower(sample);
    if (narrow_) return by_width_.divide(static_cast<index_t>(offset * count_));
    return scaled(offset);
  }

 private:
  /// `offset * count_ / width_`, whose product may pass 64 bits.
  HEDDLE_FUNCTION index_t scaled(std::uint64_t offset) const {
#ifdef HEDDLE_DETAIL_SYCL
    // Its kernels have no wider integer. So multiply bit by bit, and carry each whole width to the quotient.
    index_t quotient = 0;
    std::uint64_t rest = 0;
    const auto add = [&](std::uint64_t part) {
      const bool carries = rest >= width_ - part;
      rest += carries ? part - width_ : part;
      quotient += carries ? 1 : 0;
    };
    for (int bit = 63 - __builtin_clzll(count_); bit >= 0; --bit) {
      quotient *= 2;
      add(rest);
      if ((count_ >> bit & 1U) != 0) add(offset);
    }
    return quotient;
#else
    return static_cast<index_t>(wide{offset} * count_ / width_);
#endif
  }

  template <class T>
  HEDDLE_FUNCTION std::uint64_t past_lower(T value) const {
    return static_cast<std::uint64_t>(+value) - static_cast<std::uint64_t>(+lower_);
  }

  Lower lower_;
  Upper upper_;
  std::uint64_t width_;
  std::uint64_t count_;
  bool narrow_ = false;
  divider by_width_;
};

/// Even bins in double precision.
class real_bins {
 public:
  template <class Lower, class Upper>
  real_bins(Lower lower, Upper upper, index_t count)
      : lower_{static_cast<double>(lower)}, upper_{static_cast<double>(upper)}, count_{count} {
    const double scale = static_cast<double>(count) / (upper_ - lower_);
    if (count <= index_t{1} << 28 && scale > 0x1p-1000 && scale < 0x1p1000) scale_ = scale;
  }

  bool usable() const {
    return lower_ < upper_ &&
           (upper_ - lower_) * static_cast<double>(count_) <= std::numeric_limits<double>::max();
  }

  template <class T>
  HEDDLE_FUNCTION index_t operator()(T sample) const {
    const auto x = static_cast<double>(sample);
    // The sum's low bits are the place in fixed point. That is too rough only next to an edge, where it
    // rounds to a whole number and the division decides.
    constexpr unsigned fraction_bits = 20;
    constexpr double shift = 0x1p32;
    const std::uint64_t rough = to_bits((x - lower_) * scale_ + shift) - to_bits(shift);
    const bool is_clear = (rough < static_cast<std::uint64_t>(count_) << fraction_bits) &
                          (static_cast<std::uint32_t>(rough) << (32 - fraction_bits) != 0);
    if (is_clear) [[likely]] {
      return static_cast<index_t>(rough >> fraction_bits);
    }
    const bool inside = x >= lower_ && x < upper_;
    if (!inside) return no_bin;
    const double place = (x - lower_) * static_cast<double>(count_) / (upper_ - lower_);
    return lesser(static_cast<index_t>(place), count_ - 1);
  }

 private:
  double lower_;
  double upper_;
  index_t count_;
  double scale_ = 0;  ///< Zero where it would be too rough for every sample.
};

inline namespace HEDDLE_DETAIL_BUILD {

template <class Edge>
struct edge_bins {
  view<const Edge> edges;

  template <class T>
  HEDDLE_FUNCTION index_t operator()(T sample) const {
    const index_t count = edges.size() - 1;
    if (is_below(sample, edges[0]) || !is_below(sample, edges[count])) return no_bin;
    index_t bin = 0;
    for (index_t left = count; left > 1; left -= left / 2) {
      bin += is_below(sample, edges[bin + left / 2]) ? 0 : left / 2;
    }
    return bin;
  }
};

template <class Edge>
struct check_edges {
  view<const Edge> edges;

  HEDDLE_FUNCTION void operator()(index_t bin) const {
    check_argument(edges[bin] <= edges[bin + 1], "a histogram's edges never decrease, and none is NaN");
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
