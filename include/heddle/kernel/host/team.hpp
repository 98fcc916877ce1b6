// The frame of a team on the host. One thread runs a whole team, and a phase is a plain loop.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/core.hpp"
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
template <int Dim, int Rank, class F>
HEDDLE_INLINE void nest(const box<Rank>& range, indices<Rank> index, const F& f) {
  for (index_t i = range.lower(Dim); i < range.upper(Dim); ++i) {
    index[Dim] = i;
    if constexpr (Dim + 1 < Rank) {
      nest<Dim + 1>(range, index, f);
    } else {
      call_phase(f, index);
    }
  }
}

struct phases {
  [[noreturn]] static void abandon(const char* why, source_location where) {
    HEDDLE_DETAIL_CORE(abandon_team)(why, where);
    __builtin_unreachable();
  }

  template <int Rank, class F>
  static void for_each(const team_place& place, const box<Rank> range, const F f) {
    if (!order_may_be_chosen || place.visitor == nullptr) return nest<0>(range, {}, f);
    // Under nvcc 12, g++ takes a lambda from an unnamed namespace for less visible than this one.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
    visit_pieces(*place.visitor, f, range.size(), range.size(), [range, f](index_t first, index_t last) {
      for (; first < last; ++first) call_phase(f, locate(range, first));
    });
#pragma GCC diagnostic pop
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
  static typename Op::value_type reduce(const team_place& place, const box<Rank> range, const Op op,
                                        const F f) {
    using value_type = typename Op::value_type;
    int width = lanes_in_use(range.size());
    if (width == 0) return op.identity();
    uninitialised<value_type, reduction_lanes> room;
    value_type* lanes = room.data();
    for (int l = 0; l < width; ++l) ::new (in_place{lanes + l}) value_type(op.identity());

    const auto add = [range, op, f, lanes](index_t first, index_t last) {
      add_to_lanes(range, op, f, lanes, first, last);
    };
    if (!order_may_be_chosen || place.visitor == nullptr) {
      add(0, range.size());
    } else {
      visit_pieces(*place.visitor, f, range.size(), reduction_lanes, add);
    }

    for (int half = reduction_lanes / 2; half > 0; half /= 2) {
      for (int l = 0; l < width - half; ++l) lanes[l] = op(lanes[l], lanes[l + half]);
      if (width > half) width = half;
    }
    return *lanes;
  }

 private:
  template <int Rank, class Op, class F>
  static void add_to_lanes(const box<Rank>& range, const Op& op, const F& f,
                           typename Op::value_type* __restrict lanes, index_t first, index_t last) {
    cursor<Rank> at{range, locate(range, first)};
    while (first < last) {
      const index_t lane = first & (reduction_lanes - 1);
      const index_t steps = lesser(lesser(last - first, reduction_lanes - lane), at.left_in_row());
      for (index_t k = 0; k < steps; ++k) {
        const indices<Rank> index = at.ahead(k);
        lanes[lane + k] = op(lanes[lane + k], detail::lift(op, detail::call_phase(f, index),
                                                           reported_index(index, first + k)));
      }
      first += steps;
      at.advance(steps);
    }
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
