// A reduction's running values, laid out so that a CPU's loops over them vectorise.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/op.hpp"
#include "heddle/kernel/reduction_plan.hpp"

namespace heddle::detail {

/// `Count` uninitialised values. Heddle's own compound values specialise it, with an array for each member.
template <class T, int Count = reduction_lanes>
struct lane_array {
  HEDDLE_FUNCTION HEDDLE_INLINE T get(index_t lane) const {
    return reinterpret_cast<const T*>(room.bytes)[lane];
  }
  HEDDLE_FUNCTION HEDDLE_INLINE void set(index_t lane, const T& value) {
    ::new (in_place{room.data() + lane}) T(value);
  }

  uninitialised<T, Count> room;
};

template <class T, int Count>
  requires meta::is_arithmetic<T>
struct lane_array<T, Count> {
  HEDDLE_FUNCTION HEDDLE_INLINE T get(index_t lane) const { return each[lane]; }
  HEDDLE_FUNCTION HEDDLE_INLINE void set(index_t lane, T value) { each[lane] = value; }

  alignas(64) T each[Count];
};

template <class T, int Count>
struct lane_array<indexed<T>, Count> {
  HEDDLE_FUNCTION HEDDLE_INLINE indexed<T> get(index_t lane) const {
    return {values.get(lane), places.get(lane)};
  }
  HEDDLE_FUNCTION HEDDLE_INLINE void set(index_t lane, const indexed<T>& pair) {
    values.set(lane, pair.value);
    places.set(lane, pair.index);
  }

  lane_array<T, Count> values;
  lane_array<index_t, Count> places;
};

/// What lane `first` holds once halving `Count` lanes has left `Left` of them. `lane(l)` gives a lane's
/// value.
HEDDLE_DETAIL_EITHER_SIDE
template <int Count, int Left = 1, class Op, class Lane>
HEDDLE_FUNCTION HEDDLE_INLINE typename Op::value_type halved(const Op& op, const Lane& lane, int first = 0) {
  if constexpr (Left == Count) {
    return lane(first);
  } else {
    return op(detail::halved<Count, 2 * Left>(op, lane, first),
              detail::halved<Count, 2 * Left>(op, lane, first + Left));
  }
}

}  // namespace heddle::detail
