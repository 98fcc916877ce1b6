// What every device's teams have in common.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/core.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/kernel/team_layout.hpp"

namespace heddle::detail {

/// Where a team is, and what it works with.
struct team_place {
  template <int Rank>
  HEDDLE_FUNCTION team_place(const indices<Rank>& at, void* memory, size_t bytes,
                             const host_context* chooser = nullptr)
      : rank{Rank}, scratch{static_cast<unsigned char*>(memory)}, scratch_bytes{bytes}, visitor{chooser} {
    HEDDLE_UNROLL
    for (int d = 0; d < Rank; ++d) index[d] = at[d];
  }

  indices<max_rank> index;
  int rank;
  unsigned char* scratch;
  size_t scratch_bytes;
  const host_context* visitor;  ///< Null unless the device chooses the order of a phase's items.
  int open_phases = 0;          ///< More than one is the kernel's mistake.
  int threads = 0;              ///< On a GPU.
  bool is_fixed = false;        ///< The compiler knows `threads`.
};

/// Certainly not a lambda's type.
template <class F>
concept plain_functor = __is_aggregate(F) || (__is_assignable(F&, const F&) && !__is_empty(F));

/// A phase's lambda exists only on the side that the kernel around it was written for.
HEDDLE_DETAIL_EITHER_SIDE
template <class F, int Rank, int... Dim, class... Extra>
HEDDLE_FUNCTION HEDDLE_INLINE auto call_phase(const F& f, [[maybe_unused]] const indices<Rank>& index,
                                              dimensions<Dim...> /*dimensions*/, Extra&... extra) {
  return f(index_given<F, Dim>(index)..., extra...);
}

/// A struct keeps the compiler's check, so that a forgotten `HEDDLE_FUNCTION` is an error.
template <plain_functor F, int Rank, int... Dim, class... Extra>
HEDDLE_FUNCTION HEDDLE_INLINE auto call_phase(const F& f, [[maybe_unused]] const indices<Rank>& index,
                                              dimensions<Dim...> /*dimensions*/, Extra&... extra) {
  return f(index_given<F, Dim>(index)..., extra...);
}

template <class F, int Rank>
HEDDLE_FUNCTION HEDDLE_INLINE auto call_phase(const F& f, const indices<Rank>& index) {
  return call_phase(f, index, dimensions_of<Rank>{});
}

template <class F>
HEDDLE_FUNCTION HEDDLE_INLINE auto call_phase(const F& f) {
  return call_phase(f, indices<1>{}, dimensions<>{});
}

/// Calls a phase that also takes its item's private value, which is in `slots`.
template <class F, int Rank, class Slots>
HEDDLE_FUNCTION HEDDLE_INLINE void call_phase(const F& f, const indices<Rank>& index, Slots& slots,
                                              index_t slot) {
  auto value = slots.get(slot);
  call_phase(f, index, dimensions_of<Rank>{}, value);
  slots.set(slot, value);
}

/// The indices at `position` in `range`. A phase's extents are mostly constants, which makes this cheap.
template <class Unsigned, int Rank>
HEDDLE_FUNCTION HEDDLE_INLINE indices<Rank> locate(const box<Rank>& range, Unsigned position) {
  indices<Rank> index;
  HEDDLE_UNROLL
  for (int d = Rank - 1; d > 0; --d) {
    const auto extent = static_cast<Unsigned>(range.extent(d));
    index[d] = range.lower(d) + static_cast<index_t>(position % extent);
    position /= extent;
  }
  index[0] = range.lower(0) + static_cast<index_t>(position);
  return index;
}

/// A team's reduction is one chunk of `reduction_plan`, without the lanes that would get no index.
HEDDLE_FUNCTION inline int lanes_in_use(index_t size) {
  return static_cast<int>(lesser(size, reduction_lanes));
}

}  // namespace heddle::detail
