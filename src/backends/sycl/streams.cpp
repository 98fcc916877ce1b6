// Streams, which are in-order queues, and events.
#include <exception>
#include <mutex>
#include <sycl/exception_list.hpp>
#include <sycl/ext/oneapi/experimental/profiling_tag.hpp>
#include <sycl/properties/queue_properties.hpp>
#include <unordered_set>

#include "backends/sycl/runtime.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail::sycl_backend {
namespace {

struct open_queues {
  std::mutex mutex;
  std::unordered_set<sycl::queue*> all;
};

open_queues& queues() {
  static auto* const open = new open_queues;
  return *open;
}

sycl::event& as_event(void* event) { return *static_cast<sycl::event*>(event); }

/// SYCL calls this inside a wait, on the thread that waits.
void throw_first(const sycl::exception_list& failures) {
  if (failures.size() > 0) std::rethrow_exception(*failures.begin());
}

bool has_timing_tags(const sycl::device& device) {
  return device.has(sycl::aspect::ext_oneapi_queue_profiling_tag);
}

void stream_create(int device, priority urgency, void** stream) {
  const device_slot& slot = slot_of(device);
  const auto properties = [&](auto... more) {
    const sycl::property::queue::in_order in_order;
    // Without tags, a queue can time its events only by timing all its work.
    return has_timing_tags(slot.device) || !slot.device.has(sycl::aspect::queue_profiling)
               ? sycl::property_list{in_order, more...}
               : sycl::property_list{in_order, sycl::property::queue::enable_profiling{}, more...};
  };
  auto* made = new sycl::queue{
      slot.context, slot.device, throw_first,
      urgency == priority::high  ? properties(sycl::ext::oneapi::property::queue::priority_high{})
      : urgency == priority::low ? properties(sycl::ext::oneapi::property::queue::priority_low{})
                                 : properties()};
  const std::scoped_lock lock{queues().mutex};
  queues().all.insert(made);
  *stream = made;
}

void stream_destroy(int /*device*/, void* stream) {
  const std::scoped_lock lock{queues().mutex};
  queues().all.erase(&as_queue(stream));
  delete &as_queue(stream);
}

void stream_query(int /*device*/, void* stream, bool* idle) { *idle = as_queue(stream).ext_oneapi_empty(); }
void stream_wait(int /*device*/, void* stream) { as_queue(stream).wait_and_throw(); }

void stream_wait_event(int /*device*/, void* stream, void* event) {
  as_queue(stream).ext_oneapi_submit_barrier({as_event(event)});
}

void event_record(int device, void* stream, bool timed, void** event) {
  sycl::queue& q = as_queue(stream);
  *event = new sycl::event{timed && has_timing_tags(slot_of(device).device)
                               ? sycl::ext::oneapi::experimental::submit_profiling_tag(q)
                               : q.ext_oneapi_submit_barrier()};
}

void event_destroy(int /*device*/, void* event) { delete &as_event(event); }

void event_query(int /*device*/, void* event, bool* reached) {
  *reached = as_event(event).get_info<sycl::info::event::command_execution_status>() ==
             sycl::info::event_command_status::complete;
}

void event_wait(int /*device*/, void* event) { as_event(event).wait(); }

void event_elapsed(int /*device*/, void* start, void* stop, double* seconds) {
  const auto nanoseconds = [](void* event) {
    return as_event(event).get_profiling_info<sycl::info::event_profiling::command_end>();
  };
  *seconds = static_cast<double>(static_cast<std::int64_t>(nanoseconds(stop) - nanoseconds(start))) / 1e9;
}

}  // namespace

void finish_all_queues() noexcept {
  const std::scoped_lock lock{queues().mutex};
  for (sycl::queue* each : queues().all) entry<stream_wait>(0, each);
}

void add_streams(backend_table& table) {
  table.stream_create = entry<stream_create>;
  table.stream_destroy = entry<stream_destroy>;
  table.stream_query = entry<stream_query>;
  table.stream_wait = entry<stream_wait>;
  table.stream_wait_event = entry<stream_wait_event>;
  table.event_record = entry<event_record>;
  table.event_destroy = entry<event_destroy>;
  table.event_query = entry<event_query>;
  table.event_wait = entry<event_wait>;
  table.event_elapsed = entry<event_elapsed>;
}

}  // namespace heddle::detail::sycl_backend
