// Making random arrays, and checking one result against another.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "harness.hpp"

namespace bench {

/// Any bits for an integer, and [0, 1) for a real.
template <class T>
HEDDLE_FUNCTION T random_value(hd::index_t i, std::uint64_t seed) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(random_bits(i, seed));
  } else {
    return static_cast<T>(static_cast<double>(random_bits(i, seed) >> 11U) * 0x1p-53);
  }
}

template <class T, int Rank = 1>
hd::array<T, Rank> random_array(const hd::queue& q, const hd::box<Rank>& bounds, std::uint64_t seed) {
  hd::array<T, Rank> result{q, bounds};
  const auto values = hd::out(q, result).flat();
  hd::for_each(q, values.size(), HEDDLE_KERNEL((hd::index_t i) { values[i] = random_value<T>(i, seed); }));
  return result;
}

/// Puts unsorted keys back before each timing.
template <class T>
contender refilled(contender sorter, const hd::queue& q, const hd::array<T>& from, hd::array<T>& to) {
  sorter.prepare = [&] {
    hd::copy(q, from, to);
    q.wait();
  };
  return sorter;
}

/// Requires that every element is within `tolerance` of the other array's. NaN never is.
template <class T, int Rank>
void require_close(const hd::queue& q, const hd::array<T, Rank>& ours, const hd::array<T, Rank>& theirs,
                   double tolerance) {
  const auto a = hd::in(q, ours).flat();
  const auto b = hd::in(q, theirs).flat();
  const auto distance = HEDDLE_KERNEL(
      (hd::index_t i) { return std::fabs(static_cast<double>(a[i]) - static_cast<double>(b[i])); });
  require(hd::reduce(q, a.size(), hd::op::max<double>{}, distance).get() <= tolerance,
          "Heddle's result differs from the baseline's");
}

}  // namespace bench
