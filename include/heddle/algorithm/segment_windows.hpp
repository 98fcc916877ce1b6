// Sharing out segments of any lengths evenly, when the host doesn't know even their total length.
//
// The segments lie end to end on a line, each followed by a gap that stands for its own cost. The line is cut
// into a fixed number of equal windows. A segment that is longer than a piece, which is a window or more, is
// split into pieces. A window takes the segments and pieces that start in it, so it has at most one first
// piece and one later piece. Their totals go to its two slots, and a last launch pairs them.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/row_order.hpp"
#include "heddle/algorithm/segments.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/op.hpp"
#include "heddle/team.hpp"

namespace heddle::detail {

struct window_plan {
  static constexpr index_t gap = 4;

  index_t lower;  ///< The first position of all, and the one after the last.
  index_t upper;
  index_t length;  ///< Of the line.
  index_t width;
  index_t piece;  ///< A power of two of chunks, so that splitting changes no result.

  HEDDLE_FUNCTION index_t place_of(const segment_part& whole) const {
    return whole.first - lower + gap * whole.segment;
  }
};

/// A segment that has been split. It has no pieces if a window has none such.
struct split_segment {
  index_t segment;
  index_t pieces;
  index_t place;
  index_t piece;
  index_t width;

  HEDDLE_FUNCTION index_t slot(index_t k) const {
    return 2 * ((place + k * piece) / width) + (k > 0 ? 1 : 0);
  }
};

/// What the launches share.
template <class Op>
struct segment_totals {
  using value_type = typename Op::value_type;

  value_type* results;
  value_type* slots;
  split_segment* splits;
};

inline namespace HEDDLE_DETAIL_BUILD {

template <class Offset, class Op, class Kernel, bool TakesSegment>
struct segment_job {
  using value_type = typename Op::value_type;

  /// What a window takes of a segment, and where its total goes. That is null if it takes nothing.
  struct task {
    segment_part part;
    value_type* total;
  };

  Op op;
  value_type identity;
  Kernel kernel;
  segment_list<Offset> segments;
  index_t first_index;  ///< What the kernel calls the first segment.
  index_t highest;      ///< The highest offset that the kernel can take.
  index_t windows;
  index_t narrowest;
  segment_totals<Op> to;

  HEDDLE_FUNCTION HEDDLE_INLINE value_type value(const segment_part& of, int first, int k) const {
    const index_t position = static_cast<row_counter<Kernel, 1>>(of.first) + first + k;
    if constexpr (TakesSegment) {
      return detail::lift(op, detail::call_phase(kernel, indices<2>{position, first_index + of.segment}),
                          position);
    } else {
      return detail::lift(op, detail::call_phase(kernel, indices<1>{position}), position);
    }
  }

  /// From the first offset to the last, or none if those are bad.
  HEDDLE_FUNCTION HEDDLE_INLINE segment_part all_positions() const {
    const index_t lower = segments.start(0);
    const index_t upper = segments.start(segments.count());
    const bool is_sound =
        check_argument(lower >= 0 && upper >= 0, "the offsets are not negative") &&
        check_argument(lower <= upper, "the offsets never decrease") &&
        check_argument(upper <= highest, "the offsets fit the type of the kernel's position, and 56 bits");
    return is_sound ? segment_part{0, lower, upper - lower} : segment_part{};
  }

  HEDDLE_FUNCTION window_plan plan() const {
    const segment_part all = all_positions();
    const index_t lower = all.first;
    const index_t upper = lower + all.size;
    const index_t length = all.size + window_plan::gap * segments.count();
    const index_t even = divide_up(length, windows);
    window_plan made{lower, upper, length, even < narrowest ? narrowest : even, row_chunk};
    while (made.piece < made.width) made.piece *= 2;
    return made;
  }

  /// The first segment that starts in this window or a later one.
  HEDDLE_FUNCTION index_t first_in(const window_plan& plan, index_t window) const {
    if (window * plan.width >= plan.length) return segments.count();
    return window == 0 ? 0 : segments.first_reaching(plan.lower + window * plan.width, window_plan::gap);
  }

  HEDDLE_FUNCTION HEDDLE_INLINE segment_part whole(const window_plan& plan, index_t segment) const {
    return segments.within(segment, plan.lower, plan.upper);
  }

  /// `earlier` says that the segment starts in an earlier window.
  HEDDLE_FUNCTION task task_of(const window_plan& plan, index_t window, const segment_part& all,
                               bool earlier) const {
    if (all.size <= plan.piece) return {all, earlier ? nullptr : to.results + all.segment};
    const index_t place = plan.place_of(all);
    const index_t done = earlier ? divide_up(window * plan.width - place, plan.piece) * plan.piece : 0;
    if (done >= all.size || place + done >= (window + 1) * plan.width) return {all, nullptr};
    return {{all.segment, all.first + done, lesser(plan.piece, all.size - done)},
            to.slots + 2 * window + (earlier ? 1 : 0)};
  }

  /// Tells the last launch whether the last of a window's segments, `first` up to `last`, is split.
  HEDDLE_FUNCTION void note_split(const window_plan& plan, index_t window, index_t first,
                                  index_t last) const {
    const segment_part all = first < last ? whole(plan, last - 1) : segment_part{};
    const index_t pieces = all.size > plan.piece ? divide_up(all.size, plan.piece) : 0;
    to.splits[window] = {all.segment, pieces, plan.place_of(all), plan.piece, plan.width};
  }
};

/// The last launch, with a team for each window. Each group's total replaces that of its first piece.
template <class Op>
struct pair_pieces {
  using team_size = fixed_team<64>;

  Op op;
  segment_totals<Op> of;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const split_segment split = of.splits[members.index()];
    for (index_t apart = 1; apart < split.pieces; apart *= total_group) {
      const index_t count = divide_up(split.pieces, apart);
      members.for_each(divide_up(count, total_group), [&](index_t group) {
        const auto total = [&](index_t k) { return of.slots[split.slot(k * apart)]; };
        auto* to = count > total_group ? of.slots + split.slot(group * total_group * apart)
                                       : of.results + split.segment;
        *to = detail::pair_group(op, total, group, count);
      });
    }
  }
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
