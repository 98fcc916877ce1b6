// Exact sums on the host: the kernel fills a batch of terms, and the core adds it up.
#pragma once

#include <cstddef>

#include "heddle/algorithm/exact_plan.hpp"
#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/launch/host/isa.hpp"
#include "heddle/launch/host/loop.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_BUILD {
namespace host {

/// The part that doesn't depend on the kernel.
template <int Count>
struct exact_chunks {
  /// One thread's work in progress.
  struct batch {
    const void* closure;
    batch_adder add;
    int filled = 0;
    long_sums<Count> sums{};
    alignas(64) double terms[Count][terms_in_batch];

    batch(const void* of, batch_adder adder) : closure{of}, add{adder} {}

    void flush() {
      for (int s = 0; s < Count; ++s) add(sums.each[s], terms[s], filled);
      filled = 0;
    }
  };

  /// The sums of the chunks from this one's position in the scratch memory up to `end`.
  struct partial {
    long_sums<Count> sums;
    index_t end;
  };

  index_t size;
  index_t chunk_size;
  index_t chunks;
  destination<long_sums<Count>> result;
  host_context::piece_function accumulate;
  batch_adder add = best_batch_adder();

  static void run(const void* closure, index_t first, index_t last, const host_context& context) {
    const exact_chunks self = *static_cast<const exact_chunks*>(closure);
    batch state{closure, self.add};
    index_t uncarried = 0;
    for (index_t chunk = first; chunk < last; ++chunk) {
      const index_t begin = chunk * self.chunk_size;
      const index_t end = lesser(begin + self.chunk_size, self.size);
      if (context.visit != nullptr) {
        context.visit(context, begin, end, terms_in_batch, self.accumulate, &state);
      } else {
        self.accumulate(&state, begin, end);
      }
      uncarried += end - begin;
      if (uncarried < longest_chunk) continue;
      for (long_sum& sum : state.sums.each) sum.carry();
      uncarried = 0;
    }
    state.flush();
    for (long_sum& sum : state.sums.each) sum.carry();
    static_cast<partial*>(context.scratch)[first] = {state.sums, last};
  }

  static void finish(const void* closure, const host_context& context) {
    const exact_chunks self = *static_cast<const exact_chunks*>(closure);
    const auto* partials = static_cast<const partial*>(context.scratch);
    long_sums<Count> total{};
    for (index_t chunk = 0; chunk < self.chunks; chunk = partials[chunk].end) {
      for (int s = 0; s < Count; ++s) total.each[s].add(partials[chunk].sums.each[s]);
    }
    for (long_sum& sum : total.each) sum.carry();
    *self.result.value = total;
    if (self.result.ready != nullptr) __atomic_store_n(self.result.ready, 1U, __ATOMIC_RELEASE);
  }

  /// Two of these fit between carries.
  static constexpr index_t longest_chunk = index_t{1} << 29;
};

template <int Count, class Kernel, int Rank>
struct exact_reducer {
  using batch = typename exact_chunks<Count>::batch;

  exact_chunks<Count> shared;  // First, so that `exact_chunks` can read the same closure.
  numbered_box<Rank> range;
  Kernel kernel;

  static void accumulate(void* state, index_t first, index_t last) {
    batch& open = *static_cast<batch*>(state);
    const exact_reducer& self = *static_cast<const exact_reducer*>(open.closure);
    Kernel kernel = self.kernel;  // A copy, which the kernel's stores can't change.
    box<Rank> bounds = self.range.bounds();
    cursor<Rank> at{bounds, self.range[first]};
    while (first < last) {
      const index_t steps = lesser(lesser(last - first, terms_in_batch - open.filled), at.left_in_row());
      evaluate(kernel, at, steps, &open.terms[0][0] + open.filled);
      first += steps;
      at.advance(steps);
      open.filled += static_cast<int>(steps);
      if (open.filled == terms_in_batch) open.flush();
    }
  }

  static void evaluate(const Kernel& kernel, cursor<Rank> at, index_t steps, double* __restrict to) {
    at.template along_row<row_counter<Kernel, Rank>>(steps, [&](const indices<Rank>& index, index_t k) {
      terms<Count> found = detail::terms_of<Count>(host::call(kernel, index));
      for (int s = 0; s < Count; ++s) to[s * terms_in_batch + k] = found.each[s];
    });
  }
};

template <int Count, class Kernel, int Rank>
void sum_exactly(const queue& q, const box<Rank>& range, destination<long_sums<Count>> result,
                 const Kernel& kernel, const launch_options& options, source_location where) {
  using closure = exact_reducer<Count, Kernel, Rank>;
  using shared = exact_chunks<Count>;
  constexpr index_t usual_chunks = 1024;
  const index_t batches = divide_up(range.size(), usual_chunks * terms_in_batch);
  const index_t chunk_size = lesser(batches > 0 ? batches * terms_in_batch : 1, shared::longest_chunk);
  const index_t chunks = divide_up(range.size(), chunk_size);
  const closure body{{range.size(), chunk_size, chunks, result, vectorised<&closure::accumulate>::best()},
                     numbered_box<Rank>{range},
                     kernel};
  const std::size_t scratch_bytes = static_cast<std::size_t>(chunks) * sizeof(typename shared::partial);
  submit(q, host_task{.info = {&body, sizeof body, scratch_bytes, options.name, options.block_size, where},
                      .run = &shared::run,
                      .finish = &shared::finish,
                      .count = chunks,
                      .cost = &cost_of<closure>,
                      .checked = is_checked});
}

}  // namespace host
}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail
