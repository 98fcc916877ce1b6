// Exact sums on a GPU. A thread's window spills into its block's sum, and the blocks add theirs into one.
#pragma once

#include <cstdint>

#include "heddle/algorithm/exact_plan.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "heddle/launch/gpu/launch.hpp"
#include "heddle/launch/gpu/reduce.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace native {

/// `Words` 64-bit counters in shared memory, where only 32-bit atomics are single instructions. Threads
/// spread over several copies, since they mostly add to the same few words.
template <int Words>
struct block_counters {
  static constexpr int copies = Words <= 2 * long_sum::size ? 8 : 2;

  unsigned low[Words * copies];
  unsigned high[Words * copies];

  __device__ HEDDLE_INLINE void clear() {
    for (unsigned k = threadIdx.x; k < Words * copies; k += reduction_lanes) low[k] = high[k] = 0;
  }

  __device__ HEDDLE_INLINE void add(int word, std::int64_t amount) {
    const unsigned at = word * copies + threadIdx.x % copies;
    const auto part = static_cast<unsigned>(amount);
    const bool wrapped = atomicAdd(&low[at], part) + part < part;
    const unsigned rest = static_cast<unsigned>(amount >> 32U) + (wrapped ? 1 : 0);
    if (rest != 0) atomicAdd(&high[at], rest);
  }

  __device__ HEDDLE_INLINE std::int64_t total(unsigned word) const {
    std::uint64_t sum = 0;
    for (unsigned at = word * copies; at < (word + 1) * copies; ++at)
      sum += std::uint64_t{high[at]} << 32U | low[at];
    return static_cast<std::int64_t>(sum);
  }
};

template <int Words>
struct clear_words {
  __device__ void operator()(index_t /*block*/, const native_context& context) const {
    for (unsigned k = threadIdx.x; k < Words; k += reduction_lanes)
      static_cast<std::int64_t*>(context.scratch)[k] = 0;
  }
};

template <int Count, class Kernel, int Rank>
struct exact_reducer {
  static constexpr int words = Count * long_sum::size;
  /// Rows whose loads are in flight together.
  static constexpr int batch = 4;

  Kernel kernel;
  numbered_box<Rank> range;
  index_t size;
  index_t chunk_size;
  index_t chunks;
  destination<long_sums<Count>> result;

  __device__ HEDDLE_INLINE void add_chunk(index_t chunk, block_counters<words>& counters) const {
    const auto terms_at = [&](index_t position) {
      return detail::terms_of<Count>(native::call(kernel, range[position]));
    };
    const auto spill = [&](int sum) {
      return [&counters, sum](int word, std::int64_t amount) {
        counters.add(sum * long_sum::size + word, amount);
      };
    };
    sum_window windows[Count];
    const auto add = [&](const terms<Count>& found) {
      HEDDLE_UNROLL
      for (int s = 0; s < Count; ++s) windows[s].add(found.each[s], spill(s));
    };

    const index_t end = lesser((chunk + 1) * chunk_size, size);
    index_t position = chunk * chunk_size + threadIdx.x;
#pragma unroll 1
    for (; position + (batch - 1) * reduction_lanes < end; position += batch * reduction_lanes) {
      terms<Count> found[batch];
      HEDDLE_UNROLL
      for (int row = 0; row < batch; ++row) found[row] = terms_at(position + row * reduction_lanes);
      HEDDLE_UNROLL
      for (const terms<Count>& row : found) add(row);
    }
#pragma unroll 1
    for (; position < end; position += reduction_lanes) add(terms_at(position));
    HEDDLE_UNROLL
    for (int s = 0; s < Count; ++s) windows[s].flush(spill(s));
  }

  __device__ void operator()(index_t chunk, const native_context& context) const {
    __shared__ block_counters<words> counters;
    __shared__ long_sums<Count> sums;
    const auto word_of = [](long_sums<Count>& all, unsigned k) -> std::int64_t& {
      return all.each[k / long_sum::size].words[k % long_sum::size];
    };
    counters.clear();
    __syncthreads();
    add_chunk(chunk, counters);
    __syncthreads();

    auto* shared = static_cast<unsigned long long*>(context.scratch);
    if (chunks > 1) {
      for (unsigned k = threadIdx.x; k < words; k += reduction_lanes) {
        // One step of carrying leaves room for every block's digit.
        const unsigned word = k % long_sum::size;
        std::int64_t amount = counters.total(k);
        if (word < long_sum::digits - 1) amount &= long_sum::digit_mask;
        if (word > 0 && word < long_sum::digits) amount += counters.total(k - 1) >> long_sum::digit_bits;
        if (amount == 0) continue;
        atomicAdd(shared + k, static_cast<unsigned long long>(amount));
        __threadfence();
      }
      __syncthreads();
      if (!arrives_last(context.ticket, chunks)) return;
    }
    for (unsigned k = threadIdx.x; k < words; k += reduction_lanes)
      word_of(sums, k) = chunks > 1 ? static_cast<std::int64_t>(shared[k]) : counters.total(k);
    __syncthreads();
    if (threadIdx.x < Count) sums.each[threadIdx.x].carry();
    __syncthreads();
    for (unsigned k = threadIdx.x; k < words; k += reduction_lanes)
      word_of(*result.value, k) = word_of(sums, k);
    if (result.ready == nullptr) return;
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x == 0) gpu::signal_host(result.ready);
  }

  int start(const native_context& context) const {
    const int status = chunks > 1 ? native::launch(clear_words<words>{}, 1, reduction_lanes, context) : 0;
    return status != 0 ? status : native::launch_around_kernel(*this, chunks, reduction_lanes, context);
  }
};

template <int Count, class Kernel, int Rank>
void sum_exactly(const queue& q, const box<Rank>& range, destination<long_sums<Count>> result,
                 const Kernel& kernel, const launch_options& options, source_location where) {
  const reduction_plan plan{range.size()};
  const index_t chunk_size = lesser(plan.rows, sum_window::most_terms) * reduction_lanes;
  const index_t chunks = plan.size > 0 ? divide_up(plan.size, chunk_size) : 1;
  native::submit_closure(q,
                         exact_reducer<Count, Kernel, Rank>{kernel, numbered_box<Rank>{range}, plan.size,
                                                            chunk_size, chunks, result},
                         chunks > 1 ? sizeof(long_sums<Count>) : 0, options, where);
}

}  // namespace native
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
