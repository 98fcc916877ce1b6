// Teams: groups of workers that go through phases together and share fast scratch memory.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/team_launch.hpp"
#include "heddle/error.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/team.hpp"
#include "heddle/launch/dispatch.hpp"
#include "heddle/launch/host/team.hpp"
#include "heddle/op.hpp"
#include "heddle/queue.hpp"
#include "heddle/view.hpp"

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
#include HEDDLE_DETAIL_NATIVE_HEADER(team)
#endif

namespace heddle {

/// What `team.scratch<T>(range)` needs of `team_options::scratch_bytes`, padding included.
template <class T, index_range R>
std::size_t scratch_size(const R& range, source_location where = source_location::current()) {
  return detail::scratch_size(detail::checked_size(detail::box_for<R>{range}, where), sizeof(T), where);
}

inline namespace HEDDLE_DETAIL_BUILD {

/// A `HEDDLE_KERNEL`, or a struct with a `HEDDLE_FUNCTION operator() const`, that takes a `team&`.
template <class Kernel>
concept team_kernel = std::is_invocable_v<const detail::host_half<Kernel>&, team&>;

/// Calls `kernel(team)` for each index of `teams`, in no set order. Teams are independent, atomics aside.
///
/// On a GPU, `block_size` is rounded up to a multiple of 32, except that on an NVIDIA card 8 or fewer gives
/// 8. The kernel is compiled for 8, 32 and 256, so those are the quickest. kernel/team_layout.hpp has the
/// default.
///
/// On CUDA, scratch memory may pass 48 KiB. The kernel's own shared memory counts against the limit: 768
/// bytes, plus 256 values of each type that it reduces and one of each type that `single` returns, with some
/// padding.
template <index_range R, team_kernel Kernel>
void for_each_team(const queue& q, const R& teams, const Kernel& kernel, const team_options& options = {},
                   source_location where = source_location::current()) {
  const detail::box_for<R> bounds{teams};
  detail::checked_size(bounds, where);
  HEDDLE_DETAIL_IF_NATIVE(
      q, detail::native::for_each_team<team>(q, bounds, detail::on_device(kernel), options, where));
  detail::host::for_each_team<team>(q, bounds, detail::on_host(kernel), options, where);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle
