// Reducing each of many segments, in an order that depends on the segment's length alone.
#pragma once

#include <string>

#include "heddle/access.hpp"
#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/row_results.hpp"
#include "heddle/algorithm/segment_reduction.hpp"
#include "heddle/algorithm/segments.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"
#include "heddle/op.hpp"
#include "heddle/queue.hpp"

namespace heddle {
namespace detail {

template <class Kernel>
concept takes_position_then_maybe_segment = kernel_of_rank<Kernel, 1> || kernel_of_rank<Kernel, 2>;

}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Segment `s` is the positions from `offsets[s]` up to `offsets[s + 1]`. This calls `kernel(position)`, or
/// `kernel(position, s)`, exactly once for each, and combines each segment's values with `op` into an element
/// of `results`. An empty segment gives the identity, and `argmin` gives a position. If an offset is negative
/// or below the one before it, the next wait throws `errc::check_failed`.
///
/// So it does for an offset that the type of the kernel's position can't hold. The results then have no
/// meaning, but the kernel gets no position outside the first and last offsets. The first offset needn't be
/// zero, and a graph reads the offsets afresh at each launch. `results` follows the rules of `reduce_along`,
/// and may not overlap the offsets.
template <detail::offset_storage Offsets, operation Op, detail::results_of<Op> Results,
          detail::takes_position_then_maybe_segment Kernel>
void reduce_segments(const queue& q, const Offsets& offsets, const Op& op, Results&& results,
                     const Kernel& kernel, const launch_options& options = {},
                     source_location where = source_location::current()) {
  const std::string name{options.name.empty() ? "reduce_segments" : options.name};
  const detail::algorithm_call call{q, name.c_str(), where};
  const auto target = heddle::out(q, results, where);
  const detail::operand described{"results", detail::name_of(results), target.size()};
  auto starts = detail::input_sequence(call, offsets, "offsets");
  if (starts.size() != target.size() + 1)
    detail::wrong_size(call, starts.described(), "exactly", target.size() + 1, described);
  if (target.empty()) return;
  const auto segments = detail::segments_apart_from(call, starts, target, described);
  detail::row_results packed{call, detail::in_own_order(target), described.name, detail::on_host(kernel)};
  detail::reduce_each_segment(call, segments, detail::bounds_of(offsets).lower(0), op, packed.data(), kernel,
                              options.block_size);
  packed.deliver();
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
