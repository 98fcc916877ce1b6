// How a GPU's team reduces several chunks at once, in the order of row_order.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include "heddle/algorithm/row_order.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/team.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

/// Scratch memory for an operation's values, which may need more alignment than a team's has.
template <class T>
struct scratch_values {
  static constexpr std::size_t slack = alignof(T) > scratch_alignment ? alignof(T) : 0;

  HEDDLE_FUNCTION static constexpr std::size_t bytes(index_t count) {
    return static_cast<std::size_t>(count) * sizeof(T) + slack + scratch_alignment;
  }

  HEDDLE_FUNCTION static T* take(team& members, index_t count) {
    if constexpr (slack == 0) {
      return members.scratch<T>(count).data();
    } else {
      unsigned char* first = members.scratch<unsigned char>(bytes(count) - scratch_alignment).data();
      return reinterpret_cast<T*>(first + (slack - reinterpret_cast<std::uintptr_t>(first) % slack));
    }
  }
};

/// `Items` share a chunk's lanes, and then one finishes the chunk. A batch has fewer chunks if their values
/// wouldn't fit every device's scratch memory.
template <class T, int Items>
class chunk_batch {
  /// The spare value also puts the chunks in different banks of shared memory.
  static constexpr int pitch = Items + 1;
  static constexpr int lanes_each = row_lanes / Items;

 public:
  static constexpr int capacity = sizeof(T) <= 32 ? 32 : 8;
  static constexpr std::size_t scratch_bytes = scratch_values<T>::bytes(capacity * pitch);

  HEDDLE_FUNCTION explicit chunk_batch(team& members)
      : lanes_{scratch_values<T>::take(members, capacity * pitch)} {}

  /// A phase that fills the lanes of `chunk_at(g)` for each `g` below `count`. Neighbouring items take
  /// neighbouring values of a chunk, or if `Across`, the same value of neighbouring chunks.
  template <bool Across, class Job, class ChunkAt>
  HEDDLE_FUNCTION HEDDLE_INLINE void fill_lanes(team& members, const Job& job, int count,
                                                const ChunkAt& chunk_at) const {
    members.for_each((Across ? capacity : count) * Items, [&](int item) {
      const int g = Across ? item % capacity : item / Items;
      const int lane = Across ? item / capacity : item % Items;
      if (g >= count) return;
      const auto chunk = chunk_at(g);
      const int end = in_lanes(chunk.size);
      if (end == 0) return;
      lane_array<T, lanes_each> own;
      HEDDLE_UNROLL
      for (int l = 0; l < lanes_each; ++l) own.set(l, job.identity);
      for (int k = lane; k < end; k += row_lanes) {
        HEDDLE_UNROLL
        for (int l = 0; l < lanes_each; ++l) own.set(l, job.op(own.get(l), job.value(chunk, k, l * Items)));
      }
      lanes_[g * pitch + lane] = detail::halved<lanes_each>(job.op, [&](int l) { return own.get(l); });
    });
  }

  /// For one item of a later phase. A chunk that is too short for lanes needs no `fill_lanes`.
  template <class Job, class Chunk>
  HEDDLE_FUNCTION HEDDLE_INLINE T total(const Job& job, index_t g, const Chunk& chunk) const {
    const auto lane = [&](int l) { return lanes_[g * pitch + l]; };
    return detail::with_leftovers(
        job, chunk, chunk.size < row_lanes ? job.identity : detail::halved<Items>(job.op, lane));
  }

  /// Room for a chunk's total.
  HEDDLE_FUNCTION T& spare(index_t g) const { return lanes_[g * pitch + Items]; }

 private:
  T* lanes_;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
