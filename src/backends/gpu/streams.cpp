// Streams and events.
#include <algorithm>

#include "backends/gpu/runtime.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail::gpu {
namespace {

event_type as_event(void* event) { return static_cast<event_type>(event); }

/// For a query, "not ready" is an answer and not a failure.
int answer(HEDDLE_DETAIL_GPU(Error_t) status, bool* done) {
  *done = status == HEDDLE_DETAIL_GPU(Success);
  const int taken = take_status(status);
  return status == HEDDLE_DETAIL_GPU(ErrorNotReady) ? 0 : taken;
}

int stream_create(priority urgency, void** stream) {
  int lowest = 0;
  int highest = 0;
  HEDDLE_GPU_TRY(DeviceGetStreamPriorityRange, &lowest, &highest);
  // A smaller number comes first. CUDA's default is its lowest, so `normal` is a step above that.
  const int usual = std::clamp(0, highest, std::max(highest, lowest - 1));
  stream_type made{};
  HEDDLE_GPU_TRY(StreamCreateWithPriority, &made, HEDDLE_DETAIL_GPU(StreamNonBlocking),
                 urgency == priority::high  ? highest
                 : urgency == priority::low ? lowest
                                            : usual);
  *stream = made;
  return 0;
}

int stream_destroy(void* stream) { return take_status(HEDDLE_DETAIL_GPU(StreamDestroy)(as_stream(stream))); }
int stream_query(void* stream, bool* idle) {
  return answer(HEDDLE_DETAIL_GPU(StreamQuery)(as_stream(stream)), idle);
}
int stream_wait(void* stream) { return take_status(HEDDLE_DETAIL_GPU(StreamSynchronize)(as_stream(stream))); }

int stream_wait_event(void* stream, void* event) {
  return take_status(HEDDLE_DETAIL_GPU(StreamWaitEvent)(as_stream(stream), as_event(event), 0));
}

int event_destroy(void* event) { return take_status(HEDDLE_DETAIL_GPU(EventDestroy)(as_event(event))); }
int event_query(void* event, bool* reached) {
  return answer(HEDDLE_DETAIL_GPU(EventQuery)(as_event(event)), reached);
}
int event_wait(void* event) { return take_status(HEDDLE_DETAIL_GPU(EventSynchronize)(as_event(event))); }

int event_record(void* stream, bool timed, void** event) {
  event_type made{};
  HEDDLE_GPU_TRY(EventCreateWithFlags, &made,
                 timed ? HEDDLE_DETAIL_GPU(EventDefault) : HEDDLE_DETAIL_GPU(EventDisableTiming));
  const int status = take_status(HEDDLE_DETAIL_GPU(EventRecord)(made, as_stream(stream)));
  if (status == 0) {
    *event = made;
  } else {
    event_destroy(made);
  }
  return status;
}

int event_elapsed(void* start, void* stop, double* seconds) {
  float milliseconds = 0;
  HEDDLE_GPU_TRY(EventElapsedTime, &milliseconds, as_event(start), as_event(stop));
  *seconds = static_cast<double>(milliseconds) / 1000;
  return 0;
}

int wait_for_all() { return take_status(HEDDLE_DETAIL_GPU(DeviceSynchronize)()); }

}  // namespace

void add_streams(backend_table& table) {
  table.stream_create = entry<stream_create>;
  table.stream_destroy = entry<stream_destroy>;
  table.stream_query = entry<stream_query>;
  table.stream_wait = entry<stream_wait>;
  table.wait_for_all = entry<wait_for_all>;
  table.stream_wait_event = entry<stream_wait_event>;
  table.event_record = entry<event_record>;
  table.event_destroy = entry<event_destroy>;
  table.event_query = entry<event_query>;
  table.event_wait = entry<event_wait>;
  table.event_elapsed = entry<event_elapsed>;
}

}  // namespace heddle::detail::gpu
