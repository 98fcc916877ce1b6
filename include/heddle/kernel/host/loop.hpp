// The frame of a loop on the host.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/host/core.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

HEDDLE_DETAIL_DEFINE_CALL()

/// Steps through positions of a box in runs along its last dimension.
template <int Rank>
struct cursor {
  const box<Rank>& bounds;
  indices<Rank> index;

  index_t left_in_row() const { return bounds.upper(Rank - 1) - index[Rank - 1]; }

  /// Calls `f(index, k)` for the next `steps` indices, which are in one row.
  ///
  /// No loop around a kernel is marked `ivdep`. All the lanes of a vector would share one copy of the
  /// kernel's local arrays, and where AVX-512 scatters into those, the results are wrong.
  template <class Counter, class F>
  HEDDLE_INLINE void along_row(index_t steps, const F& f) const {
    indices<Rank> own = index;  // g++ keeps a `const` struct in memory, and then can't vectorise.
    const auto end = static_cast<Counter>(index[Rank - 1] + steps);
    index_t k = 0;
    for (auto column = static_cast<Counter>(index[Rank - 1]); column < end; ++column, ++k) {
      own[Rank - 1] = column;
      f(own, k);
    }
  }

  template <int Dim = Rank - 1>
  HEDDLE_INLINE void advance(index_t steps) {
    index[Dim] += steps;
    if constexpr (Dim > 0) {
      if (index[Dim] != bounds.upper(Dim)) return;
      index[Dim] = bounds.lower(Dim);
      advance<Dim - 1>(1);
    }
  }
};

/// Has the device call `work(from, to)` on pieces of [first, last), in its own order: see `host_context`.
template <class Work>
void visit(const host_context& visitor, index_t first, index_t last, index_t period, Work work) {
  const auto piece = [](void* state, index_t from, index_t to) { (*static_cast<Work*>(state))(from, to); };
  visitor.visit(visitor, first, last, period, piece, &work);
}

/// A kernel with more views than fit in this does enough for each index to pay for a row's set-up. It gets no
/// second copy for short rows, which would only be slow to compile.
inline constexpr size_t light_kernel_bytes = 320;

/// For rows too short for a loop: runs `width` columns from `corner` up to row `end`, a few rows at a time.
template <class Kernel, int Rank>
HEDDLE_INLINE void down_columns(const Kernel& kernel, indices<Rank> corner, index_t end, index_t width) {
  constexpr index_t rows_in_cache = 32;
  indices<Rank> index = corner;
  for (index_t top = corner[Rank - 2]; top < end; top += rows_in_cache) {
    const index_t bottom = lesser(top + rows_in_cache, end);
    for (index_t k = 0; k < width; ++k) {
      index[Rank - 1] = corner[Rank - 1] + k;
      for (index_t row = top; row < bottom; ++row) {
        index[Rank - 2] = row;
        host::call(kernel, index);
      }
    }
  }
}

/// Calls the kernel for the positions [first, last). `Like` is the user's kernel, if this one wraps it.
template <class Like = void, class Kernel, int Rank>
HEDDLE_INLINE void run_loop(const numbered_box<Rank>& range, const Kernel& kernel, index_t first,
                            index_t last) {
  using counter = row_counter<meta::conditional<meta::is_void<Like>, Kernel, Like>, Rank>;
  const auto body = [&](const indices<Rank>& index, index_t /*k*/)
                        __attribute__((always_inline)) { host::call(kernel, index); };
  cursor<Rank> at{range.bounds(), range[first]};
  if constexpr (Rank == 1) {
    at.template along_row<counter>(last - first, body);
  } else {
    while (first < last) {
      // Rows of one length share their loop's set-up, which costs more than a short row does.
      const index_t steps = lesser(last - first, at.left_in_row());
      const bool is_whole = steps == at.bounds.extent(Rank - 1);
      const index_t rows =
          is_whole ? lesser(range.rows_in(last - first), at.bounds.upper(Rank - 2) - at.index[Rank - 2]) : 1;
      const index_t end = at.index[Rank - 2] + rows;
      if (sizeof(Kernel) <= light_kernel_bytes && steps < 8) {
        host::down_columns(kernel, at.index, end, steps);
        at.index[Rank - 2] = end;
      } else {
        do {
          at.template along_row<counter>(steps, body);
        } while (++at.index[Rank - 2] < end);
      }
      --at.index[Rank - 2];
      first += rows * steps;
      at.advance(steps);
    }
  }
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
