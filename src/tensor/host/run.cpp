// A program as a task for the devices that run host code.
#include "tensor/host/run.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>

#include "core/base/internals.hpp"
#include "core/base/interrupt.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/indexing.hpp"
#include "tensor/declared_memory.hpp"
#include "tensor/host/block_machine.hpp"
#include "tensor/host/compiled.hpp"
#include "tensor/host/folds.hpp"
#include "tensor/host/scatters.hpp"

namespace heddle::detail::fusion {
namespace {

/// A unit of work is a chunk of the columns of a group of rows, and is cut into tiles.
struct cuts {
  index_t group;
  index_t chunk;
  index_t tile_rows;
  index_t tile_columns;
};

/// Whether a tile of several rows would have to copy an operand that a tile of one row reads in place.
bool has_gaps(const program& work) {
  if (work.split == 0) return false;
  return std::any_of(work.accesses, work.accesses + work.access_count, [&](const access& each) {
    return each.strides[work.rank - 1] == 1 && each.strides[work.split - 1] != work.order.length;
  });
}

cuts cuts_for(const program& work) {
  constexpr index_t unit_size = 8 * tile_size;
  const reduction_order& order = work.order;
  if (work.walks == traversal::tiled) return {64, 128, 16, 32};
  const index_t chunk = lesser(order.length, work.folds() ? order.chunk_length() : unit_size);
  if (work.walks == traversal::across) {
    const index_t group = lesser(lesser(order.rows, tile_size), block_machine::most_lanes / order.lanes);
    return {group, chunk, group, tile_size / group};
  }
  const index_t group = std::clamp<index_t>(unit_size / chunk, 1, tile_size);
  // A row's one lane is a chain, so several rows go together to keep the processor busy.
  if (order.lanes == 1 && chunk >= 64) return {std::max<index_t>(group, 8), chunk, 8, 64};
  const bool is_one_row = chunk > tile_size / 2 || (chunk >= 96 && has_gaps(work));
  return {group, chunk, is_one_row ? 1 : tile_size / chunk, is_one_row ? tile_size : chunk};
}

/// A task's closure.
struct job {
  index_t groups() const { return divide_up(work.order.rows, cut.group); }
  index_t chunks() const { return divide_up(work.order.length, cut.chunk); }

  program work;
  cuts cut = cuts_for(work);
  /// The units are dealt out evenly among this many parts.
  index_t parts = 1;
  sharing shares = sharing::none;
  const program_record* record = nullptr;
  bool is_interruptible = false;
};

/// The result of the latest reduction that was interrupted.
constinit std::atomic<const void*> abandoned{nullptr};

const void* result_of(const program& work) { return work.accesses[work.outputs[0].slot].data; }

/// One thread's share of a job.
class worker {
 public:
  worker(const job& whole, void* scratch)
      : job_{whole},
        work_{whole.work},
        scratch_{static_cast<std::byte*>(scratch)},
        machine_{work_, whole.record != nullptr ? whole.record->passes() : nullptr},
        folds_{work_, machine_} {}

  void run_part(index_t part) {
    const auto share = [&](index_t total, index_t of) {
      return total / job_.parts * of + lesser(total % job_.parts, of);
    };
    const index_t units = job_.groups() * job_.chunks();
    stretch own{share(units, part), share(units, part + 1) - share(units, part)};
    if (job_.shares == sharing::owners) {
      target_.own = {share(work_.cells, part), share(work_.cells, part + 1) - share(work_.cells, part)};
      own = {0, units};
    } else if (job_.shares == sharing::copies) {
      target_.copy = scratch_ + part * copy_bytes(work_);
      clear_copy(work_, target_.copy);
    }
    // Across, neighbouring groups share the same lines of memory.
    const bool by_chunk = work_.walks == traversal::across;
    const index_t inner = by_chunk ? job_.groups() : job_.chunks();
    for (index_t unit = own.first; unit < own.first + own.count && !is_stopped_; ++unit)
      run_unit(by_chunk ? unit % inner : unit / inner, by_chunk ? unit / inner : unit % inner);
  }

  void combine_chunks() {
    machine_.start({0, 1});
    folds_.start(0, {0, 1});
    folds_.take_chunks(scratch_);
    folds_.finish();
    machine_.run_rows(1);
    machine_.store_rows(0);
  }

