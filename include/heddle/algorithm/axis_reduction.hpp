// Reducing along an axis. One launch finds each chunk's total, and those of long rows are then paired.
#pragma once

#include <type_traits>
#include <utility>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/chunk_batch.hpp"
#include "heddle/algorithm/lines.hpp"
#include "heddle/algorithm/row_order.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/op.hpp"
#include "heddle/team.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {

template <int Dim, int Rank, class Op, class Kernel>
struct axis_job {
  using value_type = typename Op::value_type;
  using counter = row_counter<Kernel, Rank>;
  static constexpr int axis = Dim;
  static constexpr bool along_last = Dim == Rank - 1;

  struct chunk {
    indices<Rank> first;
    index_t size;
  };

  Op op;
  value_type identity;
  Kernel kernel;
  /// The range, with an index along the axis for each chunk. `totals` is in its order.
  numbered_box<Rank> chunks;
  index_t length;
  value_type* totals;

  HEDDLE_FUNCTION HEDDLE_INLINE chunk chunk_at(index_t number) const {
    indices<Rank> first = chunks[number];
    const index_t before = (first[Dim] - chunks.bounds().lower(Dim)) * row_chunk;
    first[Dim] = chunks.bounds().lower(Dim) + before;
    return {first, lesser(row_chunk, length - before)};
  }

  HEDDLE_FUNCTION HEDDLE_INLINE value_type value(const chunk& of, int first, int k) const {
    return value_at(of.first, static_cast<row_counter<Kernel, Dim + 1>>(of.first[Dim]) + first + k);
  }

  HEDDLE_FUNCTION HEDDLE_INLINE value_type value_at(indices<Rank> index, index_t along) const {
    index[Dim] = along;
    return detail::lift(op, detail::call_phase(kernel, index), along);
  }
};

/// On a GPU, a team takes `share` neighbouring chunks.
template <class Job>
struct total_chunks_in_team {
  using batch = chunk_batch<typename Job::value_type, row_lanes>;
  using team_size = fixed_team<default_block_size>;

  Job job;
  index_t share;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const index_t first = members.index() * share;
    const auto count = static_cast<int>(lesser(share, job.chunks.bounds().size() - first));
    const batch lanes{members};
    if (job.length >= row_lanes) {
      lanes.template fill_lanes<!Job::along_last>(members, job, count,
                                                  [&](int g) { return job.chunk_at(first + g); });
    }
    members.for_each(
        count, [&](index_t g) { job.totals[first + g] = lanes.total(job, g, job.chunk_at(first + g)); });
  }
};

namespace host {

/// Along the last axis, a chunk's lanes are a vector's. A thread takes `share` chunks at a time.
template <class Job>
struct total_neighbours {
  Job job;
  index_t share;

  void operator()(index_t part) const {
    constexpr int above = Job::axis > 0 ? Job::axis - 1 : 0;
    const index_t last = lesser(job.chunks.bounds().size(), (part + 1) * share);
    for (index_t number = part * share; number < last;) {
      auto chunk = job.chunk_at(number);
      // Short rows are one index apart, and finding each afresh would cost as much as reducing it.
      const index_t alike = Job::axis > 0 && job.length <= row_chunk
                                ? job.chunks.bounds().upper(above) - chunk.first[above]
                                : 1;
      for (const index_t end = lesser(last, number + alike); number < end; ++number, ++chunk.first[above])
        job.totals[number] = host::chunk_total(job, chunk);
    }
  }
};

/// Along another, a vector holds the same lane of neighbouring chunks, of which a strip has `width`.
template <class Job>
struct total_strip {
  using value_type = typename Job::value_type;
  static constexpr int widest = 4096 / sizeof(value_type);
  /// Values that a total takes between its load and its store.
  static constexpr int depth = 4;

  Job job;
  index_t side_by_side;
  index_t width;

  void operator()(index_t group, index_t strip) const {
    const index_t first = group * side_by_side + strip * width;
    const index_t count = lesser(width, side_by_side - strip * width);
    const auto chunk = job.chunk_at(first);
    const index_t whole = in_lanes(chunk.size);
    const index_t along = chunk.first[Job::axis];
    value_type* totals = job.totals + first;
    if (whole == 0) {
      for (index_t place = 0; place < count; ++place) totals[place] = job.identity;
    } else {
      uninitialised<value_type, row_lanes * widest> room;
      value_type* lanes = room.data();
      for (index_t place = 0; place < row_lanes * count; ++place) lanes[place] = job.identity;
      // Several streams in one page would defeat the prefetcher.
      add_all(lanes, row_lanes, first, count, along, whole, count * sizeof(value_type) >= 256);
      for (index_t half = row_lanes / 2 * count; half >= count; half /= 2) {
        for (index_t place = 0; place < half; ++place)
          lanes[place] = job.op(lanes[place], lanes[place + half]);
      }
      for (index_t place = 0; place < count; ++place) totals[place] = lanes[place];
    }
    add_all(totals, 1, first, count, along + whole, chunk.size - whole, true);
  }

  /// Deals `size` values of each chunk, from the index `along`, to `ways` running totals in turn.
  void add_all(value_type* totals, index_t ways, index_t first, index_t count, index_t along, index_t size,
               bool deep) const {
    const index_t end = along + size;
    for (; deep && end - along >= depth * ways; along += depth * ways)
      add<depth>(totals, ways, first, count, along);
    for (; along < end; along += ways) add<1>(totals, ways, first, count, along);
  }

