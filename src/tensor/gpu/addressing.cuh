// Where a fused program's positions lie in memory, for the kernel library's frames. Before it come
// element.hpp and these constants and types: `rank`, `split`, `access_count`, `constant_count`, `lanes`,
// `batch`, `offset` and `result`. After it comes the struct `body`.

struct dimension {
  i64 extent;
  divider by;
};

struct place {
  offset index[rank];
};

/// The words that gpu/launch.cpp packs.
struct arguments {
  i64 size;
  dimension outputs;
  i64 length;
  i64 rows;
  i64 chunks;
  u64 identity;
  dimension dimensions[rank];
  struct {
    char* data;
    i64 strides[rank];
  } accesses[access_count];
  u64 constants[constant_count + 1];

  /// From a position in the dimensions before `split`, and one in the rest.
  HEDDLE_ELEMENT place locate(offset outer, offset inner) const {
    place at;
#pragma unroll
    for (int d = rank - 1; d >= 0; --d) {
      offset& left = d < split ? outer : inner;
      const offset above = d == split || d == 0 ? 0 : dimensions[d].by.divide(left);
      at.index[d] = left - above * static_cast<offset>(dimensions[d].extent);
      left = above;
    }
    return at;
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

constexpr int block_size = gpu::tree_threads;

template <class Body>
HEDDLE_ELEMENT void for_each_position(const arguments& given, offset block) {
  gpu::for_each_in_batch<batch, block_size>(
      block * (block_size * batch) + static_cast<offset>(threadIdx.x), static_cast<offset>(given.size),
      [&](offset position) { return Body::load(given, given.locate(0, position)); },
      [&](offset position, const typename Body::loaded& inputs) {
        Body::store(given, given.locate(0, position), inputs);
      });
}

/// Follows `reduction_order`. `partials` is null unless the last block is to combine a lone output's chunks.
template <class Body>
HEDDLE_ELEMENT void reduce_positions(const arguments& given, offset block, result* partials,
                                     unsigned* ticket) {
  const offset unit = block * (block_size / lanes) + static_cast<offset>(threadIdx.x / lanes);
  const offset chunk = given.outputs.by.divide(unit);
  const offset output = unit - chunk * static_cast<offset>(given.outputs.extent);
  const auto load = [&](offset k) {
    return Body::load(given, lanes == 1 ? given.locate(k, output) : given.locate(output, k));
  };

  result value = reinterpret<result>(given.identity);
  if (chunk < given.chunks) {
    const i64 past = (chunk + 1) * given.rows * lanes;
    const auto end = static_cast<offset>(past < given.length ? past : given.length);
    const auto first = static_cast<offset>(chunk * given.rows * lanes + threadIdx.x % lanes);
    value = gpu::fold_column<batch, lanes>(
        Body::combine, value, first, end, load,
        [&](const typename Body::loaded& inputs) { return Body::value(given, inputs); });
  }
  value = gpu::fold_lanes<lanes>(Body::combine, value);

  if (lanes != block_size || partials == nullptr) {
    if (threadIdx.x % lanes == 0 && chunk < given.chunks) given.data<result>(0)[unit] = value;
    return;
  }
  const result identity = reinterpret<result>(given.identity);
  if (gpu::fold_chunks(Body::combine, value, identity, chunk, given.chunks, partials, ticket) &&
      threadIdx.x == 0)
    *given.data<result>(0) = value;
}
