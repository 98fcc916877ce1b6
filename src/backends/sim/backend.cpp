// The `sim` devices: host code, held to the rules of a GPU.

#include <limits>

#include "backends/sim/memory.hpp"
#include "backends/sim/settings.hpp"
#include "backends/sim/status.hpp"
#include "backends/sim/streams.hpp"
#include "core/device/registry.hpp"

namespace heddle::detail::sim {
namespace {

status_description description_of(int code) {
  switch (code) {
    case bad_settings:
      return {errc::invalid_argument, "bad_settings", settings().complaint.c_str()};
    case no_room:
      return {errc::out_of_memory, "no_room", "there is no memory to give"};
    case too_many_arrays:
      return {errc::out_of_memory, "too_many_arrays",
              "sim is out of memory mappings, with 24,000 arrays alive"};
    case injected_allocation:
      return {errc::out_of_memory, "injected_fault",
              "out of memory, since this allocation was chosen to fail"};
    case injected_loss:
      return {errc::device_lost, "injected_fault", "a kernel was chosen to fault"};
    case unknown_stream:
      return {errc::invalid_argument, "unknown_stream", "the stream isn't one of this device's"};
    default:
      return {errc::invalid_argument, "called_from_kernel", "a kernel can't use a queue or an event"};
  }
}

void describe(int code, status_description* description) { *description = description_of(code); }

int device_count(int* count) {
  *count = settings().devices;
  return settings().complaint.empty() ? ok : bad_settings;
}

int properties(int /*device*/, device_properties* described) {
  // The lowest limits among the cards that Heddle supports.
  *described = {.name = "Simulated GPU",
                .uuid = {},
                .architecture = "sim",
                .compute_capability = {},
                .multiprocessors = 16,
                .warp_size = 32,
                .max_block_size = 1024,
                .max_grid_size = {std::numeric_limits<std::int32_t>::max(), 65535, 65535},
                .shared_memory_per_block = std::size_t{48} << 10U,
                .max_shared_memory_per_block = std::size_t{64} << 10U,
                .unified_memory = true,
                .concurrent_unified_access = true,
                .pageable_memory_access = false,
                .constant_memory = std::size_t{64} << 10U};
  return ok;
}

constexpr backend_table make_table() {
  backend_table table{};
  table.version = backend_version;
  table.describe = describe;
  table.how_to_repeat = how_to_repeat;
  table.device_count = device_count;
  table.properties = properties;
  table.memory_size = memory_size;
  table.query_pointer = query_pointer;
  table.allocate = allocate;
  table.deallocate = deallocate;
  table.assign_address = assign_address;
  table.revoke_address = revoke_address;
  table.stream_create = stream_create;
  table.stream_destroy = stream_destroy;
  table.stream_query = stream_query;
  table.stream_wait = stream_wait;
  table.stream_wait_event = stream_wait_event;
  table.event_record = event_record;
  table.event_destroy = event_destroy;
  table.event_query = event_query;
  table.event_wait = event_wait;
  table.event_elapsed = event_elapsed;
  table.copy = copy;
  table.fill = fill;
  table.run = run;
  return table;
}

constexpr backend_table entries = make_table();

[[gnu::constructor]] void add_backend() { add_built_in_backend(policy::sim, entries); }

}  // namespace
}  // namespace heddle::detail::sim
