// What a team's kernel is given.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/lane_array.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/team_plan.hpp"
#include "heddle/kernel/team_scan.hpp"
#include "heddle/kernel/view.hpp"

#ifdef HEDDLE_DETAIL_GPU_PASS
#include HEDDLE_DETAIL_DEVICE_HEADER(team)
#define HEDDLE_DETAIL_PHASES ::heddle::detail::native::phases
#else
#include "heddle/kernel/host/team.hpp"
#define HEDDLE_DETAIL_PHASES ::heddle::detail::host::phases
#endif

namespace heddle {

/// A lambda, or a struct with a `HEDDLE_FUNCTION operator() const`, that takes `Rank` indices.
template <class F, int Rank>
concept phase_of_rank = detail::takes_indices<F, Rank>();

inline namespace HEDDLE_DETAIL_BUILD {

class team;

/// A `T` for each item of a box with these extents, from `team::per_item`. Only `team::for_each` reaches
/// them.
template <class T, int... Extent>
class item_values {
  static_assert(sizeof...(Extent) >= 1 && sizeof...(Extent) <= max_rank && ((Extent > 0) && ...),
                "heddle: team.per_item() takes one to six extents above zero");
  static_assert(detail::meta::is_trivially_copyable<T>, "heddle: an item's value must be trivially copyable");
  static_assert((sizeof(T) * ... * Extent) <= 32768,
                "heddle: the values of one team.per_item() take 32 KiB at most. Use scratch memory for more");
  static constexpr int count = (Extent * ...);

 public:
  item_values(const item_values&) = delete;
  item_values& operator=(const item_values&) = delete;

 private:
  friend class team;

  HEDDLE_FUNCTION HEDDLE_INLINE item_values(const detail::team_place& place, const T& first) {
    HEDDLE_DETAIL_PHASES::own_slots<count>(
        place, [&](int slot, auto /*position*/) __attribute__((always_inline)) { slots_.set(slot, first); });
  }

  detail::lane_array<T, HEDDLE_DETAIL_PHASES::slots_for(count)> slots_;
};

/// What a team's kernel is given. `for_each`, `single` and `reduce` are phases: each sees all that the team
/// wrote before it. The code between phases runs once on a CPU and on every thread of a GPU, so it only reads
/// memory and sets its own variables. Phases only read those variables: capture them with `[=]`.
class team {
 public:
  HEDDLE_FUNCTION explicit team(const detail::team_place& place) : place_{place} {}

  /// This team's index in dimension `dim` of the launch.
  HEDDLE_FUNCTION index_t index(int dim = 0, source_location where = source_location::current()) const {
    const bool exists = dim >= 0 && dim < place_.rank;
    return require(exists, "team.index() is given a dimension that the launch has", where) ? place_.index[dim]
                                                                                           : 0;
  }

  /// New uninitialised elements, which last until the team ends.
  ///
  /// On `sim` every byte starts as 0xff, so floats are NaN. A CHECKED build checks the view's indices.
  template <class T, index_range R>
  HEDDLE_FUNCTION auto scratch(const R& range, source_location where = source_location::current()) {
    static_assert(detail::copies_as_bytes<T> && !detail::meta::is_const<T>,
                  "heddle: scratch elements must be trivially copyable, and not const");
    static_assert(alignof(T) <= detail::scratch_alignment, "heddle: scratch is aligned to 16 bytes at most");
    const auto bounds = between_phases(range, where);
    const size_t start = (used_ + alignof(T) - 1) / alignof(T) * alignof(T);
    used_ = start + capped_size(bounds) * sizeof(T);
    const bool fits =
        require(used_ <= place_.scratch_bytes, "team.scratch() fits in the launch's scratch_bytes", where);
    void* piece = place_.scratch + (fits ? start : 0);
#ifndef HEDDLE_DETAIL_GPU_PASS
    piece = detail::host::phases::fresh(piece);
#endif
    T* first = static_cast<T*>(piece);
    return view<T, detail::box_for<R>::rank>{detail::trusted{}, first, bounds,
                                             detail::packed_strides(bounds)};
  }

  /// Calls `f` once for each index of `range`, in no set order. Iterations are independent, atomics aside.
  template <index_range R, class F>
  HEDDLE_FUNCTION void for_each(const R& range, const F& f,
                                source_location where = source_location::current()) {
    // As a constraint, this would make nvcc lose the caller's line.
    static_assert(phase_of_rank<F, detail::range_rank<R>>,
                  "heddle: a phase takes an index for each dimension");
    auto bounds = items_for<F>(range, where);
    const phase running{place_.open_phases};
    HEDDLE_DETAIL_PHASES::for_each(place_, bounds, f);
  }

  /// A value for each item of a box with these extents, which starts as `first` and lasts from phase to
  /// phase. A GPU keeps them in registers, so they take no scratch memory.
  ///
  /// They are registers if the team has 8, 32 or 256 threads, each thread gets at most 16 of them, and no
  /// `in` view overlaps a written one. For a range that varies, give the largest and test the index.
  template <int... Extent, class T>
  [[nodiscard]] HEDDLE_FUNCTION HEDDLE_INLINE item_values<T, Extent...> per_item(
      T first, source_location where = source_location::current()) {
    between_phases(1, where);
    return {place_, first};
  }

  /// Calls `f(indices..., value)` once for each item, with a reference to the item's own value.
  template <class T, int... Extent, class F>
  HEDDLE_FUNCTION HEDDLE_INLINE void for_each(item_values<T, Extent...>& values, const F& f,
                                              source_location where = source_location::current()) {
    static_assert(
        requires(T& value) { f(static_cast<index_t>(Extent)..., value); },
        "heddle: this phase takes an index for each dimension, and then a reference to the item's value");
    auto bounds = items_for<F>(box<sizeof...(Extent)>{Extent...}, where);
    const phase running{place_.open_phases};
    HEDDLE_DETAIL_PHASES::for_each_with<(Extent * ...)>(place_, bounds, values.slots_, f);
  }

  /// Calls `f()` once, and gives the whole team what it returns.
  template <phase_of_rank<0> F>
  HEDDLE_FUNCTION auto single(const F& f, source_location where = source_location::current()) {
    using result = detail::meta::remove_cvref<decltype(f())>;
    static_assert(detail::meta::is_void<result> || detail::meta::is_trivially_copyable<result>,
                  "heddle: what team.single() returns must be trivially copyable");
    between_phases(1, where);
    const phase running{place_.open_phases};
    return HEDDLE_DETAIL_PHASES::single(place_, f);
  }

  /// Calls `f` once for each index, and gives the whole team the results combined by `op`, in an order that
  /// depends on the range alone. An empty range gives the identity.
  ///
  /// Position `p` goes to running total `p % 256`, and then total `l` takes total `l + 128`, then `l + 64`,
  /// and so on. `op.identity()` is called on the device, so it is `constexpr` or a `HEDDLE_FUNCTION`.
  template <index_range R, operation Op, class F>
  [[nodiscard]] HEDDLE_FUNCTION typename Op::value_type reduce(
      const R& range, const Op& op, const F& f, source_location where = source_location::current()) {
    static_assert(phase_of_rank<F, detail::range_rank<R>>,
                  "heddle: a phase takes an index for each dimension");
    static_assert(sizeof(typename Op::value_type) <= 128,
                  "heddle: a team reduces values of 128 bytes at most");
    auto bounds = items_for<F>(range, where);
    const phase running{place_.open_phases};
    return HEDDLE_DETAIL_PHASES::reduce(place_, bounds, op, f);
  }

  /// Replaces each element with the combination of those up to and including it, in an order that depends on
  /// their count alone. The whole team gets the last, or the identity if there are none.
  ///
  /// The operation needn't be commutative.
  template <class T, detail::arrangement Layout, operation Op>
  HEDDLE_FUNCTION T scan(const view<T, 1, Layout>& elements, const Op& op,
                         source_location where = source_location::current()) {
    static_assert(detail::meta::is_same<T, typename Op::value_type>,
                  "heddle: team.scan() takes a writable view of the operation's value_type");
    return detail::scan_in_phases(*this, elements, op, where);
  }

 private:
  struct phase {
    HEDDLE_FUNCTION explicit phase(int& count) : open{count} { ++open; }
    HEDDLE_FUNCTION ~phase() { --open; }

    int& open;
  };

  /// Unlike a `HEDDLE_CHECK`, this ends the team: going on would overrun memory or hang at a barrier. On a
  /// device that can't stop a thread it returns false, and the team's later phases do nothing.
  HEDDLE_FUNCTION static bool require(bool holds, const char* condition, source_location where) {
    if (!holds) [[unlikely]] {
      HEDDLE_DETAIL_PHASES::abandon(condition, where);
    }
    return holds;
  }

  template <class R>
  HEDDLE_FUNCTION detail::box_for<R> between_phases(const R& range, source_location where) const {
    require(place_.open_phases == 0, "a team's phases and scratch() are called outside its other phases",
            where);
    const detail::box_for<R> bounds{range};
    HEDDLE_UNROLL
    for (int d = 0; d < bounds.rank; ++d) {
      require(bounds.extent(d) >= 0, "a team's range has no negative extent", where);
    }
    return bounds;
  }

  template <class F, class R>
  HEDDLE_FUNCTION detail::box_for<R> items_for(const R& range, source_location where) const {
    auto bounds = between_phases(range, where);
    require(detail::can_take_all<F>(bounds), "a phase's parameters are wide enough for its indices", where);
    return bounds;
  }

  /// The box's size, or for a huge one something that is more than any scratch memory but doesn't wrap.
  template <int Rank>
  HEDDLE_FUNCTION static size_t capped_size(const box<Rank>& bounds) {
    constexpr index_t cap = index_t{1} << 30;
    index_t size = 1;
    HEDDLE_UNROLL
    for (int d = 0; d < Rank; ++d) size = detail::lesser(size * detail::lesser(bounds.extent(d), cap), cap);
    return static_cast<size_t>(size);
  }

  detail::team_place place_;
  size_t used_ = 0;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle

#undef HEDDLE_DETAIL_PHASES
