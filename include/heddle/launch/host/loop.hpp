// Loops for the devices that run host code.
#pragma once

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/host/loop.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/launch/host/isa.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

template <class Kernel, int Rank>
struct loop {
  numbered_box<Rank> range;
  Kernel kernel;

  static void run(const void* closure, index_t first, index_t last, const host_context& /*context*/) {
    // A local copy can't be changed by the kernel's stores, so its fields stay in registers. Under g++ it
    // mustn't be `const` for that.
    loop self = *static_cast<const loop*>(closure);
    host::run_loop(self.range, self.kernel, first, last);
  }
};

template <class Kernel, int Rank>
void for_each(const queue& q, const box<Rank>& range, const Kernel& kernel, const launch_options& options,
              source_location where) {
  using closure = loop<Kernel, Rank>;
  const closure body{numbered_box<Rank>{range}, kernel};
  submit(q, host_task{.info = {&body, sizeof body, 0, options.name, options.block_size, where},
                      .run = vectorised<&closure::run>::best(),
                      .count = range.size(),
                      .alignment = 64,
                      .cost = &cost_of<closure>,
                      .checked = is_checked});
}

template <class Kernel>
void single(const queue& q, const Kernel& kernel, const launch_options& options, source_location where) {
  const auto run = [](const void* closure, index_t, index_t, const host_context&) {
    (*static_cast<const Kernel*>(closure))();
  };
  submit(q, host_task{.info = {&kernel, sizeof kernel, 0, options.name, options.block_size, where},
                      .run = run,
                      .count = 1,
                      .checked = is_checked});
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
