// A back end in host memory that acts as cards and drivers do which the tests can't count on having: it
// shares the host's memory, reports none free, can't touch unified memory during a kernel, and has an old
// driver.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string>

#include "backends/table.hpp"
#include "heddle/error.hpp"
#include "heddle/memory.hpp"

namespace {

using namespace heddle::detail;  // NOLINT(google-build-using-namespace)

constexpr int unheard_of = 9999;

template <class... Parameters>
int succeed(Parameters... /*ignored*/) {
  return 0;
}

template <class... Parameters>
int fail(Parameters... /*ignored*/) {
  return unheard_of;
}

int query(int /*device*/, void* /*asked*/, bool* done) {
  *done = true;
  return std::getenv("STAND_IN_QUERIES_FAIL") != nullptr ? unheard_of : 0;  // NOLINT(concurrency-mt-unsafe)
}

void add_memory(backend_table& table) {
  table.memory_size = [](int, std::size_t* free, std::size_t* total) {
    *free = 0;
    *total = std::size_t{1} << 30U;
    return 0;
  };
  table.query_pointer = fail;
  table.allocate = [](int, heddle::memory kind, std::size_t bytes, void** pointer) {
    if (kind == heddle::memory::unified) return unheard_of;
    return posix_memalign(pointer, 256, bytes);
  };
  table.deallocate = [](int, heddle::memory, void* pointer, std::size_t) {
    std::free(pointer);  // NOLINT(*-no-malloc)
    return 0;
  };
  table.copy = [](int, void*, const transfer* what) {
    std::memcpy(what->to.data, what->from.data, what->bytes());
    return 0;
  };
  table.fill = succeed;
}

void add_streams(backend_table& table) {
  table.stream_create = succeed;
  table.stream_destroy = table.stream_wait = table.event_destroy = table.event_wait = succeed;
  table.stream_wait_event = succeed;
  table.event_record = succeed;
  table.stream_query = table.event_query = query;
  table.with_device = [](int, int (*call)(void*), void* argument) { return call(argument); };
  table.capture_begin = fail;
}

}  // namespace

const backend_table* heddle_backend_entry() {
  static const backend_table table = [] {
    backend_table made{};
    made.version = backend_version;
    made.describe = [](int, status_description* text) {
      *text = {heddle::errc::vendor, "unheardOf", "no list has it"};
    };
    made.device_count = [](int* count) {
      // As a driver may: it runs a helper program, and is slow to start.
      if (const pid_t helper = fork(); helper == 0) {
        _exit(0);
      } else {
        waitpid(helper, nullptr, 0);
      }
      // NOLINTNEXTLINE(concurrency-mt-unsafe)
      if (const char* pipe = std::getenv("STAND_IN_STARTS_SLOWLY")) {
        if (write(std::stoi(pipe), "!", 1) == 1) usleep(200'000);
      }
      *count = 1;
      return 0;
    };
    made.properties = [](int, device_properties* card) {
      *card = {};
      card->max_block_size = 1024;
      card->unified_memory = card->integrated = card->lacks_native_graphs = true;
      return 0;
    };
    add_memory(made);
    add_streams(made);
    return made;
  }();
  return &table;
}
