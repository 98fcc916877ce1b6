// The frame of a fused kernel with folds. A group of `threads` takes one chunk of a row, `batch` columns each at a
// time. Groups are `across` if the same column of neighbouring rows lies side by side in memory.

constexpr int groups = block_size / threads;

struct row_frame {
  const arguments& given;
  place row{};
  offset member;
  offset chunk;
  offset begin;
  offset end;
  offset first;
  /// Every thread must reach the barriers, so a group past the last repeats that one's work and stores nothing.
  bool is_real;

  HEDDLE_ELEMENT row_frame(const arguments& all, offset block) : given{all} {
    const auto thread = static_cast<offset>(threadIdx.x);
    const auto units = static_cast<offset>(has_chunks ? given.rows * given.chunks : given.rows);
    const offset wanted = block * groups + (across ? thread % groups : thread / threads);
    const offset unit = below(wanted, units);
    is_real = wanted < units;
    member = across ? thread / groups : thread % threads;
    chunk = !has_chunks ? 0 : split == 0 ? unit : given.units.by.divide(unit);
    given.unravel<0, split>(unit - chunk * static_cast<offset>(given.rows), row);
    begin = chunk * static_cast<offset>(given.chunk_length);
    const offset past = begin + static_cast<offset>(given.chunk_length);
    end = has_chunks && past < given.length ? past : static_cast<offset>(given.length);
  }

  HEDDLE_ELEMENT void start() { first = begin + member; }
  /// All of a warp's groups take as many rounds, since they shuffle together.
  HEDDLE_ELEMENT bool advance() {
    first += batch * threads;
    return first - member - begin < static_cast<offset>(given.chunk_length);
  }

  /// Whether the group's thread `k` has a column at `r`. The first `sure` always have.
  HEDDLE_ELEMENT bool reaches(int r, offset k) const { return r < sure || first - member + k + r * threads < end; }
  HEDDLE_ELEMENT bool has(int r) const { return is_real && reaches(r, member); }
  HEDDLE_ELEMENT place operator[](int r) const {
    place at = row;
    given.unravel<split, rank>(r < sure ? first + r * threads : below(first + r * threads, end), at);
    return at;
  }

  HEDDLE_ELEMENT bool leads() const { return is_real && member == 0; }
  /// How far this chunk's results lie from the first one's.
  HEDDLE_ELEMENT offset results_ahead() const {
    return !has_chunks || split == 0 ? 0 : chunk * static_cast<offset>(given.rows);
  }
};

/// One fold, in the order of `reduction_order`. A thread keeps each lane whose number it has, modulo `threads`.
template <class Step, class T>
struct folder {
  static constexpr int kept = lanes > threads ? lanes / threads : 1;
  static constexpr auto combine = [](T a, T b) { return Step::on(a, b, a); };

  T identity;
  T own[kept];

  HEDDLE_ELEMENT explicit folder(T start) : identity{start} {
#pragma unroll
    for (T& each : own) each = start;
  }

  HEDDLE_ELEMENT void take(const row_frame& frame, int r, T value) {
    if constexpr (lanes < threads) {
      // The group shares the loads of its one lane, and each thread then takes all the values in turn.
#pragma unroll
      for (int k = 0; k < threads; ++k) {
        const T next = gpu::from_lane(value, k, threads);
        if (frame.reaches(r, k)) own[0] = combine(own[0], next);
      }
    } else if (frame.reaches(r, frame.member)) {
      own[r % kept] = combine(own[r % kept], value);
    }
  }

  /// Every thread of the group gets the chunk's value.
  HEDDLE_ELEMENT T finish(const row_frame& frame) {
    const T value = pairwise<kept>(own);
    if constexpr (lanes == 1) {
      return value;
    } else if constexpr (across || threads > 32) {
      __shared__ T room[block_size];
      room[threadIdx.x] = value;
      __syncthreads();
      constexpr int count = across ? threads : (threads + 31) / 32;
      const T* from = room + (across ? threadIdx.x % groups : threadIdx.x - frame.member + frame.member % 32);
      T values[count];
#pragma unroll
      for (int k = 0; k < count; ++k) values[k] = from[k * (across ? groups : 32)];
      __syncthreads();
      const T folded = pairwise<count>(values);
      if constexpr (across) return folded;
      return gpu::from_lane(gpu::fold_lanes<32>(combine, folded), 0, 32);
    } else {
      return gpu::from_lane(gpu::fold_lanes<threads>(combine, value), 0, threads);
    }
  }

  /// For the last block of a lone row: combines the values that all its chunks have left.
  HEDDLE_ELEMENT T finish(const row_frame& frame, const u64* partials) {
    own[0] = identity;
#pragma unroll 4
    for (int c = threadIdx.x; c < frame.given.chunks; c += block_size)
      own[0] = combine(own[0], reinterpret<T>(partials[c]));
    return finish(frame);
  }

 private:
  template <int Count>
  static HEDDLE_ELEMENT T pairwise(T* values) {
    if constexpr (Count == 1) {
      return values[0];
    } else {
#pragma unroll
      for (int k = 0; k < Count / 2; ++k) values[k] = combine(values[k], values[k + Count / 2]);
      return pairwise<Count / 2>(values);
    }
  }
};
