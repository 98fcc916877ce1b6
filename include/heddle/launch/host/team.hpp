// Teams on the host. One thread runs a whole team, so a phase is a plain loop and needs no barrier.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/detail/team_launch.hpp"
#include "heddle/kernel/failure.hpp"
#include "heddle/kernel/host/team.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/launch/host/isa.hpp"
#include "heddle/launch/host/loop.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

template <class Team, class Kernel, int Rank>
struct team_loop {
  numbered_box<Rank> teams;
  std::size_t scratch_bytes;
  Kernel kernel;

  static void run(const void* closure, index_t first, index_t last, const host_context& context) {
    if (context.visit != nullptr) return run_visited(closure, first, last, context);
    run_teams(closure, first, last, nullptr);
  }

  // Kept apart, so that the vectorised copies of the kernel know that they have no visitor.
  __attribute__((noinline)) static void run_visited(const void* closure, index_t first, index_t last,
                                                    const host_context& context) {
    run_teams(closure, first, last, &context);
  }

  static void run_teams(const void* closure, index_t first, index_t last, const host_context* visitor) {
    team_loop self = *static_cast<const team_loop*>(closure);
    host::run_teams<Team>(self.teams, self.scratch_bytes, self.kernel, first, last, visitor);
  }
};

template <class Team, class Kernel, int Rank>
void for_each_team(const queue& q, const box<Rank>& teams, const Kernel& kernel, const team_options& options,
                   source_location where) {
  using closure = team_loop<Team, Kernel, Rank>;
  admit_scratch(q, options, {}, where);
  const closure body{numbered_box<Rank>{teams}, options.scratch_bytes, kernel};
  submit(q, host_task{.info = {&body, sizeof body, 0, options.name, options.block_size, where},
                      .run = vectorised<&closure::run>::best(),
                      .count = teams.size(),
                      .cost = &cost_of<closure>,
                      .checked = is_checked});
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
