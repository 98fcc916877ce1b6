// Queues, events and graphs.
#include "capi/handles.hpp"
#include "core/base/internals.hpp"
#include "core/base/interrupt.hpp"
#include "core/queue/body_watch.hpp"
#include "core/queue/graph_state.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/graph.hpp"
#include "heddle/handles.hpp"

namespace hd = heddle;
using namespace heddle::capi;  // NOLINT(google-build-using-namespace)

struct heddle_event_s {
  hd::event value;
};

struct heddle_graph_s {
  hd::graph value;
};

namespace {

/// An adopted queue would do, but ending one blocks until its stream is idle.
void order_streams(const hd::queue& q, void* theirs, bool theirs_first) {
  hd::detail::queue_state& ours = hd::detail::state_of(q);
  const hd::detail::attempt what{"order a queue and a stream", nowhere};
  if (ours.line() == nullptr) {
    hd::detail::raise(hd::errc::invalid_argument, "a CPU device has no streams", "", nowhere);
  }
  if (theirs == nullptr && q.device().policy() == hd::policy::sycl) refuse_null("stream");
  const auto held = ours.lock();
  ours.require_not_capturing(what);
  if (!theirs_first) ours.release_held_back();
  const auto reached =
      hd::detail::record_event(ours.device, theirs_first ? theirs : ours.stream(), false, nowhere);
  ours.device.call(what, &hd::detail::backend_table::stream_wait_event, theirs_first ? ours.stream() : theirs,
                   reached.get());
  if (theirs_first) ours.count_work();
}

}  // namespace

heddle_status heddle_queue_create(heddle_device device, heddle_priority priority, heddle_queue* queue) {
  return produce(queue, "queue", [&] {
    return hd::queue{get(device, "device"), {checked_enum(priority, hd::priority::low, "priority")}, nowhere};
  });
}

heddle_status heddle_queue_adopt(heddle_device device, void* stream, heddle_queue* queue) {
  return produce(queue, "queue", [&] { return hd::queue::adopt(get(device, "device"), stream, nowhere); });
}

heddle_status heddle_queue_release(heddle_queue queue) { return release(queue, "queue"); }

heddle_status heddle_queue_get_device(heddle_queue queue, heddle_device* device) {
  return answer(device, "device", [&] { return hd::to_handle(get(queue, "queue").device()); });
}

heddle_status heddle_queue_get_native(heddle_queue queue, void** stream) {
  return answer(stream, "stream", [&] { return get(queue, "queue").native(); });
}

heddle_status heddle_queue_equal(heddle_queue a, heddle_queue b, int32_t* equal) {
  return answer(equal, "equal", [&] { return get(a, "a") == get(b, "b"); });
}

heddle_status heddle_queue_wait(heddle_queue queue) {
  return guard([&] { get(queue, "queue").wait(nowhere); });
}

heddle_status heddle_queue_record(heddle_queue queue, heddle_event* event) {
  return produce(event, "event", [&] { return get(queue, "queue").record(nowhere); });
}

heddle_status heddle_queue_wait_for(heddle_queue queue, heddle_event event) {
  return guard([&] { get(queue, "queue").wait_for(get(event, "event"), nowhere); });
}

heddle_status heddle_queue_wait_for_stream(heddle_queue queue, void* stream) {
  return guard([&] { order_streams(get(queue, "queue"), stream, true); });
}

heddle_status heddle_queue_wait_for_all_streams(heddle_queue queue) {
  return guard([&] {
    hd::detail::queue_state& state = hd::detail::state_of(get(queue, "queue"));
    const hd::detail::attempt what{"wait for every stream", nowhere};
    const auto held = state.lock();
    state.require_not_capturing(what);
    if (state.device.table.wait_for_all != nullptr)
      state.device.call(what, &hd::detail::backend_table::wait_for_all);
  });
}

heddle_status heddle_queue_hold_stream(heddle_queue queue, void* stream) {
  return guard([&] { order_streams(get(queue, "queue"), stream, false); });
}

heddle_status heddle_event_release(heddle_event event) { return release(event, "event"); }

heddle_status heddle_event_ready(heddle_event event, int32_t* ready) {
  return answer(ready, "ready", [&] { return get(event, "event").ready(nowhere); });
}

heddle_status heddle_event_wait(heddle_event event) {
  return guard([&] { get(event, "event").wait(nowhere); });
}

heddle_status heddle_event_elapsed_seconds(heddle_event start, heddle_event stop, double* seconds) {
  return answer(seconds, "seconds",
                [&] { return hd::elapsed_seconds(get(start, "start"), get(stop, "stop"), nowhere); });
}

heddle_status heddle_capture(heddle_queue queue, heddle_body body, void* state, heddle_graph* graph) {
  return produce(graph, "graph", [&] {
    const hd::queue kept = get(queue, "queue");  // The body may release the handle.
    return hd::capture(kept, callback{checked(body, "body"), state}, nowhere);
  });
}

heddle_status heddle_repeat_while(heddle_queue queue, const void* condition, int64_t limit, heddle_body body,
                                  void* state, int64_t* rounds) {
  return guard([&] {
    if (rounds != nullptr) *rounds = 0;
    const hd::queue kept = get(queue, "queue");
    callback add_work{checked(body, "body"), state};
    const void* flag = checked_region(condition, 1, sizeof(bool), "condition", "a loop's condition").data;
    const hd::detail::body_reference work{add_work};
    if (rounds == nullptr) {
      hd::detail::repeat_while(kept, static_cast<const bool*>(flag), {}, limit, work, nowhere);
    } else {
      *rounds = hd::detail::repeat_and_wait(kept, static_cast<const bool*>(flag), limit, work, nowhere);
    }
  });
}

heddle_status heddle_queue_is_body_input(heddle_queue queue, const void* data, int32_t* is_input) {
  return answer(is_input, "is_input", [&] {
    hd::detail::queue_state& state = hd::detail::state_of(get(queue, "queue"));
    const auto held = state.lock();
    const hd::detail::body_watch* watch = hd::detail::body_watch::current();
    return watch != nullptr && watch->is_input(state, data);
  });
}

void heddle_set_interrupt_check(heddle_interrupt_check check) { hd::detail::set_interrupt_check(check); }

heddle_status heddle_graph_launch(heddle_graph graph, heddle_queue queue) {
  return guard([&] { get(graph, "graph").launch(get(queue, "queue"), nowhere); });
}

heddle_status heddle_graph_release(heddle_graph graph) { return release(graph, "graph"); }
