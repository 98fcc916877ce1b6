// The order in which a scan combines values. Every device follows it.
//
// The values are cut into runs of 16. A run's prefixes are combined from the left, and the last is its total.
// The exclusive scan of those totals, in this same order, gives each run a carry, which for the first is the
// identity. A result is `op(carry, prefix)`, or the carry alone where an exclusive scan has no prefix.
//
// Adding the carry last costs one rounding for each level, where a running sum would stall once it was large.
#pragma once

#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {

inline constexpr int scan_run = 16;
/// Three levels of runs: what a GPU's block or a CPU's thread takes at a time.
inline constexpr int scan_tile = scan_run * scan_run * scan_run;

/// The total of `count` values, which is 1 to `scan_run`.
template <class Op, class T>
HEDDLE_FUNCTION HEDDLE_INLINE T total_of_run(const Op& op, const T* values, int count) {
  T total = values[0];
  HEDDLE_UNROLL
  for (int k = 1; k < scan_run; ++k) {
    if (k < count) total = op(total, values[k]);
  }
  return total;
}

/// Writes a run's results and returns its total. `to` may be `from`.
template <bool Exclusive, class Op, class T>
HEDDLE_FUNCTION HEDDLE_INLINE T scan_one_run(const Op& op, const T carry, const T* from, T* to, int count) {
  T prefix = from[0];
  to[0] = Exclusive ? carry : static_cast<T>(op(carry, prefix));
  HEDDLE_UNROLL
  for (int k = 1; k < scan_run; ++k) {
    if (k >= count) break;
    const T next = op(prefix, from[k]);
    to[k] = op(carry, Exclusive ? prefix : next);
    prefix = next;
  }
  return prefix;
}

/// A scan of values that lie side by side. `to` is `from`, or apart from it.
template <class Op>
struct scan_job {
  using value_type = typename Op::value_type;

  Op op;
  value_type identity;
  const value_type* from;
  value_type* to;
  index_t size;

  /// The same operation, in place on other values.
  HEDDLE_FUNCTION scan_job over(value_type* values, index_t count) const {
    return {op, identity, values, values, count};
  }
};

}  // namespace heddle::detail
