// The scan on a GPU: one kernel totals each tile, and once the totals are scanned another writes the results.
#pragma once

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/algorithm/generic_scan.hpp"
#include "heddle/algorithm/scan_order.hpp"
#include "heddle/config.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/launch/gpu/launch.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

inline constexpr int scan_threads = scan_tile / scan_run;

/// A tile in shared memory. Threads load it side by side, and then each takes a run.
template <class T>
struct shared_tile {
  /// A gap after this many values puts the threads' runs in different banks.
  static constexpr int period = sizeof(T) > 4 ? scan_run : 2 * scan_run;

  uninitialised<T, scan_tile + scan_tile / period> values;
  uninitialised<T, scan_threads + scan_threads / period> runs;
  uninitialised<T, scan_run> groups;

  __device__ T* value(unsigned k) { return values.data() + k + k / period; }
  __device__ T* run(unsigned k) { return runs.data() + k + k / period; }

  /// Leaves the totals of the runs, and of the groups of runs. Padding follows the values, so it reaches no
  /// result.
  template <class Op>
  __device__ HEDDLE_INLINE void load(const scan_job<Op>& job, index_t first) {
    const unsigned thread = threadIdx.x;
    const T* from = job.from + first + thread;
    if (job.size - first >= scan_tile) {
      uninitialised<T, scan_run> held;  // All loads start before the first store waits for one.
      HEDDLE_UNROLL
      for (int k = 0; k < scan_run; ++k) held.data()[k] = from[k * scan_threads];
      HEDDLE_UNROLL
      for (int k = 0; k < scan_run; ++k) *strided(k) = held.data()[k];
    } else {
      const index_t left = job.size - first - thread;
      for (int k = 0; k < scan_run; ++k)
        *strided(k) = k * scan_threads < left ? from[k * scan_threads] : job.identity;
    }
    __syncthreads();
    *run(thread) = detail::total_of_run(job.op, value(thread * scan_run), scan_run);
    __syncthreads();
    if (thread < scan_run)
      groups.data()[thread] = detail::total_of_run(job.op, run(thread * scan_run), scan_run);
    __syncthreads();
  }

  /// This thread's value in row `k`.
  __device__ T* strided(int k) { return value(threadIdx.x) + k * (scan_threads + scan_threads / period); }
};

template <class Op>
struct total_tiles {
  using value_type = typename Op::value_type;

  scan_job<Op> job;
  value_type* totals;

  __device__ void operator()(index_t tile, const native_context& /*context*/) const {
    __shared__ shared_tile<value_type> shared;
    shared.load(job, tile * scan_tile);
    if (threadIdx.x == 0) totals[tile] = detail::total_of_run(job.op, shared.groups.data(), scan_run);
  }

  int start(const native_context& context) const {
    return native::launch(*this, divide_up(job.size, scan_tile), scan_threads, context);
  }
};

template <bool Exclusive, class Op>
struct scan_tiles {
  using value_type = typename Op::value_type;

  scan_job<Op> job;
  const value_type* carries;
  index_t tiles;

  __device__ void operator()(index_t block, const native_context& /*context*/) const {
    __shared__ shared_tile<value_type> shared;
    const index_t tile = tiles - 1 - block;  // The tiles that were totalled last are still in the cache.
    const index_t first = tile * scan_tile;
    const unsigned thread = threadIdx.x;
    const value_type carry = tile == 0 ? job.identity : carries[tile];
    shared.load(job, first);

    value_type* groups = shared.groups.data();
    if (thread == 0) detail::scan_one_run<true>(job.op, carry, groups, groups, scan_run);
    __syncthreads();
    if (thread < scan_run) {
      value_type* runs = shared.run(thread * scan_run);
      detail::scan_one_run<true>(job.op, groups[thread], runs, runs, scan_run);
    }
    __syncthreads();
    value_type* values = shared.value(thread * scan_run);
    detail::scan_one_run<Exclusive>(job.op, *shared.run(thread), values, values, scan_run);
    __syncthreads();

    value_type* to = job.to + first + thread;
    const auto left = static_cast<int>(lesser(scan_tile, job.size - first)) - static_cast<int>(thread);
    HEDDLE_UNROLL
    for (int k = 0; k < scan_run; ++k) {
      if (k * scan_threads < left) to[k * scan_threads] = *shared.strided(k);
    }
  }

  int start(const native_context& context) const {
    return native::launch(*this, tiles, scan_threads, context);
  }
};

template <bool Exclusive, class Op>
void scan(const algorithm_call& call, const scan_job<Op>& job) {
  using value_type = typename Op::value_type;
  if constexpr (sizeof(value_type) > 8) {
    detail::generic_scan<Exclusive>(call, job);  // A tile wouldn't fit in shared memory.
  } else {
    const index_t tiles = divide_up(job.size, scan_tile);
    auto carries = call.temporary<value_type>(tiles > 1 ? tiles : 0);
    if (tiles > 1) {
      native::submit_closure(call.q, total_tiles<Op>{job, carries.data()}, 0, {.name = call.name},
                             call.where);
      native::scan<true>(call, job.over(carries.data(), tiles));
    }
    native::submit_closure(call.q, scan_tiles<Exclusive, Op>{job, carries.data(), tiles}, 0,
                           {.name = call.name}, call.where);
  }
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
