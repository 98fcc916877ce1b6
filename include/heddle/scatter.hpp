// Loops whose iterations add into cells of their choice: deposition, assembly and weighted histograms.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "heddle/access.hpp"
#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/scatter_plan.hpp"
#include "heddle/algorithm/scatter_steps.hpp"
#include "heddle/algorithm/sequence.hpp"
#include "heddle/config.hpp"
#include "heddle/copy.hpp"
#include "heddle/kernel/fixed_sum.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/kernel/scatter_view.hpp"
#include "heddle/launch/dispatch.hpp"

namespace heddle {

struct scatter_options {
  std::string_view name{};  ///< Shown in errors.
  /// No term is larger than this, whatever its sign. Real terms need it under REPRODUCIBLE, and so do cells
  /// of `fixed_sum`. Otherwise it is ignored.
  std::optional<double> largest_term{};
};

namespace detail {

template <class S>
concept scatter_target = output<S> && scatter_value<value_of<S>>;

template <int Dim>
using index_for = meta::conditional<Dim >= 0, index_t, void>;

inline namespace HEDDLE_DETAIL_BUILD {

template <class Kernel, class Cells, int... Dim>
constexpr bool takes_cells(dimensions<Dim...> /*dimensions*/) {
  return std::is_invocable_v<const host_half<Kernel>&, index_for<Dim>...,
                             const scatter_view<value_of<Cells>, rank_of<Cells>>&>;
}

template <class Kernel, class R, class Cells>
concept scatter_kernel = takes_cells<Kernel, Cells>(dimensions_of<box_for<R>::rank>{});

template <int Rank, class View, class Kernel>
void scatter(const algorithm_call& call, const box<Rank>& range, const View& target, std::string_view name,
             const Kernel& kernel, const fixed_scale& scale) {
  using value = View::value_type;
  using sum = running_sum<value>;
  const index_t size = target.size();
  const scatter_plan plan =
      plan_scatter(call.q, range.size(), size, sizeof(sum),
                   sizeof(typename scratch_sums<value>::word) * scratch_sums<value>::planes);
  const bool has_rows = plan.has_rows();

  // The cells can take the terms themselves, unless the kernel might see them change. `sim` never lets them,
  // so that it sees a cell that has no value yet being read.
  const auto& bytes = detail::on_host(kernel);
  const bool in_place = std::is_same_v<sum, value> && target.contiguous() && call.q.policy() != policy::sim &&
                        !may_reach(&bytes, sizeof bytes, region_of(target));
  constexpr index_t line = scatter_sums<sum>::line;
  scatter_sums<sum> sums{.first_row = nullptr,
                         .other_rows = nullptr,
                         .row_size = scatter_sums<sum>::row_size_for(size),
                         .rows = has_rows ? plan.copies : 1,
                         .largest = nullptr};
  auto room =
      call.temporary<sum>((sums.rows - (in_place ? 1 : 0)) * sums.row_size + (is_scaled<value> ? line : 0));
  if constexpr (std::is_same_v<sum, value>) sums.first_row = target.data();
  sums.other_rows = room.data();
  if (!in_place) {
    sums.first_row = room.data() + (is_scaled<value> ? line : 0);
    sums.other_rows = sums.first_row + sums.row_size;
    sums.largest = reinterpret_cast<std::uint64_t*>(room.data());
    if (!has_rows || is_scaled<value>)
      heddle::fill(call.q, detail::writing(room.data(), has_rows ? line : room.size()), sum{}, call.where);
  }

  const scatter_cells<View::rank> cells{target.bounds(),
                                        lasting_name(target.data(), name.data(), name.size()), scale};
  const auto job = detail::build_around<void>(kernel, [&]<class Side>(const Side& side) {
    return scatter_job<value, View::rank, Rank, Side>{cells, side, numbered_box<Rank>{range}, sums};
  });
  [&] {
    HEDDLE_DETAIL_IF_NATIVE(call.q, native::add_terms(call, detail::on_device(job), plan));
    host::add_terms(call, detail::on_host(job), plan, !in_place);
  }();
  if (room.empty()) return;
  detail::step(
      call, size,
      hand_in_sums<View>{target, numbered_box<View::rank>{target.bounds()}, {sums, scale, in_place ? 1 : 0}});
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Calls `kernel(indices..., view)` once for each index of `range`, in no set order, and adds to `cells` what
/// the iterations add to that `scatter_view`. Under REPRODUCIBLE the result doesn't depend on the order or
/// the device.
///
/// `largest_term` is then zero, or from 2^-900 to 2^900. The terms are added exactly, and each sum is rounded
/// to a double and added to its cell. That takes 16 bytes for each cell of each copy, and a pass over all the
/// cells however few the terms.
///
/// The kernel may write other arrays. For several quantities, give the cells one more dimension. Where cells
/// are few for the number of iterations, each CPU thread or GPU block adds into copies of its own. Otherwise
/// they add atomically.
template <index_range R, detail::scatter_target Cells, detail::scatter_kernel<R, Cells> Kernel>
void scatter_sum(const queue& q, const R& range, Cells&& cells, const Kernel& kernel,
                 const scatter_options& options = {}, source_location where = source_location::current()) {
  using value = detail::value_of<Cells>;
  const std::string name{options.name.empty() ? "scatter_sum" : options.name};
  const detail::algorithm_call call{q, name.c_str(), where};
  const detail::box_for<R> bounds{range};
  const index_t iterations = detail::checked_size_for<detail::host_half<Kernel>>(bounds, where);
  const auto target = detail::in_index_order(detail::view_storage<value>(q, cells, access::inout, where));
  detail::require_distinct_elements(call, target, {"cells", detail::name_of(cells), target.size()});
  if (iterations == 0) return;
  detail::fixed_scale scale{};
  if constexpr (detail::is_scaled<value>)
    scale = detail::scale_for(call, options.largest_term,
                              std::is_same_v<value, float> ? sizeof(float) : sizeof(double));
  call.watch.add_all_in(target);
  call.watch.add_all_in(detail::on_host(kernel));
  if constexpr (detail::is_column_major<R>) {
    detail::scatter(call, detail::reversed(bounds), target, detail::name_of(cells),
                    detail::transposed<void, R::rank>(kernel), scale);
  } else {
    detail::scatter(call, bounds, target, detail::name_of(cells), kernel, scale);
  }
}

template <
    index_range R, detail::scatter_target Cells, class Kernel,
    class Hint =
        detail::hint::the_kernel_takes_the_indices_then_by_value_a_scatter_view_of_the_cells_type_and_rank>
  requires(!detail::scatter_kernel<Kernel, R, Cells>)
void scatter_sum(const queue&, const R&, Cells&&, const Kernel&, const scatter_options& = {}) = delete;

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
