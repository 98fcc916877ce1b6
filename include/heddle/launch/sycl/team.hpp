// Teams on a SYCL device. A team is a work-group, whose work-items all run the kernel and share out each
// phase.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <type_traits>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/detail/team_launch.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/launch/sycl/launch.hpp"
#include "heddle/launch/sycl/reduce.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// A barrier opens each phase as well as closing it, since the code before it may still be reading what the
/// phase will write. SYCL can't end a work-item early, so a team that has been abandoned goes on through its
/// barriers and does nothing between them. A phase inside another has no barriers, as not all would reach
/// them.
struct phases {
  HEDDLE_INLINE static bool& abandoned() { return *gpu::group_room<bool, 1, phases>(); }

  HEDDLE_INLINE static void abandon(const char* why, source_location where) {
    gpu::report_failure(gpu::current_context(), why, nullptr, where);
    abandoned() = true;
  }

  template <int Rank, class F>
  HEDDLE_INLINE static void for_each(const team_place& place, const box<Rank>& range, const F& f) {
    if (place.open_phases > 1) return;
    barrier();
    native::share_out(abandoned() ? 0 : range.size(),
                      [&](index_t position) { detail::call_phase(f, locate(range, position)); });
    barrier();
  }

  static constexpr int slots_for(int count) { return static_cast<int>(divide_up(count, smallest_team)); }

  template <int Count, class F>
  HEDDLE_INLINE static void own_slots(const team_place& /*place*/, const F& f) {
    int slot = 0;
    native::share_out(Count, [&](index_t position) { f(slot++, position); });
  }

  template <int Count, int Rank, class Slots, class F>
  HEDDLE_INLINE static void for_each_with(const team_place& place, const box<Rank>& range, Slots& slots,
                                          const F& f) {
    int slot = 0;
    for_each(place, box<1>{Count},
             [&](index_t position) { detail::call_phase(f, locate(range, position), slots, slot++); });
  }

  template <class F>
  HEDDLE_INLINE static auto single(const team_place& place, const F& f) {
    using result = decltype(detail::call_phase(f));
    if constexpr (std::is_void_v<result>) {
      for_each(place, box<1>{1}, [&](index_t) { detail::call_phase(f); });
    } else {
      result* shared = gpu::group_room<result, 1, team_place>();
      for_each(place, box<1>{1}, [&](index_t) { new (shared) result(detail::call_phase(f)); });
      return *shared;
    }
  }

  template <int Rank, class Op, class F>
  HEDDLE_INLINE static typename Op::value_type reduce(const team_place& place, const box<Rank>& range,
                                                      const Op& op, const F& f) {
    using value_type = typename Op::value_type;
    const value_type identity = op.identity();
    if (place.open_phases > 1) return identity;
    auto* lanes = gpu::group_room<value_type, reduction_lanes>();
    barrier();
    const index_t size = abandoned() ? 0 : range.size();
    native::combine_chunk(op, identity, lanes, lanes_in_use(size), 0, size, [&](index_t position) {
      const indices<Rank> index = locate(range, position);
      return detail::lift(op, detail::call_phase(f, index), reported_index(index, position));
    });
    barrier();
    return size > 0 ? *lanes : identity;
  }
};

template <class Team, class Kernel, int Rank>
struct team_loop {
  struct alignas(scratch_alignment) local_unit {
    unsigned char bytes[scratch_alignment];
  };

  numbered_box<Rank> teams;
  std::size_t scratch_bytes;
  int block_size;
  Kernel kernel;

  HEDDLE_INLINE void operator()(plane at, void* scratch) const {
    phases::abandoned() = false;
    barrier();
    Team team{team_place{teams[at.rows], scratch, scratch_bytes}};
    kernel(team);
  }

  void start(const native_context& context) const {
    const int items = std::max(smallest_team, block_size != 0 ? block_size : cooperating_items(context));
    native::launch(*this, {teams.bounds().size(), items}, {1, items}, context, scratch_bytes);
  }
};

template <class Team, class Kernel, int Rank>
void for_each_team(const queue& q, const box<Rank>& teams, const Kernel& kernel, const team_options& options,
                   source_location where) {
  admit_scratch(q, options, {}, where);
  const team_loop<Team, Kernel, Rank> closure{numbered_box<Rank>{teams}, options.scratch_bytes,
                                              options.block_size, kernel};
  native::submit_closure(q, closure, 0, {options.name, options.block_size}, where);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
