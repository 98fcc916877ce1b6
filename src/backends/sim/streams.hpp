// The table's entries for streams, events and work. Work is put off until the host needs it done, and then
// runs on the thread that is waiting.
#pragma once

#include "backends/table.hpp"

namespace heddle::detail::sim {

int stream_create(int device, bool high_priority, void** stream);
int stream_destroy(int device, void* stream);
int stream_query(int device, void* stream, bool* idle);
int stream_wait(int device, void* stream);
int stream_wait_event(int device, void* stream, void* event);

int event_record(int device, void* stream, bool timed, void** event);
int event_destroy(int device, void* event);
int event_query(int device, void* event, bool* reached);
int event_wait(int device, void* event);
int event_elapsed(int device, void* start, void* stop, double* seconds);

int copy(int device, void* stream, const transfer* what);
int fill(int device, void* stream, const transfer* what);
int run(int device, void* stream, const host_job* job);

}  // namespace heddle::detail::sim