  template <int Count>
  void add(value_type* __restrict totals, index_t ways, index_t first, index_t count, index_t along) const {
    host::for_each_run(job.chunks, first, count, [&](const auto& at, index_t place, index_t run) {
      for (index_t way = 0; way < ways; ++way) {
        value_type* own = totals + way * count + place;
        at.template along_row<typename Job::counter>(run, [&](const auto& index, index_t j) {
          value_type total = own[j];
          for (index_t k = 0; k < Count; ++k)
            total = job.op(total, job.value_at(index, along + way + k * ways));
          own[j] = total;
        });
      }
    });
  }
};

template <class Job>
void total_chunks(const algorithm_call& call, const Job& job, const launch_options& options) {
  const index_t chunks = job.chunks.bounds().size();
  if constexpr (Job::along_last) {
    const index_t share = divide_up(chunks, 64 * host_parts(call.q, chunks, 1));
    host::for_each(call.q, box{divide_up(chunks, share)}, total_neighbours<Job>{job, share}, options,
                   call.where);
  } else {
    const index_t side_by_side = detail::size_after<Job::axis>(job.chunks.bounds());
    const index_t groups = chunks / side_by_side;
    constexpr index_t unit = 16;
    const index_t for_threads = divide_up(host_parts(call.q, chunks, unit), groups);
    const index_t strips = for_threads * divide_up(side_by_side, for_threads * total_strip<Job>::widest);
    const index_t width = lesser(divide_up(side_by_side, strips * unit) * unit, total_strip<Job>::widest);
    host::for_each(call.q, box{groups, divide_up(side_by_side, width)},
                   total_strip<Job>{job, side_by_side, width}, options, call.where);
  }
}

}  // namespace host

template <class Job>
void total_chunks(const algorithm_call& call, const Job& job, int block_size) {
  const auto& own = detail::on_host(job);
  if (runs_on_cores(call.q)) return host::total_chunks(call, own, {call.name, block_size});
  using batch = typename total_chunks_in_team<host_half<Job>>::batch;
  // Rows that are too short for lanes get a thread each.
  const index_t share =
      own.length < row_lanes
          ? index_t{default_block_size} * (own.chunks.bounds().size() < large_loop ? 1 : loop_batch)
          : batch::capacity;
  heddle::for_each_team(call.q, divide_up(own.chunks.bounds().size(), share),
                        detail::for_gpu_or_sim<total_chunks_in_team>(job, share),
                        {call.name, block_size, batch::scratch_bytes}, call.where);
}

/// Four levels of pairs. `from` has the extents of `groups`, but `count` in the middle.
template <class Op>
struct pair_totals {
  Op op;
  const typename Op::value_type* from;
  typename Op::value_type* to;
  numbered_box<3> groups;
  index_t count;

  HEDDLE_FUNCTION void operator()(index_t number) const {
    const indices<3> group = groups[number];
    const index_t stride = groups.bounds().extent(2);
    const auto* row = from + group[0] * count * stride + group[2];
    to[number] = detail::pair_group(op, [&](index_t k) { return row[k * stride]; }, group[1], count);
  }
};

/// Reduces the middle dimension of `totals`, which has the extents of `shape`.
template <class Op, class T>
void pair_chunks(const algorithm_call& call, const Op& op, array<T> totals, box<3> shape, T* results) {
  for (index_t count = shape.extent(1); count > 1; count = shape.extent(1)) {
    shape = detail::with_extent<1>(shape, divide_up(count, total_group));
    auto next = call.temporary<T>(count > total_group ? shape.size() : 0);
    const pair_totals<Op> level{op, totals.data(), next.empty() ? results : next.data(),
                                numbered_box<3>{shape}, count};
    detail::step(call, shape.size(), detail::compiled_once(level));
    totals = std::move(next);
  }
}

/// `range` has a row at least.
template <int Dim, int Rank, class Op, class Kernel>
void reduce_axis(const algorithm_call& call, const box<Rank>& range, const Op& op,
                 typename Op::value_type* results, const Kernel& kernel, int block_size) {
  using value_type = typename Op::value_type;
  using result = result_of_kernel<Kernel, Rank>;
  static_assert(!std::is_void_v<result>, "heddle: a reduction's kernel must return the value for its index");
  const index_t length = range.extent(Dim);
  const index_t per_row = length > row_chunk ? divide_up(length, row_chunk) : 1;
  const box<Rank> chunks = detail::with_extent<Dim>(range, per_row);
  auto totals = call.temporary<value_type>(per_row > 1 ? chunks.size() : 0);
  const auto job = detail::build_around<result>(kernel, [&]<class Side>(const Side& side) {
    return axis_job<Dim, Rank, Op, Side>{op,     static_cast<value_type>(op.identity()),
                                         side,   numbered_box<Rank>{chunks},
                                         length, per_row > 1 ? totals.data() : results};
  });
  detail::total_chunks(call, job, block_size);
  const index_t side_by_side = detail::size_after<Dim>(range);
  detail::pair_chunks(call, op, std::move(totals),
                      box{chunks.size() / (per_row * side_by_side), per_row, side_by_side}, results);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
