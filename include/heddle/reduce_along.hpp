// Reducing each row of a box, in an order that depends on the row's length alone.
#pragma once

#include <string>

#include "heddle/access.hpp"
#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/axis_reduction.hpp"
#include "heddle/algorithm/lines.hpp"
#include "heddle/algorithm/row_results.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/op.hpp"
#include "heddle/queue.hpp"

namespace heddle {
namespace detail {

/// Throws unless `results` has an element for each of `rows`, whose extent along `Dim` is 1.
template <int Dim, int Rank, int Given>
void require_shape_of_rows(const algorithm_call& call, const box<Rank>& rows, const box<Given>& results,
                           std::string_view name) {
  static_assert(Given == Rank - 1 || Given == 1,
                "heddle: reduce_along's results have one dimension less than its range, or just one");
  require_paired(call, {"rows", {}, checked_size(rows, call.where)}, {"results", name, results.size()});
  for (int d = 0; Given > 1 && d < Given; ++d) {
    if (results.extent(d) == rows.extent(d < Dim ? d : d + 1)) continue;
    raise(errc::shape_mismatch, "reduce_along's results don't have the extents of its range without the axis",
          "Give them those extents in the same order, or one dimension.", call.where);
  }
}

}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Calls `kernel` exactly once for each index, and combines with `op` the values of each row: the indices
/// that differ in dimension `Dim` alone. `results` has the extents of the other dimensions, or as many
/// elements in one. An empty row gives the identity, and `argmin` gives an index along `Dim`.
///
/// The lower bounds of `results` don't matter. They may have gaps, but may not overlap each other. They may
/// lie in memory that the kernel reads, and are then written after its last call. Heddle chooses the block
/// size. algorithm/row_order.hpp gives the order of combination.
template <int Dim, index_range R, operation Op, detail::results_of<Op> Results,
          kernel_of_rank<detail::box_for<R>::rank> Kernel>
void reduce_along(const queue& q, const R& range, const Op& op, Results&& results, const Kernel& kernel,
                  const launch_options& options = {}, source_location where = source_location::current()) {
  static_assert(Dim >= 0 && Dim < detail::box_for<R>::rank,
                "heddle: reduce_along's axis is one of its range's dimensions");
  const std::string name{options.name.empty() ? "reduce_along" : options.name};
  const detail::algorithm_call call{q, name.c_str(), where};
  const detail::box_for<R> bounds{range};
  detail::checked_size_for<detail::host_half<Kernel>>(bounds, where);
  const auto target = heddle::out(q, results, where);
  detail::require_shape_of_rows<Dim>(call, detail::with_extent<Dim>(bounds, 1), target.bounds(),
                                     detail::name_of(results));
  if (target.empty()) return;
  detail::row_results packed{call, detail::by_rows_of<R>(target), detail::name_of(results),
                             detail::on_host(kernel)};
  if constexpr (detail::is_column_major<R>) {
    using term = detail::result_of_kernel<Kernel, R::rank>;
    detail::reduce_axis<R::rank - 1 - Dim>(call, detail::reversed(bounds), op, packed.data(),
                                           detail::transposed<term, R::rank>(kernel), options.block_size);
  } else {
    detail::reduce_axis<Dim>(call, bounds, op, packed.data(), kernel, options.block_size);
  }
  packed.deliver();
}

template <int Dim, index_range R, operation Op, class Results, class Kernel,
          class Hint = detail::hint::the_kernel_must_be_const_and_take_one_index_for_each_dimension>
  requires(!kernel_of_rank<Kernel, detail::box_for<R>::rank>)
void reduce_along(const queue&, const R&, const Op&, Results&&, const Kernel&,
                  const launch_options& = {}) = delete;

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
