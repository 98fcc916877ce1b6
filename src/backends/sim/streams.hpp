// The table's entries for streams, events and work. Work is put off until the host needs it done, and then
// runs on the thread that is waiting.
#pragma once

#include "backends/table.hpp"

namespace heddle::detail::sim {

int stream_create(int device, priority urgency, void** handle);
int stream_destroy(int device, void* handle);
int stream_query(int device, void* handle, bool* idle);
int stream_wait(int device, void* handle);
int stream_wait_event(int device, void* handle, void* reached);

int event_record(int device, void* handle, bool timed, void** made);
int event_destroy(int device, void* handle);
int event_query(int device, void* handle, bool* reached);
int event_wait(int device, void* handle);
int event_elapsed(int device, void* start, void* stop, double* seconds);

int copy(int device, void* handle, const transfer* what);
int fill(int device, void* handle, const transfer* what);
int run(int device, void* handle, const host_job* job);

}  // namespace heddle::detail::sim