 private:
  void run_unit(index_t group, index_t chunk) {
    const cuts& cut = job_.cut;
    const stretch rows{group * cut.group, lesser(cut.group, work_.order.rows - group * cut.group)};
    const index_t end = lesser((chunk + 1) * cut.chunk, work_.order.length);
    machine_.start(rows);
    for (int number = 0; number < passes_; ++number) {
      machine_.start_pass(number);
      if (work_.folds()) folds_.start(number, rows);
      for (index_t row = 0; row < rows.count; row += cut.tile_rows) {
        for (index_t column = chunk * cut.chunk; column < end; column += cut.tile_columns) {
          if (job_.is_interruptible && should_stop()) return;
          const tile part{{rows.first + row, lesser(cut.tile_rows, rows.count - row)},
                          {column, lesser(cut.tile_columns, end - column)}};
          machine_.run(part);
          if (work_.folds()) folds_.take(part);
          if (work_.scatters != scattering::none) scatter_block(work_, machine_, part.size(), target_);
        }
      }
      if (!work_.folds()) return;
      folds_.finish();
      if (work_.order.combines_chunks()) return folds_.keep_chunk(scratch_, chunk);
      machine_.run_rows(number + 1);
    }
    machine_.store_rows(chunk * work_.order.rows);
  }

  /// Tells all of a reduction's threads of an interrupt that one of them has seen.
  bool should_stop() {
    if (++tiles_ % 1024 != 0) return false;
    if (abandoned != result_of(work_) && interrupt_requested()) abandoned = result_of(work_);
    return is_stopped_ = abandoned == result_of(work_);
  }

  const job& job_;
  const program& work_;
  std::byte* scratch_;
  block_machine machine_;
  running_folds folds_;
  scatter_target target_{job_.shares, {0, work_.cells}, nullptr};
  int passes_ = pass_count(work_);
  unsigned tiles_ = 0;
  bool is_stopped_ = false;
};

const job& job_in(const void* closure) { return *static_cast<const job*>(closure); }

void choose_parts(const queue& q, job& whole) {
  const program& work = whole.work;
  // A short program is one part, so that no threads are woken for it.
  if (work.size < (index_t{1} << 17) / (work.step_count + 1)) return;
  whole.parts = whole.groups() * whole.chunks();
  if (work.scatters == scattering::none || work.scatters == scattering::distinct) return;
  whole.parts = host_parts(q, work.size, 1 << 14);
  if (work.scatters == scattering::in_order) {
    // Going through the positions again pays only where the stores miss the cache.
    whole.parts = lesser(whole.parts, host_parts(q, work.cells, 1 << 16));
    if (whole.parts > 1) whole.shares = sharing::owners;
  } else if (whole.parts > 1) {
    whole.shares = work.cells * whole.parts <= work.size ? sharing::copies : sharing::atomics;
  }
}

void submit_job(const queue& q, const job& whole, std::string_view name) {
  const declared_memory memory{whole.work};
  host_task task{.info = memory.info(&whole, sizeof whole, name), .count = whole.parts};
  task.run = [](const void* closure, index_t first, index_t last, const host_context& context) {
    worker own{job_in(closure), context.scratch};
    for (index_t part = first; part < last; ++part) own.run_part(part);
  };
  if (whole.work.order.combines_chunks()) {
    task.info.scratch_bytes = partial_bytes(whole.work);
    task.finish = [](const void* closure, const host_context& context) {
      worker{job_in(closure), context.scratch}.combine_chunks();
    };
  } else if (whole.shares == sharing::copies) {
    task.info.scratch_bytes = whole.parts * copy_bytes(whole.work);
    task.finish = [](const void* closure, const host_context& context) {
      combine_copies(job_in(closure).work, static_cast<const std::byte*>(context.scratch),
                     job_in(closure).parts);
    };
  }
  submit(q, task);
}

}  // namespace

void run_on_host(const queue& q, const program& work, std::string_view name) {
  const bool is_recording = state_of(q).recording() != nullptr;
  // `sequential` starts no thread, and `sim` is no place to be quick.
  program_record* record = q.policy() == policy::threads ? program_record::of(work) : nullptr;
  job whole{.work = work, .record = record};
  choose_parts(q, whole);
  // A broadcast can make a reduction run for hours. A write must not stop half way.
  whole.is_interruptible = work.folds() && work.outputs[0].per_row && work.size > (index_t{1} << 26) &&
                           can_be_interrupted() && !is_recording;

  using clock = std::chrono::steady_clock;
  const bool is_compiled = record != nullptr && record->passes() != nullptr;
  const auto start = record != nullptr ? clock::now() : clock::time_point{};
  submit_job(q, whole, name);
  if (whole.is_interruptible) {
    state_of(q).drain({});
    const void* own = result_of(work);
    if (abandoned.compare_exchange_strong(own, nullptr)) throw interruption({});
  }
  if (record == nullptr) return;
  if (is_recording) return record->start_compiler(work);
  record->note_run(work, is_compiled, std::chrono::duration<double>{clock::now() - start}.count());
}

}  // namespace heddle::detail::fusion
