// Running totals that start afresh in each segment.
#pragma once

#include "heddle/access.hpp"
#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/segmented_scan.hpp"
#include "heddle/algorithm/segments.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/op.hpp"
#include "heddle/queue.hpp"
#include "heddle/scan.hpp"

namespace heddle {
namespace detail {
inline namespace HEDDLE_DETAIL_BUILD {

template <bool Exclusive, class Offsets, class From, class To, class Op>
void scan_segments(const algorithm_call& call, const Offsets& offsets, const From& from, To& to,
                   const Op& op) {
  using value_type = value_of<To>;
  auto starts = detail::input_sequence(call, offsets, "offsets");
  if (starts.size() == 0)
    refuse(call, starts.described(), "is empty", "Give it one element more than there are segments.");
  const auto target = heddle::out(call.q, to, call.where);
  const auto segments =
      detail::segments_apart_from(call, starts, target, {"output", detail::name_of(to), target.size()});
  const index_t lower = rank_of<To> == 1 ? target.bounds().lower(0) : 0;
  detail::scan_with(call, from, to, op, [&](const value_type* values, value_type* results, index_t size) {
    const scan_job<Op> job{op, static_cast<value_type>(op.identity()), values, results, size};
    detail::scan_each_segment<Exclusive>(call, segments, lower, job);
  });
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Gives each segment of `to`, from `offsets[s]` up to `offsets[s + 1]`, the bits of an `inclusive_scan` of
/// that segment alone. The offsets run from the lower bound of `to` to its upper bound and never decrease, or
/// the next wait throws `errc::check_failed`.
///
/// Even then, nothing outside `to` is written. `from` and `op` follow the rules of `inclusive_scan`. In
/// several dimensions, positions count from zero in index order. The offsets may not overlap `to`.
template <detail::offset_storage Offsets, class From, detail::output To,
          detail::operation_on<To> Op = op::sum<detail::value_of<To>>>
  requires detail::scan_source<From, To>
void inclusive_scan_segments(const queue& q, const Offsets& offsets, const From& from, To&& to,
                             const Op& op = {}, source_location where = source_location::current()) {
  detail::scan_segments<false>({q, "inclusive_scan_segments", where}, offsets, from, to, op);
}

/// The same, but without each element's own value. Each segment's first result is the identity.
template <detail::offset_storage Offsets, class From, detail::output To,
          detail::operation_on<To> Op = op::sum<detail::value_of<To>>>
  requires detail::scan_source<From, To>
void exclusive_scan_segments(const queue& q, const Offsets& offsets, const From& from, To&& to,
                             const Op& op = {}, source_location where = source_location::current()) {
  detail::scan_segments<true>({q, "exclusive_scan_segments", where}, offsets, from, to, op);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
