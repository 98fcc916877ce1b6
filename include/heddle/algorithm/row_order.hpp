// The order in which a row or a segment is reduced. It depends on the row's length alone.
//
// The row is cut into chunks of 512 values. A chunk's whole groups of 16 go to 16 lanes, each of which starts
// from the identity. Lane `l` takes lane `l + 8`, then `l + 4`, and so on, and lane 0 then takes the values
// that are left over, from the left. The chunks' totals are combined in neighbouring pairs, level by level.
//
// So a short row is a plain loop, and any aligned power of two of chunks can be reduced by itself.
#pragma once

#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/lane_array.hpp"
#include "heddle/kernel/reduction_plan.hpp"

namespace heddle::detail {

inline constexpr int row_lanes = 16;
inline constexpr int row_chunk = 512;
/// How many totals one thread combines at a time, which is four levels of pairs.
inline constexpr int total_group = 16;
/// The levels of pairs in the longest row.
inline constexpr int pair_levels = 48;
inline constexpr index_t longest_row = index_t{row_chunk} << (pair_levels - 1);

/// How many of a chunk's values go to the lanes.
HEDDLE_FUNCTION constexpr int in_lanes(index_t size) { return static_cast<int>(size) & -row_lanes; }

/// One group of `count` totals, combined in pairs. All its loads come first, so that they overlap.
template <class Op, class Total>
HEDDLE_FUNCTION HEDDLE_INLINE auto pair_group(const Op& op, const Total& total, index_t group,
                                              index_t count) {
  const index_t first = group * total_group;
  uninitialised<typename Op::value_type, total_group> room;
  auto* held = room.data();
  HEDDLE_UNROLL
  for (int k = 0; k < total_group; ++k) held[k] = total(lesser(first + k, count - 1));
  HEDDLE_UNROLL
  for (int apart = 1; apart < total_group; apart *= 2) {
    HEDDLE_UNROLL
    for (int k = 0; k < total_group; k += 2 * apart) {
      if (first + k + apart < count) held[k] = op(held[k], held[k + apart]);
    }
  }
  return held[0];
}

/// Pairs totals as they come, given room in `waiting` for a value of each level. What it returns for
/// the last is the result.
template <class Op, class T>
HEDDLE_FUNCTION HEDDLE_INLINE T pair_next(const Op& op, T* waiting, index_t number, bool is_last, T total) {
  int level = 0;
  for (; number >> level != 0; ++level) {
    if ((number >> level & 1) != 0) {
      total = op(waiting[level], total);
    } else if (!is_last) {
      break;
    }
  }
  return waiting[level] = total;
}

inline namespace HEDDLE_DETAIL_BUILD {

// A `Chunk` has a `size`. A `Job` has `op`, `identity` and `value(chunk, first, k)`, the chunk's value number
// `first + k`. It adds the two in its kernel's type of index, so that the addresses differ by constants.

/// `total`, with the chunk's values that no lane took.
template <class Job, class Chunk, class T>
HEDDLE_FUNCTION HEDDLE_INLINE T with_leftovers(const Job& job, const Chunk& chunk, T total) {
  const int first = in_lanes(chunk.size);
  const auto count = static_cast<int>(chunk.size & (row_lanes - 1));
  for (int k = 0; k < count; ++k) total = job.op(total, job.value(chunk, first, k));
  return total;
}

namespace host {

template <class Job, class Chunk>
HEDDLE_INLINE auto chunk_total(const Job& job, const Chunk& chunk) {
  auto total = job.identity;
  if (chunk.size >= row_lanes) {
    uninitialised<decltype(total), row_lanes> room;
    auto* lanes = room.data();
    for (int l = 0; l < row_lanes; ++l) lanes[l] = job.identity;
    for (int first = 0; first < in_lanes(chunk.size); first += row_lanes) {
      for (int l = 0; l < row_lanes; ++l) lanes[l] = job.op(lanes[l], job.value(chunk, first, l));
    }
    total = detail::halved<row_lanes>(job.op, [&](int l) { return lanes[l]; });
  }
  return detail::with_leftovers(job, chunk, total);
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
