// Reductions, in an order that depends on the range alone.
#pragma once

#include <type_traits>
#include <utility>

#include "heddle/access.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/inspection.hpp"
#include "heddle/detail/wrapped_kernel.hpp"
#include "heddle/error.hpp"
#include "heddle/future.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/kernel/inner_reduce.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/launch/dispatch.hpp"
#include "heddle/launch/host/reduce.hpp"
#include "heddle/op.hpp"
#include "heddle/queue.hpp"
#include "heddle/scalar.hpp"

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
#include HEDDLE_DETAIL_NATIVE_HEADER(reduce)
#endif

namespace heddle {
namespace detail {

inline namespace HEDDLE_DETAIL_BUILD {

/// The tree. An operation that has a better way specialises this.
template <class Op>
struct reduction_method {
  using value_type = typename Op::value_type;
  static_assert(sizeof(value_type) <= 256, "heddle: a reduction's value is at most 256 bytes");

  template <int Rank, class Kernel>
  static void run(const queue& q, const box<Rank>& range, const Op& op, destination<value_type> result,
                  const Kernel& kernel, const launch_options& options, source_location where) {
    const reduction<Op> job{reduction_plan{range.size()}, op, static_cast<value_type>(op.identity()), result};
    HEDDLE_DETAIL_IF_NATIVE(q, native::reduce(q, range, job, detail::on_device(kernel), options, where));
    host::reduce(q, range, job, detail::on_host(kernel), options, where);
  }
};

template <class R, class Op, class Kernel>
void reduce_to(const queue& q, const R& indices, const Op& op, destination<typename Op::value_type> result,
               const Kernel& kernel, const launch_options& options, source_location where) {
  using term = result_of_kernel<Kernel, range_rank<R>>;
  if constexpr (std::is_void_v<term>) {
    static_assert(sizeof(Kernel) == 0, "heddle: a reduction's kernel must return the value for its index");
  } else {
    const box_for<R> range{indices};
    detail::checked_size_for<host_half<Kernel>>(range, where);
    const inspection watch{q, options.name, where};
    watch.add_all_in(detail::on_host(kernel));
    watch.add_result(result.value);
    if constexpr (is_column_major<R>) {
      reduction_method<Op>::run(q, detail::reversed(range), op, result,
                                detail::transposed<term, R::rank>(kernel), options, where);
    } else {
      reduction_method<Op>::run(q, range, op, result, kernel, options, where);
    }
  }
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Calls `kernel` exactly once for each index, and combines what it returns with `op`, which is associative
/// and commutative. An empty range gives the identity. The kernel may write to memory.
///
/// A result that the operation's type would cut doesn't compile. kernel/reduction_plan.hpp gives the order of
/// combination.
template <index_range R, operation Op, kernel_of_rank<detail::box_for<R>::rank> Kernel>
[[nodiscard]] future<typename Op::value_type> reduce(const queue& q, const R& range, const Op& op,
                                                     const Kernel& kernel, const launch_options& options = {},
                                                     source_location where = source_location::current()) {
  using value_type = typename Op::value_type;
  detail::pending_value pending{q, sizeof(value_type), where};
  detail::reduce_to(q, range, op, pending.target<value_type>(), kernel, options, where);
  pending.mark_submitted(where);
  return future<value_type>{std::move(pending)};
}

template <index_range R, operation Op, class Kernel,
          class Hint = detail::hint::the_kernel_must_be_const_and_take_one_index_for_each_dimension>
  requires(!kernel_of_rank<Kernel, detail::box_for<R>::rank>)
future<typename Op::value_type> reduce(const queue&, const R&, const Op&, const Kernel&,
                                       const launch_options& = {}) = delete;

/// As `reduce`, but the value replaces that of `result` and stays on the device.
template <index_range R, operation Op, kernel_of_rank<detail::box_for<R>::rank> Kernel>
void reduce_into(const queue& q, const R& range, const Op& op, scalar<typename Op::value_type>& result,
                 const Kernel& kernel, const launch_options& options = {},
                 source_location where = source_location::current()) {
  detail::bind_scalar(q, result.data(), result.name(), access::out, where);
  detail::reduce_to(q, range, op, {result.data(), nullptr}, kernel, options, where);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
