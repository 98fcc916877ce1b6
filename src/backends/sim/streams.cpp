#include "backends/sim/streams.hpp"

#include <mutex>

#include "backends/sim/scheduler.hpp"
#include "backends/sim/status.hpp"

namespace heddle::detail::sim {
namespace {

struct event {
  vector_clock clock;
  std::shared_ptr<timestamp> time;
  int queries = 0;
};

event& event_of(void* handle) { return *static_cast<event*>(handle); }

struct simulation {
  std::mutex mutex;
  scheduler all;
};

simulation& the_simulation() {
  static auto* const only = new simulation;
  return *only;
}

/// Calls `act(scheduler&)` with the simulation to itself. Returns the device's status afterwards.
template <class Act>
int simulate(int device, const Act& act) {
  // A kernel runs under the lock.
  const window* inside = window::current();
  if (inside != nullptr && inside->user().is != actor::role::native) return called_from_kernel;
  auto& [mutex, all] = the_simulation();
  const std::scoped_lock lock{mutex};
  if (!all.lost(device)) act(all);
  return all.lost(device) ? injected_loss : ok;
}

/// The same, with `act(scheduler&, stream&)`.
template <class Act>
int simulate(int device, void* handle, const Act& act) {
  stream* found = nullptr;
  const int status = simulate(device, [&](scheduler& all) {
    found = all.find_stream(device, handle);
    if (found != nullptr) act(all, *found);
  });
  return status == ok && found == nullptr ? unknown_stream : status;
}

int submit_transfer(int device, void* handle, const transfer& what, bool is_fill) {
  return simulate(device, handle, [&](scheduler& all, stream& to) {
    if (std::optional<work> piece = transfer_work(device, what, is_fill)) all.submit(to, std::move(*piece));
  });
}

/// Such code may call Heddle and expects its caller's thread, so it runs now, and without the lock.
int run_native(int device, void* handle, const host_job& job) {
  if (const int status = stream_wait(device, handle); status != ok) return status;
  window opened;
  opened.admit(
      {.is = actor::role::native, .device = device, .origin = job.running.kernel, .ticket = next_ticket()});
  const host_task& task = *job.task;
  const host_context context{.scratch = job.scratch};
  run_as(job.running, [&] {
    if (task.count > 0) task.run(task.info.closure, 0, task.count, context);
    if (task.finish != nullptr) task.finish(task.info.closure, context);
  });
  return ok;
}

}  // namespace

int stream_create(int device, priority /*urgency*/, void** handle) {
  return simulate(device, [&](scheduler& all) { *handle = &all.open_stream(device); });
}

int stream_destroy(int device, void* handle) {
  return simulate(device, handle, [](scheduler& all, stream& ended) { all.close_stream(ended); });
}

int stream_query(int device, void* handle, bool* idle) {
  return simulate(device, handle,
                  [&](scheduler& all, stream& asked) { *idle = all.poll(asked.clock, asked.queries); });
}

int stream_wait(int device, void* handle) {
  return simulate(device, handle, [](scheduler& all, stream& awaited) { all.wait(awaited.clock); });
}

int stream_wait_event(int device, void* handle, void* reached) {
  return simulate(device, handle,
                  [&](scheduler&, stream& held) { held.clock.include(event_of(reached).clock); });
}

int event_record(int device, void* handle, bool timed, void** made) {
  auto recorded = std::make_unique<event>();
  const int status = simulate(device, handle, [&](scheduler& all, stream& on) {
    if (timed) {
      work marker;
      marker.reached = recorded->time = std::make_shared<timestamp>();
      all.submit(on, std::move(marker));
    }
    recorded->clock = on.clock;
  });
  if (status == ok) *made = recorded.release();
  return status;
}

int event_destroy(int /*device*/, void* handle) {
  delete &event_of(handle);
  return ok;
}

int event_query(int device, void* handle, bool* reached) {
  event& asked = event_of(handle);
  return simulate(device, [&](scheduler& all) { *reached = all.poll(asked.clock, asked.queries); });
}

int event_wait(int device, void* handle) {
  return simulate(device, [&](scheduler& all) { all.wait(event_of(handle).clock); });
}

int event_elapsed(int device, void* start, void* stop, double* seconds) {
  return simulate(device, [&](scheduler&) {
    *seconds = std::chrono::duration<double>{*event_of(stop).time - *event_of(start).time}.count();
  });
}

int copy(int device, void* handle, const transfer* what) {
  return submit_transfer(device, handle, *what, false);
}

int fill(int device, void* handle, const transfer* what) {
  return submit_transfer(device, handle, *what, true);
}

int run(int device, void* handle, const host_job* job) {
  if (!job->task->is_kernel) return run_native(device, handle, *job);
  return simulate(device, handle,
                  [&](scheduler& all, stream& to) { all.submit(to, kernel_work(device, *job)); });
}

}  // namespace heddle::detail::sim
