// The `sequential` and `threads` devices. They finish each piece of work before they return.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <limits>

#include "backends/builtin.hpp"
#include "backends/host/team.hpp"
#include "core/checks.hpp"
#include "core/os.hpp"
#include "heddle/error.hpp"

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
                .multiprocessors = Threaded ? host_team::size() : 1,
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

/// Whether a loop is likely to be over before the threads would have started on it. Its length can't tell: a
/// hundred indices may be a microsecond or a minute.
bool is_short(const host_task& task) {
  if (task.cost == nullptr) return false;
  const float cost = std::atomic_ref{*task.cost}.load(std::memory_order_relaxed);
  const auto waking = static_cast<float>(1500 + 100 * host_team::size());
  return cost > 0 && cost * static_cast<float>(task.count) < waking;
}

template <bool Threaded>
int run(int /*device*/, void* /*stream*/, const host_job* job) {
  const host_task& task = *job->task;
  const host_context context{.scratch = job->scratch};
  std::atomic<bool> interrupted{false};
  const auto share = [&](index_t first, index_t last) {
    if (!run_as(job->running, [&] { task.run(task.info.closure, first, last, context); })) interrupted = true;
  };
  const auto timed_share = [&](index_t first, index_t last) {
    if (first != 0 || task.cost == nullptr) return share(first, last);
    const auto start = std::chrono::steady_clock::now();
    share(first, last);
    const std::chrono::duration<float, std::nano> taken = std::chrono::steady_clock::now() - start;
    std::atomic_ref{*task.cost}.store(taken.count() / static_cast<float>(last), std::memory_order_relaxed);
  };

  if (!Threaded || task.count <= 1) {
    if (task.count > 0) share(0, task.count);
  } else if (is_short(task)) {
    timed_share(0, task.count);
  } else {
    host_team::split(task.count, task.alignment, timed_share);
  }
  if (task.finish != nullptr && !interrupted)
    run_as(job->running, [&] { task.finish(task.info.closure, context); });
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

}  // namespace

const backend_table& sequential_backend() { return sequential_table; }
const backend_table& threads_backend() { return threads_table; }

}  // namespace heddle::detail
