// How a scatter sum's work and running sums are laid out. The host works it out, and the frames follow it.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {

/// The iterations whose loads one thread of a GPU has in flight together.
inline constexpr int scatter_batch = 4;

struct scatter_plan {
  /// The copies of the cells: on a CPU one for each thread, and on a GPU those in each team's scratch memory.
  /// With none, all iterations add atomically into one set.
  int copies;
  index_t teams;
  int team_size;
  int batch;        ///< 1 where there are too few iterations to give each thread several.
  bool fits_cache;  ///< One copy fits a CPU core's own cache.

  bool has_rows() const { return copies > 0 && teams == 0; }
  /// The positions of each team that has no copies.
  HEDDLE_FUNCTION index_t share_of(index_t iterations) const {
    const index_t round = index_t{team_size} * batch;
    return divide_up(iterations, teams * round) * round;
  }
};

/// The sums of a launch. On a CPU, thread `k` has row `k`.
template <class Sum>
struct scatter_sums {
  Sum* first_row;
  Sum* other_rows;
  index_t row_size;
  int rows;
  uint64_t* largest;  ///< The bits of the largest real term, in fixed point.

  /// The sums in a cache line or two.
  static constexpr index_t line = 128 / sizeof(Sum);

  /// Rows are more than a cache line apart, and don't fall in the same sets of a cache.
  static index_t row_size_for(index_t cells) { return ((divide_up(cells, line) + 1) | 1) * line; }

  HEDDLE_FUNCTION Sum* row(index_t k) const { return k == 0 ? first_row : other_rows + (k - 1) * row_size; }
};

}  // namespace heddle::detail
