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

/// Eight items share a chunk's lanes, and then one finishes the chunk. `Most` chunks make a batch, or fewer
/// if their values wouldn't fit every device's scratch memory.
template <class T, int Most>
class chunk_batch {
  static constexpr int half = row_lanes / 2;
  /// The spare value also puts the chunks in different banks of shared memory.
  static constexpr int pitch = half + 1;

 public:
  static constexpr int capacity = sizeof(T) <= 32 ? Most : sizeof(T) <= 128 ? 16 : 8;
  static constexpr int items = capacity * half;
  static constexpr std::size_t scratch_bytes = scratch_values<T>::bytes(capacity * pitch);

  HEDDLE_FUNCTION explicit chunk_batch(team& members)
      : lanes_{scratch_values<T>::take(members, capacity * pitch)} {}

  /// A phase that fills the lanes of `chunk_at(g)` for each `g` below `count`. Neighbouring items take
  /// neighbouring values of a chunk, or if `Across`, the same value of neighbouring chunks.
  template <bool Across, class Job, class ChunkAt>
  HEDDLE_FUNCTION HEDDLE_INLINE void fill_lanes(team& members, const Job& job, int count,
                                                const ChunkAt& chunk_at) const {
    members.for_each(Across ? items : count * half, [&](index_t position) {
      const auto item = static_cast<int>(position);
      const int g = Across ? item % capacity : item / half;
      const int lane = Across ? item / capacity : item % half;
      if (g >= count) return;
      const auto chunk = chunk_at(g);
      const int end = in_lanes(chunk.size);
      if (end == 0) return;
      T low = job.identity;
      T high = job.identity;
      for (int k = lane; k < end; k += row_lanes) {
        low = job.op(low, job.value(chunk, k, 0));
        high = job.op(high, job.value(chunk, k, half));
      }
      lanes_[g * pitch + lane] = job.op(low, high);
    });
  }

  /// For one item of a later phase. A chunk that is too short for lanes needs no `fill_lanes`.
  template <class Job, class Chunk>
  HEDDLE_FUNCTION HEDDLE_INLINE T total(const Job& job, index_t g, const Chunk& chunk) const {
    return detail::with_leftovers(
        job, chunk, chunk.size < row_lanes ? job.identity : detail::halved<half>(job.op, lanes_ + g * pitch));
  }

  /// Room for a chunk's total.
  HEDDLE_FUNCTION T& spare(index_t g) const { return lanes_[g * pitch + half]; }

 private:
  T* lanes_;
};

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
