// The frame of a loop on the host.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/core.hpp"
#include "heddle/kernel/indexing.hpp"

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

/// Has the device call `work(from, to)` on pieces of [first, last), in its own order: see `host_context`.
template <class Work>
void visit(const host_context& visitor, index_t first, index_t last, index_t period, Work work) {
  const auto piece = [](void* state, index_t from, index_t to) { (*static_cast<Work*>(state))(from, to); };
  visitor.visit(visitor, first, last, period, piece, &work);
}

/// Calls the kernel for the positions [first, last).
template <class Kernel, int Rank>
HEDDLE_INLINE void run_loop(const numbered_box<Rank>& range, const Kernel& kernel, index_t first,
                            index_t last) {
  cursor<Rank> at{range.bounds(), range[first]};
  while (first < last) {
    const index_t steps = Rank == 1 ? last - first : lesser(last - first, at.left_in_row());
    for (index_t k = 0; k < steps; ++k) host::call(kernel, at.ahead(k));
    first += steps;
    at.advance(steps);
  }
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
