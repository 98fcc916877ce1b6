// The frames of a fused kernel with no folds. Each thread has `batch` positions, whose loads are in flight
// together. `frame[r]` is one of them, and `has(r)` says whether it is real.

struct straight_frame {
  const arguments& given;
  offset first;

  HEDDLE_ELEMENT straight_frame(const arguments& all, offset block)
      : given{all}, first{block * (block_size * batch) + static_cast<offset>(threadIdx.x)} {}

  HEDDLE_ELEMENT bool has(int r) const { return first + r * block_size < static_cast<offset>(given.size); }
  HEDDLE_ELEMENT place operator[](int r) const {
    place at;
    given.unravel<0, rank>(below(first + r * block_size, static_cast<offset>(given.size)), at);
    return at;
  }

  /// Moves on to the next batch, if the grid doesn't cover the range.
  HEDDLE_ELEMENT bool advance() {
    first += static_cast<offset>(gridDim.x) * (block_size * batch);
    return has(0);
  }
};

/// A block has 32 columns of `8 * batch` rows, and a warp takes a patch of 8 by 4 at a time. So it uses whole
/// sectors of memory in both directions, with no need for shared memory.
struct tiled_frame {
  const arguments& given;
  offset row;
  offset column;

  HEDDLE_ELEMENT tiled_frame(const arguments& all, offset block) : given{all} {
    const auto thread = static_cast<offset>(threadIdx.x);
    const offset band = given.units.by.divide(block);
    row = band * (8 * batch) + thread / 128 * (4 * batch) + thread / 8 % 4;
    column = (block - band * static_cast<offset>(given.units.extent)) * 32 + thread / 32 % 4 * 8 + thread % 8;
  }

  HEDDLE_ELEMENT bool has(int r) const { return row + 4 * r < given.rows && column < given.length; }
  HEDDLE_ELEMENT place operator[](int r) const {
    place at;
    given.unravel<0, split>(below(row + 4 * r, static_cast<offset>(given.rows)), at);
    at.index[rank - 1] = below(column, static_cast<offset>(given.length));
    return at;
  }
};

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
