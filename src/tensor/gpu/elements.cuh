// The frames of a fused kernel with no folds. Each thread has `batch` positions, whose loads are in flight
// together. `frame[r]` is one of them, and `has(r)` says whether it is the thread's own.

/// For rows of any length.
struct flat_frame {
  const arguments& given;
  offset first;

  HEDDLE_ELEMENT flat_frame(const arguments& all, offset block)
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

/// A group of `threads` takes a segment of a row, so that a batch's addresses differ by constants. A row's last
/// segment moves back until it fits, and stores only what the one before doesn't.
struct segment_frame {
  place first;
  offset own_from;

  HEDDLE_ELEMENT segment_frame(const arguments& given, offset block) {
    const auto thread = static_cast<offset>(threadIdx.x);
    const offset unit = block * (block_size / threads) + thread / threads;
    const offset row = split == 0 ? 0 : given.units.by.divide(unit);
    const offset begin = (unit - row * static_cast<offset>(given.units.extent)) * (threads * batch);
    const auto length = static_cast<offset>(given.length);
    given.unravel<0, split>(below(row, static_cast<offset>(given.rows)), first);
    first.index[rank - 1] = below(begin, length - threads * batch + 1) + thread % threads;
    own_from = row < given.rows ? begin : length;
  }

  HEDDLE_ELEMENT bool has(int r) const { return first.index[rank - 1] + r * threads >= own_from; }
  HEDDLE_ELEMENT place operator[](int r) const {
    place at = first;
    at.index[rank - 1] += r * threads;
    return at;
  }
};

/// A block has 32 columns of 32 rows. An operand that runs across the rows is loaded along its own grain, and
/// turned in shared memory.
struct tiled_frame {
  const arguments& given;
  offset top;
  offset left;
  offset lane = static_cast<offset>(threadIdx.x % 32);
  offset warp = static_cast<offset>(threadIdx.x / 32);

  HEDDLE_ELEMENT tiled_frame(const arguments& all, offset block) : given{all} {
    const offset band = given.units.by.divide(block);
    top = band * 32;
    left = (block - band * static_cast<offset>(given.units.extent)) * 32;
  }

  HEDDLE_ELEMENT bool has(int r) const { return top + warp + 8 * r < given.rows && left + lane < given.length; }
  HEDDLE_ELEMENT place operator[](int r) const { return at(warp + 8 * r, lane); }
  HEDDLE_ELEMENT place crosswise(int r) const { return at(lane, warp + 8 * r); }

  template <class T>
  HEDDLE_ELEMENT void turn(T* values) const {
    __shared__ T room[32][33];
    __syncthreads();
#pragma unroll
    for (int r = 0; r < batch; ++r) room[lane][warp + 8 * r] = values[r];
    __syncthreads();
#pragma unroll
    for (int r = 0; r < batch; ++r) values[r] = room[warp + 8 * r][lane];
  }

 private:
  HEDDLE_ELEMENT place at(offset row, offset column) const {
    place found;
    given.unravel<0, split>(below(top + row, static_cast<offset>(given.rows)), found);
    found.index[rank - 1] = below(left + column, static_cast<offset>(given.length));
    return found;
  }
};
