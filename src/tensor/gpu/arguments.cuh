// What a fused kernel is given, and where its positions lie in memory. Before this come element.hpp, the type
// `offset`, and the constants of gpu/source.cpp.

constexpr int block_size = 256;

struct dimension {
  i64 extent;
  divider by;
};

struct place {
  offset index[rank];
};

/// The words that gpu/run.cpp packs.
struct arguments {
  i64 size;
  i64 rows;
  i64 length;
  i64 chunk_length;
  i64 chunks;
  i64 cells;
  /// The rows of a kernel with folds, and else the tiles or segments along a row.
  dimension units;
  dimension dimensions[rank];
  struct {
    char* data;
    i64 strides[rank];
  } accesses[access_count];
  u64 constants[constant_count + 1];

  /// Sets the indices in the dimensions from `First` up to `End`.
  template <int First, int End>
  HEDDLE_ELEMENT void unravel(offset position, place& at) const {
#pragma unroll
    for (int d = End - 1; d >= First; --d) {
      const offset above = d == First ? 0 : dimensions[d].by.divide(position);
      at.index[d] = position - above * static_cast<offset>(dimensions[d].extent);
      position = above;
    }
  }

  /// `Last` is the access's last stride, or -1 if that isn't known yet.
  template <int Access, int Last>
  HEDDLE_ELEMENT offset offset_of(const place& at) const {
    offset total = 0;
#pragma unroll
    for (int d = 0; d < rank; ++d) {
      total += at.index[d] *
               (d == rank - 1 && Last >= 0 ? Last : static_cast<offset>(accesses[Access].strides[d]));
    }
    return total;
  }

  template <class T>
  HEDDLE_ELEMENT T* data(int access) const {
    return reinterpret_cast<T*>(accesses[access].data);
  }
};

/// A position past the end stands in for the last, so that no load needs a branch.
HEDDLE_ELEMENT offset below(offset position, offset end) { return position < end ? position : end - 1; }
