// Teams on the host. One thread runs a whole team, so a phase is a plain loop and needs no barrier.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/failure.hpp"
#include "heddle/detail/indexing.hpp"
#include "heddle/detail/reduction_plan.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/detail/team_plan.hpp"
#include "heddle/launch/host_isa.hpp"
#include "heddle/launch/host_loop.hpp"
#include "heddle/op.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

template <class Run>
void watched(const void* closure, std::size_t size, const Run& run) {
  watch_team(closure, size, [](const void* self) { (*static_cast<const Run*>(self))(); }, &run);
}

/// Has the device call `work(first, last)` on pieces of [0, size), in its own order.
template <class F, class Work>
void visit_pieces(const host_context& visitor, const F& phase, index_t size, index_t period, Work work) {
  const auto piece = [](void* state, index_t first, index_t last) {
    (*static_cast<Work*>(state))(first, last);
  };
  if (size > 0)
    host::watched(&phase, sizeof phase, [&] { visitor.visit(visitor, 0, size, period, piece, &work); });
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
  /// Reports the failure at the queue's next wait, and leaves the kernel.
  [[noreturn]] static void abandon(const char* why, source_location where) {
    host_check_failed(why, where);
    raise(errc::check_failed, why, "", where);
  }

  template <int Rank, class F>
  static void for_each(const team_place& place, const box<Rank> range, const F f) {
    if (place.visitor == nullptr) return nest<0>(range, {}, f);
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
    if (place.visitor == nullptr) return call_phase(f);
    if constexpr (std::is_void_v<result>) {
      host::watched(&f, sizeof f, [&] { call_phase(f); });
    } else {
      alignas(8) alignas(result) uninitialised<result, divide_up(std::size_t{8}, sizeof(result))>
          room;  // It shares no word with the kernel's variables.
      host::watched(&f, sizeof f, [&] { new (room.data()) result(call_phase(f)); });
      return result(*room.data());
    }
  }

  template <int Rank, class Op, class F>
  static typename Op::value_type reduce(const team_place& place, const box<Rank> range, const Op op,
                                        const F f) {
    using value_type = typename Op::value_type;
    int width = lanes_in_use(range.size());
    if (width == 0) return op.identity();
    alignas(8) alignas(value_type) uninitialised<value_type, reduction_lanes> room;
    value_type* lanes = room.data();
    for (int l = 0; l < width; ++l) new (lanes + l) value_type(op.identity());

    const auto add = [range, op, f, lanes](index_t first, index_t last) {
      add_to_lanes(range, op, f, lanes, first, last);
    };
    if (place.visitor == nullptr) {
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

template <class Team, class Kernel, int Rank>
struct team_loop {
  /// Every float and double made of this byte is NaN, and every integer is -1 or the largest.
  static constexpr int poison = 0xff;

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
    host::watched(nullptr, 0, [&] { run_teams(closure, first, last, &context); });
  }

  static void run_teams(const void* closure, index_t first, index_t last, const host_context* visitor) {
    const team_loop self = *static_cast<const team_loop*>(closure);
    void* scratch = host_scratch(self.scratch_bytes);
    for (; first < last; ++first) {
      if (visitor != nullptr) std::memset(scratch, poison, self.scratch_bytes);
      Team team{team_place{self.teams[first], scratch, self.scratch_bytes, visitor}};
      self.kernel(team);
    }
  }
};

template <class Team, class Kernel, int Rank>
void for_each_team(const queue& q, const box<Rank>& teams, const Kernel& kernel, const team_options& options,
                   source_location where) {
  using closure = team_loop<Team, Kernel, Rank>;
  admit_scratch(q, options, nullptr, where);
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
