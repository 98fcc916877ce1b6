// The frame of a generated kernel. Before it come element.hpp, gpu_tree.hpp, and these constants and types:
// `rank`, `split`, `access_count`, `constant_count`, `lanes`, `batch`, `offset` and `result`. After it comes
// the struct `body`.

/// Divides as `divider` in indexing.hpp does, in the width of `offset`.
struct dimension {
  i64 extent;
  u64 multiplier;
  i64 shift;

  HEDDLE_ELEMENT offset divide(offset n) const {
    if constexpr (sizeof(offset) == 4) {
      return static_cast<offset>(__umulhi(2 * static_cast<u32>(n), static_cast<u32>(multiplier)) >>
                                 static_cast<u32>(shift));
    } else {
      return static_cast<offset>(__umul64hi(2 * static_cast<u64>(n), multiplier) >> static_cast<u32>(shift));
    }
  }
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
      const offset above = d == split || d == 0 ? 0 : dimensions[d].divide(left);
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

/// All of a thread's loads come first, so that they are in flight together.
template <class Body>
HEDDLE_ELEMENT void for_each_position(const arguments& given, offset block) {
  const offset first = block * (block_size * batch) + static_cast<offset>(threadIdx.x);
  const auto size = static_cast<offset>(given.size);
  const auto store = [&](offset position, const typename Body::loaded& inputs) {
    Body::store(given, given.locate(0, position), inputs);
  };
  if (first + (batch - 1) * block_size < size) {
    typename Body::loaded inputs[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) inputs[k] = Body::load(given, given.locate(0, first + k * block_size));
#pragma unroll
    for (int k = 0; k < batch; ++k) store(first + k * block_size, inputs[k]);
    return;
  }
#pragma unroll 1
  for (offset position = first; position < size; position += block_size) {
    store(position, Body::load(given, given.locate(0, position)));
  }
}

/// Follows `reduction_order`. `partials` is null unless the last block is to combine a lone output's chunks.
template <class Body>
HEDDLE_ELEMENT void reduce_positions(const arguments& given, offset block, result* partials,
                                     unsigned* ticket) {
  const offset unit = block * (block_size / lanes) + static_cast<offset>(threadIdx.x / lanes);
  const offset chunk = given.outputs.divide(unit);
  const offset output = unit - chunk * static_cast<offset>(given.outputs.extent);
  const auto load = [&](offset k) {
    return Body::load(given, lanes == 1 ? given.locate(k, output) : given.locate(output, k));
  };

  result value = reinterpret<result>(given.identity);
  if (chunk < given.chunks) {
    const i64 past = (chunk + 1) * given.rows * lanes;
    const auto end = static_cast<offset>(past < given.length ? past : given.length);
    auto k = static_cast<offset>(chunk * given.rows * lanes + threadIdx.x % lanes);
#pragma unroll 1
    for (; k + (batch - 1) * lanes < end; k += batch * lanes) {
      typename Body::loaded inputs[batch];
#pragma unroll
      for (int row = 0; row < batch; ++row) inputs[row] = load(k + row * lanes);
#pragma unroll
      for (int row = 0; row < batch; ++row) value = Body::combine(value, Body::value(given, inputs[row]));
    }
#pragma unroll 1
    for (; k < end; k += lanes) value = Body::combine(value, Body::value(given, load(k)));
  }
  value = gpu::fold_lanes<lanes>(Body::combine, value);

  if (lanes != block_size || partials == nullptr) {
    if (threadIdx.x % lanes == 0 && chunk < given.chunks) given.data<result>(0)[unit] = value;
    return;
  }
  const auto chunks = static_cast<unsigned>(given.chunks);
  if (threadIdx.x == 0) partials[chunk] = value;
  if (!gpu::arrives_last(ticket, chunks)) return;
  value = reinterpret<result>(given.identity);
#pragma unroll 8
  for (unsigned c = threadIdx.x; c < chunks; c += block_size) value = Body::combine(value, partials[c]);
  value = gpu::fold_lanes<lanes>(Body::combine, value);
  if (threadIdx.x == 0) *given.data<result>(0) = value;
}
