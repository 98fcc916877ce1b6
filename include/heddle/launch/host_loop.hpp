// Loops for the devices that run host code.
#pragma once

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/indexing.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel.hpp"
#include "heddle/launch/host_isa.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

HEDDLE_DETAIL_DEFINE_CALL()

/// Steps through positions of a box in runs along its last dimension.
template <int Rank>
struct cursor {
  const box<Rank>& bounds;
  indices<Rank> index;

  index_t left_in_row() const { return bounds.upper(Rank - 1) - index[Rank - 1]; }

  indices<Rank> ahead(index_t steps) const {
    indices<Rank> result = index;
    result[Rank - 1] += steps;
    return result;
  }

  void advance(index_t steps) {
    index[Rank - 1] += steps;
    for (int d = Rank - 1; d > 0 && index[d] == bounds.upper(d); --d) {
      index[d] = bounds.lower(d);
      ++index[d - 1];
    }
  }
};

template <class Kernel, int Rank>
struct loop {
  numbered_box<Rank> range;
  Kernel kernel;

  static void run(const void* closure, index_t first, index_t last, const host_context& /*context*/) {
    // A local copy can't be changed by the kernel's stores, so its fields stay in registers.
    const loop self = *static_cast<const loop*>(closure);
    cursor<Rank> at{self.range.bounds(), self.range[first]};
    while (first < last) {
      const index_t steps = Rank == 1 ? last - first : lesser(last - first, at.left_in_row());
      for (index_t k = 0; k < steps; ++k) host::call(self.kernel, at.ahead(k));
      first += steps;
      at.advance(steps);
    }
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
