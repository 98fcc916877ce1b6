// What every device's teams have in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/indexing.hpp"
#include "heddle/detail/reduction_plan.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/error.hpp"
#include "heddle/launch/either_side.hpp"
#include "heddle/queue.hpp"

namespace heddle {

struct team_options {
  std::string_view name{};  ///< Shown in errors.
  int block_size = 0;  ///< Threads in a team on a GPU. Zero lets Heddle choose. It never changes a result.
  std::size_t scratch_bytes = 0;  ///< For each team: the sum of a `scratch_size` for each `team::scratch`.
};

namespace detail {

/// A team's scratch memory starts at a multiple of this.
inline constexpr std::size_t scratch_alignment = 16;

/// Where a team is, and what it works with.
struct team_place {
  template <int Rank>
  HEDDLE_FUNCTION team_place(const indices<Rank>& at, void* memory, std::size_t bytes,
                             const host_context* chooser = nullptr)
      : rank{Rank}, scratch{static_cast<unsigned char*>(memory)}, scratch_bytes{bytes}, visitor{chooser} {
    HEDDLE_UNROLL
    for (int d = 0; d < Rank; ++d) index[d] = at[d];
  }

  indices<max_rank> index;
  int rank;
  unsigned char* scratch;
  std::size_t scratch_bytes;
  const host_context* visitor;  ///< Null unless the device chooses the order of a phase's items.
  int open_phases = 0;          ///< More than one is the kernel's mistake.
};

/// A vendor's kernel, whose own shared memory comes out of the same limit as the scratch memory.
struct shared_memory_user {
  static constexpr int remembered_devices = 32;

  /// Runs with the device current. It finds the kernel's own bytes, lets it have the rest of `limit`, and
  /// returns the vendor's status.
  int (*opt_in)(std::size_t limit, std::size_t* own_bytes);
  /// By device: those bytes plus one, or zero before `opt_in` has run.
  std::size_t known[remembered_devices];
};

/// Throws unless each team on `q` can have the scratch memory that `options` asks for. `kernel` is null for
/// host code.
HEDDLE_API void admit_scratch(const queue& q, const team_options& options, shared_memory_user* kernel,
                              source_location where);

/// The calling thread's scratch memory, which its next call replaces.
HEDDLE_API void* host_scratch(std::size_t bytes);

/// The bytes of `count` elements, rounded up to `scratch_alignment`. Throws if there can't be so many.
HEDDLE_API std::size_t scratch_size(index_t count, std::size_t element_size, source_location where);

/// For `sim`: calls `run(state)`, which is a phase with this closure, or whole teams if `closure` is null. It
/// fails a check for what only a GPU would get wrong, where every thread runs the code between phases.
HEDDLE_API void watch_team(const void* closure, std::size_t size, void (*run)(const void*),
                           const void* state);

/// Certainly not a lambda's type.
template <class F>
concept plain_functor = std::is_aggregate_v<F> || (std::is_copy_assignable_v<F> && !std::is_empty_v<F>);

/// A phase's lambda exists only on the side that the kernel around it was written for.
HEDDLE_DETAIL_EITHER_SIDE
template <class F, int Rank, int... Dim>
HEDDLE_FUNCTION HEDDLE_INLINE auto call_phase(const F& f, [[maybe_unused]] const indices<Rank>& index,
                                              std::integer_sequence<int, Dim...> /*dimensions*/) {
  return f(index[Dim]...);
}

/// A struct keeps the compiler's check, so that a forgotten `HEDDLE_FUNCTION` is an error.
template <plain_functor F, int Rank, int... Dim>
HEDDLE_FUNCTION HEDDLE_INLINE auto call_phase(const F& f, [[maybe_unused]] const indices<Rank>& index,
                                              std::integer_sequence<int, Dim...> /*dimensions*/) {
  return f(index[Dim]...);
}

template <class F, int Rank>
HEDDLE_FUNCTION HEDDLE_INLINE auto call_phase(const F& f, const indices<Rank>& index) {
  return call_phase(f, index, std::make_integer_sequence<int, Rank>{});
}

template <class F>
HEDDLE_FUNCTION HEDDLE_INLINE auto call_phase(const F& f) {
  return call_phase(f, indices<1>{}, std::integer_sequence<int>{});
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

}  // namespace detail
}  // namespace heddle
