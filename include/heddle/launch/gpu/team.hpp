// Launching teams on a GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/detail/team_launch.hpp"
#include "heddle/kernel/gpu/team.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/launch/gpu/launch.hpp"
#include "heddle/launch/gpu/loop.hpp"
#include "heddle/launch/gpu/reduce.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

template <class Team, class Kernel, int Rank, bool Plain>
struct team_loop {
  Kernel kernel;
  numbered_box<Rank> teams;
  team_layout layout;

  __device__ void operator()(index_t block, const native_context& /*context*/) const {
    native::run_team<Team>(teams, layout, kernel, block);
  }

  int start(const native_context& context) const {
    const auto fit = static_cast<unsigned>(threads_that_fit<team_loop, Plain>(layout.threads, context));
    return native::launch<Plain>(*this, layout.blocks(), fit, context, layout.shared_bytes());
  }

  // Always asks for all that there is, so that launches of different sizes can't undo each other.
  static int opt_in(std::size_t limit, std::size_t* own_bytes) {
    const auto* function = entry_of<team_loop, Plain>();
    HEDDLE_DETAIL_GPU(FuncAttributes) attributes{};
    const int status = gpu::take_status(HEDDLE_DETAIL_GPU(FuncGetAttributes)(&attributes, function));
    if (status != 0) return status;
    *own_bytes = divide_up(attributes.sharedSizeBytes, scratch_alignment) * scratch_alignment;
    return gpu::take_status(HEDDLE_DETAIL_GPU(FuncSetAttribute)(
        function, HEDDLE_DETAIL_GPU(FuncAttributeMaxDynamicSharedMemorySize),
        static_cast<int>(limit - *own_bytes)));
  }
};

template <class Team, bool Plain, class Kernel, int Rank>
static void submit_teams(const queue& q, const box<Rank>& teams, const Kernel& kernel,
                         const team_options& options, source_location where) {
  using closure = team_loop<Team, Kernel, Rank, Plain>;
  static shared_memory_user user{&closure::opt_in, {}};
  admit_scratch(q, options, &user, where);
  const auto layout =
      team_layout::choose(teams.size(), options.scratch_bytes, options.block_size, gpu::has_warp_teams);
  submit_closure(q, closure{kernel, numbered_box<Rank>{teams}, layout}, 0, {options.name, options.block_size},
                 where);
}

template <class Team, class Kernel, int Rank>
void for_each_team(const queue& q, const box<Rank>& teams, const Kernel& kernel, const team_options& options,
                   source_location where) {
  if constexpr (gpu::has_read_only_path) {
    if (native::needs_plain_loads(kernel))
      return native::submit_teams<Team, true>(q, teams, kernel, options, where);
  }
  native::submit_teams<Team, false>(q, teams, kernel, options, where);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
