// The cells of a fused kernel that accumulates.

/// The cells of one output of a scatter that adds, or keeps the greatest. With `own_cells`, a block gathers its
/// values in shared memory first.
template <class T, bool Adds>
struct scattered {
  T* cells;
  T* own;
  offset count;

  static constexpr T identity = Adds ? 0 : static_cast<T>(1ULL << (8 * sizeof(T) - 1));

  HEDDLE_ELEMENT void start() const {
    for (offset k = threadIdx.x; k < count; k += block_size) own[k] = identity;
    __syncthreads();
  }

  HEDDLE_ELEMENT void take(i64 at, T value) const {
    if (value == identity) return;
    if constexpr (own_cells == 0) {
      combine(cells + at, value);
    } else if constexpr (Adds && sizeof(T) == 8) {
      // Shared memory adds only 32 bits in one step.
      auto* halves = reinterpret_cast<u32*>(own + at);
      const auto low = static_cast<u32>(value);
      const u32 high = static_cast<u32>(static_cast<u64>(value) >> 32U) + (atomicAdd(halves, low) + low < low);
      if (high != 0) atomicAdd(halves + 1, high);
    } else {
      combine(own + at, value);
    }
  }

  HEDDLE_ELEMENT void finish() const {
    __syncthreads();
    for (offset k = threadIdx.x; k < count; k += block_size) {
      if (own[k] != identity) combine(cells + k, own[k]);
    }
  }

 private:
  static HEDDLE_ELEMENT void combine(T* cell, T value) {
    if constexpr (Adds) {
      using word = meta::conditional<sizeof(T) == 8, unsigned long long, unsigned>;
      atomicAdd(reinterpret_cast<word*>(cell), static_cast<word>(value));
    } else {
      using word = meta::conditional<sizeof(T) == 8, long long, int>;
      gpu::atomic_extreme<true>(reinterpret_cast<word*>(cell), static_cast<word>(value));
    }
  }
};
