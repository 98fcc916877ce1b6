// Loops that are sequential along one axis and parallel over the others.
#pragma once

#include <cstdint>

#include "heddle/algorithm/lines.hpp"
#include "heddle/algorithm/sweep_nests.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/inspection.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/queue.hpp"

namespace heddle {

/// Which way a sweep goes: up from the lower bound, or down to it.
enum class direction : std::uint8_t { forward, backward };

inline namespace HEDDLE_DETAIL_BUILD {

/// Calls `kernel` once for each index of `range`. The indices that differ in dimension `Dim` alone make a
/// line, and run in order, so each may read what the earlier ones wrote. Lines are independent, atomics
/// aside.
template <int Dim, direction Way = direction::forward, index_range R,
          kernel_of_rank<detail::box_for<R>::rank> Kernel>
void sweep(const queue& q, const R& range, const Kernel& kernel, const launch_options& options = {},
           source_location where = source_location::current()) {
  constexpr int rank = detail::box_for<R>::rank;
  static_assert(Dim >= 0 && Dim < rank, "heddle: a sweep's axis is one of its range's dimensions");
  const box<rank> bounds{range};
  if (detail::checked_size_for<detail::host_half<Kernel>>(bounds, where) == 0) return;
  if constexpr (detail::is_column_major<R>) {
    heddle::sweep<rank - 1 - Dim, Way>(q, detail::reversed(bounds), detail::transposed<void, rank>(kernel),
                                       options, where);
  } else {
    const detail::inspection watch{q, options.name, where};
    watch.add_all_in(detail::on_host(kernel));
    const detail::sweep_plan<Dim, rank, Way == direction::backward> plan{bounds};
    if (detail::runs_on_cores(q))
      return detail::host::sweep(q, plan, detail::on_host(kernel), options, where);
    detail::sweep_in_threads(q, plan, kernel, options, where);
  }
}

template <int Dim, direction Way = direction::forward, index_range R, class Kernel,
          class Hint = detail::hint::the_kernel_must_be_const_and_take_one_index_for_each_dimension>
  requires(!kernel_of_rank<Kernel, detail::box_for<R>::rank>)
void sweep(const queue&, const R&, const Kernel&, const launch_options& = {}) = delete;

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
