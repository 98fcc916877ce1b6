// A program as a task for the devices that run host code.
#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/base/internals.hpp"
#include "core/base/interrupt.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "tensor/declared_memory.hpp"
#include "tensor/host/block_machine.hpp"
#include "tensor/host/run.hpp"
#include "tensor/rules.hpp"

namespace heddle::detail::fusion {
namespace {

constexpr index_t block = block_machine::block;

const program& program_in(const void* closure) { return *static_cast<const program*>(closure); }

/// The result of the latest reduction that was interrupted.
constinit std::atomic<const void*> abandoned{nullptr};

/// Tells all of a reduction's threads of an interrupt that one of them has seen.
class interrupt_watch {
 public:
  explicit interrupt_watch(const program& work)
      : result_{work.interruptible ? work.accesses[0].data : nullptr} {}

  /// Call once for each block.
  bool should_stop() {
    if (result_ == nullptr || ++blocks_ % 1024 != 0) return false;
    if (abandoned != result_ && interrupt_requested()) abandoned = result_;
    return abandoned == result_;
  }

 private:
  const void* result_;
  unsigned blocks_ = 0;
};

/// Up to a block of running results.
class accumulators {
 public:
  explicit accumulators(const program& work)
      : identity_{work.order.identity},
        size_{static_cast<index_t>(size_of(work.type()))},
        combine_{loop_for(work.order.combine, work.type())} {}

  void reset(index_t width) {
    width_ = width;
    fill_elements(lanes_, identity_, size_, width);
  }

  /// Takes values in rows as wide as itself, of which the last may be short.
  void take(const std::byte* values, index_t count) {
    for (index_t done = 0; done < count; done += width_) {
      combine_(lanes_, lanes_, values + done * size_, nullptr, lesser(width_, count - done));
    }
  }

  void fold() {
    while (width_ > 1) {
      width_ /= 2;
      take(lanes_ + width_ * size_, width_);
    }
  }

  void store(void* results, index_t at) const {
    std::memcpy(static_cast<std::byte*>(results) + at * size_, lanes_, width_ * size_);
  }

 private:
  std::uint64_t identity_;
  index_t size_;
  vector_loop combine_;
  index_t width_ = 0;
  alignas(64) std::byte lanes_[block * sizeof(std::uint64_t)];
};

index_t block_count(const program& work) { return divide_up(work.size, block); }

void run_blocks(const program& work, index_t first, index_t last, void* /*scratch*/) {
  block_machine{work}.store(first * block, lesser(last * block, work.size));
}

index_t chunk_count(const program& work) { return work.order.outputs * work.order.chunks; }

/// A unit is a chunk of one output.
void run_chunks(const program& work, index_t first, index_t last, void* scratch) {
  const reduction_order& order = work.order;
  block_machine machine{work};
  accumulators lanes{work};
  interrupt_watch watch{work};
  for (index_t unit = first; unit < last; ++unit) {
    const index_t output = unit / order.chunks;
    const index_t chunk = unit % order.chunks;
    const index_t end = lesser((chunk + 1) * order.rows * order.lanes, order.length);
    lanes.reset(order.lanes);
    for (index_t k = chunk * order.rows * order.lanes; k < end; k += block) {
      if (watch.should_stop()) return;
      const index_t count = lesser(block, end - k);
      lanes.take(machine.evaluate(order.position(output, k), count), count);
    }
    lanes.fold();
    lanes.store(scratch != nullptr ? scratch : work.accesses[0].data, chunk * order.outputs + output);
  }
}

void combine_chunks(const void* closure, const host_context& context) {
  const program& work = program_in(closure);
  accumulators lanes{work};
  lanes.reset(reduction_lanes);
  lanes.take(static_cast<const std::byte*>(context.scratch), work.order.chunks);
  lanes.fold();
  lanes.store(work.accesses[0].data, 0);
}

index_t strip_count(const program& work) { return divide_up(work.order.outputs, block) * work.order.chunks; }

/// With one lane each, a unit is a chunk of a block of outputs.
void run_strips(const program& work, index_t first, index_t last, void* /*scratch*/) {
  const reduction_order& order = work.order;
  const index_t strips = divide_up(order.outputs, block);
  const index_t rows_at_once = std::max<index_t>(block / order.outputs, 1);
  block_machine machine{work};
  accumulators sums{work};
  interrupt_watch watch{work};
  for (index_t unit = first; unit < last; ++unit) {
    const index_t output = unit % strips * block;
    const index_t chunk = unit / strips;
    const index_t width = lesser(block, order.outputs - output);
    const index_t end = lesser((chunk + 1) * order.rows, order.length);
    sums.reset(width);
    for (index_t k = chunk * order.rows; k < end; k += rows_at_once) {
      if (watch.should_stop()) return;
      const index_t count = lesser(rows_at_once, end - k) * width;
      sums.take(machine.evaluate(order.position(output, k), count), count);
    }
    sums.store(work.accesses[0].data, chunk * order.outputs + output);
  }
}

/// A short program is one unit, so that no threads are woken for it.
template <auto Count, auto Run>
void divide(host_task& task, const program& work) {
  if (work.size < (index_t{1} << 17) / (work.step_count + 1)) {
    task.count = 1;
    task.run = [](const void* closure, index_t, index_t, const host_context& context) {
      Run(program_in(closure), 0, Count(program_in(closure)), context.scratch);
    };
  } else {
    task.count = Count(work);
    task.run = [](const void* closure, index_t first, index_t last, const host_context& context) {
      Run(program_in(closure), first, last, context.scratch);
    };
  }
}

}  // namespace

void run_on_host(const queue& q, const program& work, std::string_view name) {
  // A broadcast can make a reduction run for hours.
  if (work.order.lanes > 0 && work.size > (index_t{1} << 26) && !work.interruptible && can_be_interrupted() &&
      state_of(q).recording() == nullptr) {
    program watched = work;
    watched.interruptible = true;
    run_on_host(q, watched, name);
    state_of(q).drain({});
    const void* own = work.accesses[0].data;
    if (abandoned.compare_exchange_strong(own, nullptr)) throw interruption({});
    return;
  }
  const declared_memory memory{work};
  host_task task{.info = memory.info(&work, sizeof work, name)};
  if (work.order.lanes == 0) {
    divide<block_count, run_blocks>(task, work);
  } else if (work.order.lanes == 1) {
    divide<strip_count, run_strips>(task, work);
  } else {
    divide<chunk_count, run_chunks>(task, work);
  }
  if (work.order.outputs == 1 && work.order.chunks > 1) {
    task.info.scratch_bytes = work.order.chunks * size_of(work.type());
    task.finish = combine_chunks;
  }
  submit(q, task);
}

}  // namespace heddle::detail::fusion
