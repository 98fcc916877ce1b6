// The last step of a scatter sum: adding its sums to the user's cells.
#pragma once

#include "heddle/kernel/check.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/scatter_layout.hpp"
#include "heddle/kernel/scatter_sums.hpp"
#include "heddle/kernel/view.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

template <class T>
struct scatter_totals {
  using value = T;
  using sum = running_sum<T>;

  scatter_sums<sum> sums;
  fixed_scale scale;
  index_t from_row;  ///< 1 if the first row is the cells themselves.

  /// If a term was refused, it changes nothing.
  template <class View>
  HEDDLE_FUNCTION void hand_in(index_t position, const View& cells, const indices<View::rank>& index) const {
    sum total{};
    for (index_t k = from_row; k < sums.rows; ++k) total = detail::plus(total, sums.row(k)[position]);
    if constexpr (is_scaled<value>) {
      if (!terms_were_held()) return;
    }
    if (!(total == sum{})) add(total, cell_at(cells, index, dimensions_of<View::rank>{}));
  }

 private:
  template <class View, int... Dim>
  HEDDLE_FUNCTION static value& cell_at(const View& cells, const indices<View::rank>& index,
                                        dimensions<0, Dim...> /*dimensions*/) {
    return cells(unlocated(index[0]), index[Dim]...);
  }

  /// With no place of its own, a failure takes the launch's.
  HEDDLE_FUNCTION static bool holds(bool condition, const char* text) {
    return check(condition, text, source_location{});
  }

  HEDDLE_FUNCTION bool terms_were_held() const {
    const uint64_t largest = *sums.largest;
    // One rank's share of a sum may well have only tiny terms.
    const bool is_resolved = meta::is_same<value, fixed_sum> || largest == 0 ||
                             largest + (uint64_t{fixed_scale::spare_bits} << 52U) >= scale.limit;
    return holds(largest <= scale.limit, "every term is a number no larger than largest_term") &&
           holds(is_resolved, "largest_term is at most 2^26 times the largest term, or digits are lost");
  }

  HEDDLE_FUNCTION void add(sum total, value& cell) const {
    if constexpr (meta::is_same<sum, value>) {
      cell = detail::plus(cell, total);
    } else if constexpr (meta::is_same<value, fixed_sum>) {
      cell += fixed_sum_access::make(total, scale.exponent);
    } else if constexpr (meta::is_integral<value>) {
      total = total + wide::of(cell);
      const auto result = static_cast<value>(total.low);
      if (holds(wide::of(result) == total, "every sum fits the type of its cell")) cell = result;
    } else {
      const auto result = static_cast<value>(cell + total.rounded(scale.exponent));
      const auto is_finite = [](value x) { return x - x == 0; };  // NOLINT(misc-redundant-expression)
      if (holds(total.has_room(), "every sum is below 2^46 times largest_term") &&
          holds(is_finite(result) || !is_finite(cell), "every sum fits the type of its cell"))
        cell = result;
    }
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
