// The frame of a team on the host. One thread runs a whole team, and a phase is a plain loop.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/core.hpp"
#include "heddle/kernel/host/lanes.hpp"
#include "heddle/kernel/host/loop.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/team_plan.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

template <class Run>
void watched(const void* closure, size_t size, const Run& run) {
  HEDDLE_DETAIL_CORE(watch_team)(
      closure, size, [](const void* self) { (*static_cast<const Run*>(self))(); }, &run);
}

/// `visit` for all the items of a phase.
template <class F, class Work>
void visit_pieces(const host_context& visitor, const F& phase, index_t size, index_t period,
                  const Work& work) {
  if (size > 0) host::watched(&phase, sizeof phase, [&] { host::visit(visitor, 0, size, period, work); });
}

/// Plain nested loops, which the compiler can unroll and vectorise when the extents are constants.
template <class Counter, int Dim, int Rank, class Body>
HEDDLE_INLINE void nest(const box<Rank>& range, indices<Rank> index, const Body& body) {
  if constexpr (Dim + 1 < Rank) {
    for (index[Dim] = range.lower(Dim); index[Dim] < range.upper(Dim); ++index[Dim])
      nest<Counter, Dim + 1>(range, index, body);
  } else {
    index[Dim] = range.lower(Dim);
    cursor<Rank>{range, index}.template along_row<Counter>(
        range.extent(Dim),
        [&](const indices<Rank>& each, index_t /*k*/) __attribute__((always_inline)) { body(each); });
  }
}

/// Calls `call(f, index)` for each index of a phase.
template <int Rank, class F, class Call>
HEDDLE_INLINE void run_phase(const team_place& place, const box<Rank>& range, const F& f, const Call& call) {
  if (!order_may_be_chosen || place.visitor == nullptr) {
    return host::nest<row_counter<F, Rank>, 0>(
        range, {}, [&](const indices<Rank>& index) __attribute__((always_inline)) { call(f, index); });
  }
  // Under nvcc 12, g++ takes a lambda from an unnamed namespace for less visible than this one.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
  host::visit_pieces(*place.visitor, f, range.size(), range.size(),
                     [range, f, call](index_t first, index_t last) {
                       for (; first < last; ++first) call(f, locate(range, first));
                     });
#pragma GCC diagnostic pop
}

struct phases {
  /// Tells g++ that a piece of scratch memory overlaps nothing. It can then vectorise a phase across items
  /// that have loops of their own, where it can't test for an overlap.
#if defined(__GNUC__) && !defined(__clang__)
  __attribute__((noipa, malloc))
#endif
  static void* fresh(void* piece) {
    return piece;
  }

  [[noreturn]] static void abandon(const char* why, source_location where) {
    HEDDLE_DETAIL_CORE(abandon_team)(why, where);
    __builtin_unreachable();
  }

  template <int Rank, class F>
  static void for_each(const team_place& place, box<Rank> range, F f) {
    host::run_phase(place, range, f,
                    [](const F& phase, const indices<Rank>& index)
                        __attribute__((always_inline)) { detail::call_phase(phase, index); });
  }

  static constexpr int slots_for(int count) { return count; }

  template <int Count, class F>
  static void own_slots(const team_place& /*place*/, const F& f) {
    for (int slot = 0; slot < Count; ++slot) f(slot, slot);
  }

  template <int Count, int Rank, class Slots, class F>
  static void for_each_with(const team_place& place, box<Rank> range, Slots& slots, F f) {
    const indices<Rank> strides = packed_strides(range);
    host::run_phase(place, range, f,
                    [&slots, strides](const F& phase, const indices<Rank>& index)
                        __attribute__((always_inline)) {
                          index_t slot = 0;
                          for (int d = 0; d < Rank; ++d) slot += index[d] * strides[d];
                          detail::call_phase(phase, index, slots, slot);
                        });
  }

  template <class F>
  static auto single(const team_place& place, const F& f) {
    using result = decltype(call_phase(f));
    if (!order_may_be_chosen || place.visitor == nullptr) return call_phase(f);
    if constexpr (detail::meta::is_void<result>) {
      host::watched(&f, sizeof f, [&] { call_phase(f); });
    } else {
      uninitialised<result, divide_up(size_t{8}, sizeof(result))>
          room;  // It shares no word with the kernel's variables.
      host::watched(&f, sizeof f, [&] { ::new (in_place{room.data()}) result(call_phase(f)); });
      return result(*room.data());
    }
  }

  template <int Rank, class Op, class F>
  static typename Op::value_type reduce(const team_place& place, box<Rank> range, Op op, F f) {
    const int width = lanes_in_use(range.size());
    if (width == 0) return op.identity();
    lane_array<typename Op::value_type> lanes;
    typename Op::value_type identity = op.identity();
    asm("" : "+m"(identity));  // g++ would store zeros with a string instruction, which is slow to start.
    clear<reduction_lanes / 2>(identity, lanes, width);
    const auto add = [](const box<Rank>& in, const Op& by, const F& phase, auto* to, index_t first,
                        index_t last) {
      host::add_to_lanes<row_counter<F, Rank>>(
          by, to, cursor<Rank>{in, locate(in, first)}, first, last,
          [&](const indices<Rank>& index)
              __attribute__((always_inline)) { return detail::call_phase(phase, index); });
    };
    if (!order_may_be_chosen || place.visitor == nullptr) {
      add(range, op, f, &lanes, 0, range.size());
    } else {
      visit_pieces(*place.visitor, f, range.size(), reduction_lanes,
                   [=, to = &lanes](index_t first, index_t last) { add(range, op, f, to, first, last); });
    }
    if constexpr (ignores_identity<Op>) {
      return total_up_to<16>(op, lanes, width);
    } else {
      host::fold_lanes<reduction_lanes / 2>(op, lanes, width);
      return lanes.get(0);
    }
  }

 private:
  template <int Count, class Op, class T>
  HEDDLE_INLINE static T total_up_to(const Op& op, const lane_array<T>& lanes, int width) {
    if constexpr (Count < reduction_lanes) {
      if (width > Count) return total_up_to<2 * Count>(op, lanes, width);
    }
    return host::total_of_lanes<Count>(op, lanes);
  }

  /// Gives the identity to the lanes that `fold_lanes` reads.
  template <int Half, class T>
  HEDDLE_INLINE static void clear(T identity, lane_array<T>& lanes, int width) {
    if (width > Half || Half == 8) {
      for (int l = Half == 8 ? 0 : Half; l < 2 * Half; ++l) lanes.set(l, identity);
    }
    if constexpr (Half > 8) clear<Half / 2>(identity, lanes, width);
  }
};

/// Runs the teams [first, last). `visitor` is null unless the device chooses the order of a phase's items.
template <class Team, class Kernel, int Rank>
HEDDLE_INLINE void run_teams(const numbered_box<Rank>& teams, size_t scratch_bytes, const Kernel& kernel,
                             index_t first, index_t last, const host_context* visitor) {
  // Every float and double made of this byte is NaN, and every integer is -1 or the largest.
  constexpr int poison = 0xff;
  void* scratch = HEDDLE_DETAIL_CORE(host_scratch)(scratch_bytes);
  for (; first < last; ++first) {
    Team team{team_place{teams[first], scratch, scratch_bytes, visitor}};
    if (!order_may_be_chosen || visitor == nullptr) {
      kernel(team);
    } else {
      __builtin_memset(scratch, poison, scratch_bytes);
      host::watched(nullptr, 0, [&] { kernel(team); });
    }
  }
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
