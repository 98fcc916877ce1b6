// The `sequential` and `threads` devices. They finish each piece of work before they return.
#include <limits>

#include "backends/host/run.hpp"
#include "core/base/host_threads.hpp"
#include "core/device/registry.hpp"
#include "core/transfer/host_copy.hpp"
#include "heddle/error.hpp"
#include "os/memory.hpp"
#include "os/process.hpp"

namespace heddle::detail {
namespace {

constexpr int no_memory = 1;

void describe(int /*status*/, status_description* description) {
  *description = {.code = errc::out_of_memory, .name = "ENOMEM", .text = "the system has no memory to give"};
}

int device_count(int* count) {
  *count = 1;
  return 0;
}

template <bool Threaded>
int properties(int /*device*/, device_properties* described) {
  // The limits are a typical GPU's, so that a launch which works here is likely to work there.
  *described = {.name = {},
                .uuid = {},
                .architecture = {},
                .compute_capability = {},
                .multiprocessors = Threaded ? host_threads::size() : 1,
                .warp_size = 1,
                .max_block_size = 1024,
                .max_grid_size = {std::numeric_limits<index_t>::max(), 1, 1},
                .shared_memory_per_block = std::size_t{48} << 10U,
                .max_shared_memory_per_block = std::size_t{256} << 10U,
                .unified_memory = true,
                .concurrent_unified_access = true,
                .pageable_memory_access = true};
  os::processor_name().copy(described->name, sizeof described->name - 1);
  os::processor_architecture().copy(described->architecture, sizeof described->architecture - 1);
  return 0;
}

int memory_size(int /*device*/, std::size_t* free, std::size_t* total) {
  const os::memory_size size = os::host_memory();
  *free = size.free;
  *total = size.total;
  return 0;
}

int allocate(int /*device*/, memory /*kind*/, std::size_t bytes, void** pointer) {
  *pointer = os::map_pages(bytes);
  return *pointer != nullptr ? 0 : no_memory;
}

int deallocate(int /*device*/, memory /*kind*/, void* pointer, std::size_t bytes) {
  os::unmap_pages(pointer, bytes);
  return 0;
}

template <bool Threaded>
int copy(int /*device*/, void* /*stream*/, const transfer* what) {
  (Threaded ? copy_on_threads : copy_on_host)(*what, 0, what->count());
  return 0;
}

template <bool Threaded>
int fill(int device, void* stream, const transfer* what) {
  const transfer repeated = as_copy(*what);
  return copy<Threaded>(device, stream, &repeated);
}

template <bool Threaded>
int run(int /*device*/, void* /*stream*/, const host_job* job) {
  run_on_host(*job, Threaded);
  return 0;
}

template <bool Threaded>
constexpr backend_table make_table() {
  backend_table table{};
  table.version = backend_version;
  table.describe = describe;
  table.device_count = device_count;
  table.properties = properties<Threaded>;
  table.memory_size = memory_size;
  table.allocate = allocate;
  table.deallocate = deallocate;
  table.copy = copy<Threaded>;
  table.fill = fill<Threaded>;
  table.run = run<Threaded>;
  return table;
}

constexpr backend_table sequential_table = make_table<false>();
constexpr backend_table threads_table = make_table<true>();

[[gnu::constructor]] void add_backends() {
  add_built_in_backend(policy::sequential, sequential_table);
  add_built_in_backend(policy::threads, threads_table);
}

}  // namespace
}  // namespace heddle::detail
