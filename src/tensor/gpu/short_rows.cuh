// For a thread that has a whole short row, of `batch` columns. Its neighbours' elements are then far apart, which
// these make up for.

__shared__ u64 room_for_rows[block_size * (batch | 1) * widest / sizeof(u64)];

/// The rows of one block, in an array that has no gaps. They pass through shared memory.
template <class T>
struct packed_rows {
  /// An odd pitch gives each thread a bank of its own.
  static constexpr int pitch = batch | 1;

  T* first;
  int count;

  HEDDLE_ELEMENT packed_rows(T* data, const arguments& given, offset block)
      : first{data + block * (block_size * batch)},
        count{static_cast<int>(lesser(given.size - block * (block_size * batch), block_size * batch))} {}

  HEDDLE_ELEMENT void load(T* values) const {
    T* shared = room();
#pragma unroll
    for (int r = 0; r < batch; ++r) values[r] = first[below(in_order(r), count)];
    __syncthreads();
#pragma unroll
    for (int r = 0; r < batch; ++r) shared[padded(in_order(r))] = values[r];
    __syncthreads();
#pragma unroll
    for (int r = 0; r < batch; ++r) values[r] = shared[threadIdx.x * pitch + r];
  }

  HEDDLE_ELEMENT void store(const T* values) const {
    T* shared = room();
    __syncthreads();
#pragma unroll
    for (int r = 0; r < batch; ++r) shared[threadIdx.x * pitch + r] = values[r];
    __syncthreads();
#pragma unroll
    for (int r = 0; r < batch; ++r) {
      if (in_order(r) < count) first[in_order(r)] = shared[padded(in_order(r))];
    }
  }

 private:
  static HEDDLE_ELEMENT int in_order(int r) { return r * block_size + static_cast<int>(threadIdx.x); }
  static HEDDLE_ELEMENT u32 padded(u32 k) { return k + (pitch - batch) * (k / batch); }
  static HEDDLE_ELEMENT T* room() { return reinterpret_cast<T*>(room_for_rows); }
};

/// Loads a row that starts at a multiple of 16 bytes, and is one too.
template <class T>
HEDDLE_ELEMENT void load_aligned(T* values, const T* row) {
  struct alignas(16) several {
    T each[16 / sizeof(T)];
  };
#pragma unroll
  for (int r = 0; r < batch; r += 16 / sizeof(T)) {
    const several found = *reinterpret_cast<const several*>(row + r);
#pragma unroll
    for (int k = 0; k < 16 / sizeof(T); ++k) values[r + k] = found.each[k];
  }
}
