// Scanning each segment in the order of scan_order.hpp.
//
// A segment is cut into pieces, which are nodes of that order's tree: runs on a GPU, and tiles on a CPU. The
// first launches total the nodes of each level, from the pieces up, except a segment's last. Such nodes are
// whole and don't overlap, so one's first position over its size gives it a slot of its own. The last launch
// works out each piece's carry from those totals, and scans the piece.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/lines.hpp"
#include "heddle/algorithm/scan_order.hpp"
#include "heddle/algorithm/segments.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/launch/host/scan.hpp"

namespace heddle::detail {

/// A node has this power of two of children.
inline constexpr int scan_level_bits = 4;
static_assert(1 << scan_level_bits == scan_run);

inline namespace HEDDLE_DETAIL_BUILD {

struct pieces_of_one_run {
  static constexpr int bits = scan_level_bits;

  template <class Op>
  HEDDLE_FUNCTION static auto total(const scan_job<Op>& job, index_t first) {
    return detail::total_of_run(job.op, job.from + first, scan_run);
  }

  template <bool Exclusive, class Op, class T>
  HEDDLE_FUNCTION static void scan(const scan_job<Op>& job, index_t first, index_t size, const T& carry) {
    detail::scan_one_run<Exclusive>(job.op, carry, job.from + first, job.to + first, static_cast<int>(size));
  }

  template <class Kernel>
  static void launch(const algorithm_call& call, index_t count, const Kernel& kernel) {
    detail::step(call, count, detail::compiled_once(kernel));
  }
};

struct pieces_of_one_tile {
  static constexpr int bits = 3 * scan_level_bits;

  template <class Op>
  static auto total(const scan_job<Op>& job, index_t first) {
    const host::scan_walk<host::scan_output::none, Op> walk{job};
    return walk.node(first, first + scan_tile, scan_tile / scan_run, job.identity);
  }

  template <bool Exclusive, class Op, class T>
  HEDDLE_INLINE static void scan(const scan_job<Op>& job, index_t first, index_t size, const T& carry) {
    if (size <= scan_run) return pieces_of_one_run::scan<Exclusive>(job, first, size, carry);
    const host::scan_walk<Exclusive ? host::scan_output::exclusive : host::scan_output::inclusive, Op> walk{
        job};
    walk.node(first, first + size, size <= scan_tile / scan_run ? scan_run : scan_tile / scan_run, carry);
  }

  template <class Kernel>
  static void launch(const algorithm_call& call, index_t count, const Kernel& kernel) {
    host::for_each_part(call, count, kernel);
  }
};

/// The segments of a scan, with positions counted from its first element.
template <class Offset>
struct scanned_segments {
  segment_list<Offset> list;
  index_t lower;
  index_t upper;

  /// As a kernel, it checks one offset. The scan itself only skips what is out of order.
  HEDDLE_FUNCTION void operator()(index_t k) const {
    const index_t own = list.start(k);
    check_argument((k > 0 || own == lower) && (k < list.count() || own == upper),
                   "the first and last offsets are the bounds of the output");
    check_argument(k == 0 || list.start(k - 1) <= own, "the offsets never decrease");
  }

  /// The segment that holds `position`, which is empty if the offsets are bad. It is tried at `guess` first.
  HEDDLE_FUNCTION HEDDLE_INLINE segment_part holding(index_t position, index_t guess = -1) const {
    const index_t at = lower + position;
    constexpr int most_guesses = 8;
    for (int k = 0; guess >= 0 && guess < list.count() && list.start(guess + 1) <= at; ++k)
      guess = k < most_guesses ? guess + 1 : -1;
    const index_t segment = guess >= 0 ? guess : list.first_reaching(at + 1) - 1;
    if (segment < 0 || segment >= list.count()) return {};
    const index_t first = list.start(segment);
    const index_t last = list.start(segment + 1);
    if (first < lower || first > at || last <= at || last > upper) return {};
    return {segment, first - lower, last - first};
  }
};

/// A level whose nodes span 2^`bits` values has `job.size >> bits` slots, and the next level's follow.
template <class Pieces, class Offset, class Op>
struct total_nodes {
  scan_job<Op> job;
  scanned_segments<Offset> segments;
  typename Op::value_type* level;
  int bits;

  HEDDLE_DETAIL_EITHER_SIDE
  HEDDLE_FUNCTION void operator()(index_t slot) const {
    // The node that starts in the slot's span also holds the last position of that span.
    const index_t position = ((slot + 1) << bits) - 1;
    const segment_part all = segments.holding(position);
    const index_t first = all.first + ((position - all.first) >> bits << bits);
    if (first + (index_t{1} << bits) >= all.first + all.size) return;
    const int below = bits - scan_level_bits;
    level[slot] =
        bits == Pieces::bits
            ? Pieces::total(job, first)
            : detail::total_of_run(job.op, level - (job.size >> below) + (first >> below), scan_run);
  }
};

/// Scans the pieces that start in one span of a piece's size.
template <bool Exclusive, class Pieces, class Offset, class Op>
struct scan_pieces {
  using value_type = typename Op::value_type;
  static constexpr index_t piece = index_t{1} << Pieces::bits;

  scan_job<Op> job;
  scanned_segments<Offset> segments;
  const value_type* totals;

  HEDDLE_DETAIL_EITHER_SIDE
  HEDDLE_FUNCTION void operator()(index_t span) const {
    const index_t end = lesser(job.size, (span + 1) * piece);
    index_t guess = -1;
    for (index_t position = span * piece; position < end;) {
      const segment_part all = segments.holding(position, guess);
      if (all.size == 0) return;
      const index_t done = (position - all.first + piece - 1) & -piece;
      if (done < all.size && all.first + done < end) {
        Pieces::template scan<Exclusive>(job, all.first + done, lesser(piece, all.size - done),
                                         done == 0 ? job.identity : carry(all.first, done));
      }
      position = all.first + all.size;
      guess = all.segment + 1;
    }
  }

  /// From the top level down, the carry takes the total of the nodes before this one in its parent.
  HEDDLE_FUNCTION value_type carry(index_t first, index_t done) const {
    int bits = Pieces::bits;
    const value_type* level = totals;
    for (; done >> bits >= scan_run; bits += scan_level_bits) level += job.size >> bits;
    value_type result = job.identity;
    for (;; level -= job.size >> bits) {
      const auto before = static_cast<int>(done >> bits & (scan_run - 1));
      const value_type* own = level + (first >> bits) + (done >> bits);
      if (before > 0) result = job.op(result, detail::total_of_run(job.op, own - before, before));
      if (bits == Pieces::bits) return result;
      bits -= scan_level_bits;
    }
  }
};

template <bool Exclusive, class Pieces, class Offset, class Op>
void scan_in_pieces(const algorithm_call& call, const scanned_segments<Offset>& segments,
                    const scan_job<Op>& job) {
  constexpr index_t piece = index_t{1} << Pieces::bits;
  // The levels shrink geometrically, so this holds them all.
  auto totals = call.temporary<typename Op::value_type>(job.size / piece + job.size / piece / (scan_run - 1));
  auto* level = totals.data();
  for (int bits = Pieces::bits; (job.size - 1) >> bits > 0; bits += scan_level_bits) {
    Pieces::launch(call, job.size >> bits, total_nodes<Pieces, Offset, Op>{job, segments, level, bits});
    level += job.size >> bits;
  }
  Pieces::launch(call, divide_up(job.size, piece),
                 scan_pieces<Exclusive, Pieces, Offset, Op>{job, segments, totals.data()});
}

/// `lower` is the position of the job's first value.
template <bool Exclusive, class Offset, class Op>
void scan_each_segment(const algorithm_call& call, const segment_list<Offset>& list, index_t lower,
                       const scan_job<Op>& job) {
  const scanned_segments<Offset> segments{list, lower, lower + job.size};
  detail::step(call, list.count() + 1, segments);
  if (job.size == 0) return;
  if (runs_on_cores(call.q))
    return detail::scan_in_pieces<Exclusive, pieces_of_one_tile>(call, segments, job);
  detail::scan_in_pieces<Exclusive, pieces_of_one_run>(call, segments, job);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
