// Segments given by offsets. The offsets stay on the device, so kernels check them as they read them.
#pragma once

#include <concepts>
#include <type_traits>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scatter_plan.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/view.hpp"

namespace heddle::detail {

/// One dimension of 32- or 64-bit integers.
template <class S>
concept offset_storage = storage<S> && rank_of<const S> == 1 && std::integral<value_of<S>> &&
                         (sizeof(value_of<S>) == 4 || sizeof(value_of<S>) == 8);

/// The positions of a segment, or some of them.
struct segment_part {
  index_t segment;
  index_t first;
  index_t size;
};

inline namespace HEDDLE_DETAIL_BUILD {

template <class Offset>
struct segment_list {
  view<const Offset> offsets;

  HEDDLE_FUNCTION index_t count() const { return offsets.bounds().upper(0) - 1; }
  HEDDLE_FUNCTION HEDDLE_INLINE index_t start(index_t segment) const {
    return static_cast<index_t>(offsets[segment]);
  }

  /// A segment, which must lie between the positions `lower` and `upper`. One that doesn't comes back empty.
  HEDDLE_FUNCTION HEDDLE_INLINE segment_part within(index_t segment, index_t lower, index_t upper) const {
    const index_t first = start(segment);
    const index_t last = start(segment + 1);
    if (!check_argument(lower <= first && first <= last && last <= upper, "the offsets never decrease"))
      return {segment, lower, 0};
    return {segment, first, last - first};
  }

  /// The first segment `s` for which `start(s) + weight * s` reaches `goal`, or `count()`. Even among bad
  /// offsets a higher goal never gives an earlier segment, so ranges between goals cover each segment once.
  HEDDLE_FUNCTION index_t first_reaching(index_t goal, index_t weight = 0) const {
    index_t low = 0;
    index_t high = count();
    while (low < high) {
      const index_t middle = low + (high - low) / 2;
      const bool reaches = start(middle) >= goal - weight * middle;
      low = reaches ? low : middle + 1;
      high = reaches ? middle : high;
    }
    return low;
  }
};

/// The segments of a sequence of offsets. Throws if writing `target` could change them.
template <class Offsets, class View>
auto segments_apart_from(const algorithm_call& call, Offsets& offsets, const View& target,
                         const operand& described) {
  using offset = std::remove_const_t<typename Offsets::element_type>;
  const segment_list<offset> segments{detail::reading(offsets.data(), offsets.size())};
  if (may_reach(&segments, sizeof segments, detail::region_of(target)))
    refuse(call, described, "overlaps the offsets", "Give it memory of its own.");
  return segments;
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
