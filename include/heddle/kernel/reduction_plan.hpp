// The order in which a reduction combines values. Every device follows it.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/op.hpp"

namespace heddle::detail {

inline constexpr int reduction_lanes = 256;

/// The range, in index order, is cut into chunks of `rows` rows of 256 lanes. Each lane starts from the
/// identity and takes its column from the top. Then lane `l` takes lane `l + 128`, then `l + 64`, and so on,
/// which leaves the chunk's value in lane 0. If there are several chunks, their values go through the same
/// steps as one more chunk. A chunk has 1 row up to 2^18 indices and 2 up to 2^19. Beyond, it has the least
/// multiple of 4 that makes at most 3168 chunks.
struct reduction_plan {
  /// Few chunks keep the last step short. With a power of two here, a GPU's blocks would all read addresses a
  /// power of two apart, which its memory serves more slowly.
  static constexpr index_t most_chunks = 3168;

  HEDDLE_FUNCTION explicit reduction_plan(index_t count) : size{count} {
    // Short columns keep a GPU busy on small ranges.
    if (count > index_t{1} << 18) rows = 2;
    if (count > index_t{1} << 19) rows = 4 * divide_up(count, most_chunks * 4 * reduction_lanes);
    if (count > 0) chunks = divide_up(count, chunk_size());
  }

  HEDDLE_FUNCTION index_t chunk_size() const { return rows * reduction_lanes; }

  index_t size;
  index_t rows = 1;
  index_t chunks = 1;
};

/// Where a kernel leaves a result. It stores the value, and then sets `*ready` if there is one.
template <class T>
struct destination {
  T* value;
  unsigned* ready;
};

/// All of a reduction but its kernel and range.
template <class Op>
struct reduction {
  using value_type = typename Op::value_type;

  reduction_plan plan;
  Op op;
  value_type identity;
  destination<value_type> result;

  size_t scratch_bytes() const {
    return plan.chunks > 1 ? static_cast<size_t>(plan.chunks) * sizeof(value_type) : 0;
  }
};

/// The index that `argmin` and `argmax` report for the element at `position`.
template <int Rank>
HEDDLE_FUNCTION HEDDLE_INLINE index_t reported_index(const indices<Rank>& index, index_t position) {
  return Rank == 1 ? index[0] : position;
}

/// Room for values whose type may have no default constructor.
template <class T, int Count>
struct uninitialised {
  HEDDLE_FUNCTION T* data() { return reinterpret_cast<T*>(bytes); }

  alignas(alignof(T) > 64 ? alignof(T) : 64) unsigned char bytes[sizeof(T) * Count];
};

}  // namespace heddle::detail
