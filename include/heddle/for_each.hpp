// Loops.
#pragma once

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/wrapped_kernel.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/launch/dispatch.hpp"
#include "heddle/launch/host/loop.hpp"
#include "heddle/queue.hpp"

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
#include HEDDLE_DETAIL_NATIVE_HEADER(loop)
#endif

namespace heddle {
namespace detail {

template <class T>
T copy_of(const T& value) {
  return value;
}

}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Calls `kernel` once for each index of `range`, in no set order. Iterations are independent, atomics aside.
///
/// A `block_size` is followed as far as the kernel's registers allow. kernel/loop_shapes.hpp says how a GPU's
/// threads otherwise share the indices. Kernels on a CPU keep subnormal numbers even if another library has
/// set flush-to-zero, and leave the caller's mode as it was.
template <index_range R, kernel_of_rank<detail::box_for<R>::rank> Kernel>
void for_each(const queue& q, const R& range, const Kernel& kernel, const launch_options& options = {},
              source_location where = source_location::current()) {
  const detail::box_for<R> bounds{range};
  detail::checked_size_for<detail::host_half<Kernel>>(bounds, where);
  if constexpr (detail::is_column_major<R>) {
    heddle::for_each(q, detail::reversed(bounds), detail::transposed<void, R::rank>(kernel), options, where);
  } else {
    // The vendor's path gets copies. If it took these addresses, the host's path would store each twice.
    HEDDLE_DETAIL_IF_NATIVE(
        q, detail::native::for_each(q, detail::copy_of(bounds), detail::copy_of(detail::on_device(kernel)),
                                    detail::copy_of(options), where));
    detail::host::for_each(q, bounds, detail::on_host(kernel), options, where);
  }
}

template <index_range R, class Kernel,
          class Hint = detail::hint::the_kernel_must_be_const_and_take_one_index_for_each_dimension>
  requires(!kernel_of_rank<Kernel, detail::box_for<R>::rank>)
void for_each(const queue&, const R&, const Kernel&, const launch_options& = {}) = delete;

/// Calls `kernel()` once on the device, in `q`'s order.
template <kernel_of_rank<0> Kernel>
void single(const queue& q, const Kernel& kernel, const launch_options& options = {},
            source_location where = source_location::current()) {
  HEDDLE_DETAIL_IF_NATIVE(q, detail::native::single(q, detail::on_device(kernel), options, where));
  detail::host::single(q, detail::on_host(kernel), options, where);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
