// A program as a task for the devices that run host code.
#include "tensor/host/run.hpp"

#include <chrono>

#include "core/base/internals.hpp"
#include "core/base/interrupt.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel/indexing.hpp"
#include "tensor/declared_memory.hpp"
#include "tensor/host/job.hpp"

namespace heddle::detail::fusion {
namespace {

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
    run_parts(job_in(closure), first, last, context.scratch);
  };
  task.info.scratch_bytes =
      whole.shares == sharing::copies ? whole.parts * copy_bytes(whole.work) : partial_bytes(whole.work);
  if (task.info.scratch_bytes > 0)
    task.finish = [](const void* closure, const host_context& context) {
      finish_job(job_in(closure), context.scratch);
    };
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
  const bool is_compiled = record != nullptr && record->code() != nullptr;
  const auto start = record != nullptr ? clock::now() : clock::time_point{};
  submit_job(q, whole, name);
  if (whole.is_interruptible) {
    state_of(q).drain({});
    if (was_interrupted(whole)) throw interruption({});
  }
  if (record == nullptr) return;
  if (is_recording) return record->start_compiler(work);
  record->note_run(work, is_compiled, std::chrono::duration<double>{clock::now() - start}.count());
}

}  // namespace heddle::detail::fusion
