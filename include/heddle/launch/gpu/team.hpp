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

template <class Team, class Kernel, int Rank, int Threads>
struct team_loop {
  team_shape<Rank> shape;
  Kernel kernel;

  __device__ void operator()(index_t block, const native_context& /*context*/) const {
    native::run_team<Team, Threads>(shape.teams, shape.layout, kernel, block);
  }
};

/// Always asks for all the shared memory that there is, so that launches of different sizes can't undo each
/// other.
[[maybe_unused]] static int opt_in(const void* function, std::size_t limit, std::size_t* own_bytes) {
  HEDDLE_DETAIL_GPU(FuncAttributes) attributes{};
  const int status = gpu::take_status(HEDDLE_DETAIL_GPU(FuncGetAttributes)(&attributes, function));
  if (status != 0) return status;
  *own_bytes = divide_up(attributes.sharedSizeBytes, scratch_alignment) * scratch_alignment;
  return gpu::take_status(HEDDLE_DETAIL_GPU(FuncSetAttribute)(
      function, HEDDLE_DETAIL_GPU(FuncAttributeMaxDynamicSharedMemorySize),
      static_cast<int>(limit - *own_bytes)));
}

struct team_entry {
  int threads;  ///< Zero for any number.
  kernel_entry entry;
  shared_memory_user user{};
};

template <int Rank>
struct team_head {
  team_shape<Rank> shape;
  kernel_entry* entry;
  erased_kernel kernel;

  int start(const native_context& context) const {
    return kernel.launch(*entry, shape, kernel.after(*this),
                         entry->threads_that_fit(shape.layout.block_size(), context), context,
                         shape.layout.shared_bytes());
  }
};

/// The last of the `count` entries loads plainly, and suits any launch. `fixed` is a size that overrides the
/// launch's, or zero.
template <int Rank>
__attribute__((noinline)) static team_head<Rank> plan_teams(const queue& q, const box<Rank>& teams,
                                                            const void* kernel, erased_kernel bytes,
                                                            team_entry* entries, int count, int fixed,
                                                            const team_options& options,
                                                            source_location where) {
  const auto layout = team_layout::choose(teams.size(), options.scratch_bytes,
                                          fixed != 0 ? fixed : options.block_size, gpu::has_warp_teams,
                                          [&] { return survey_views(kernel, bytes.size).most_elements; });
  team_entry* const last = entries + count - 1;
  team_entry* chosen =
      gpu::has_read_only_path && may_write_what_it_reads(kernel, bytes.size) ? last : entries;
  while (chosen != last && chosen->threads != 0 && chosen->threads != layout.threads) ++chosen;
  admit_scratch(q, options, {chosen->entry.function, opt_in, &chosen->user}, where);
  return {{numbered_box<Rank>{teams}, layout}, &chosen->entry, bytes};
}

/// A kernel is compiled for each size of team that Heddle chooses, since its phases then unroll. One more
/// copy serves all other sizes, and launches that may write what they read.
template <class Team, class Kernel, int Rank>
static void for_each_team(const queue& q, const box<Rank>& teams, const Kernel& kernel,
                          const team_options& options, source_location where) {
  const auto submit_one_of = [&]<int Count>(team_entry(&entries)[Count], int fixed) {
    native::submit_after(q,
                         native::plan_teams(q, teams, &kernel, {sizeof(Kernel), alignof(Kernel)}, entries,
                                            Count, fixed, options, where),
                         kernel, {options.name, options.block_size}, where);
  };
  if constexpr (requires { Kernel::team_size::fixed_threads; }) {
    constexpr int threads = Kernel::team_size::fixed_threads;
    using loop = team_loop<Team, Kernel, Rank, threads>;
    static team_entry entries[] = {{threads, HEDDLE_DETAIL_ENTRY(loop)},
                                   {threads, HEDDLE_DETAIL_PLAIN_ENTRY(loop)}};
    submit_one_of(entries, threads);
  } else {
    constexpr int small = gpu::has_warp_teams ? smallest_team : default_block_size;
    constexpr int middle = gpu::has_warp_teams ? shuffle_group : default_block_size;
    static team_entry entries[] = {
        {small, HEDDLE_DETAIL_ENTRY(team_loop<Team, Kernel, Rank, small>)},
        {middle, HEDDLE_DETAIL_ENTRY(team_loop<Team, Kernel, Rank, middle>)},
        {default_block_size, HEDDLE_DETAIL_ENTRY(team_loop<Team, Kernel, Rank, default_block_size>)},
        {0, HEDDLE_DETAIL_PLAIN_ENTRY(team_loop<Team, Kernel, Rank, 0>)}};
    submit_one_of(entries, 0);
  }
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
