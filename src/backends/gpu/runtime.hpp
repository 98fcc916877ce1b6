// What the files of the GPU plug-in share. One source serves every vendor, through HEDDLE_DETAIL_GPU.
#pragma once

#include "backends/table.hpp"
#include "heddle/launch/gpu/vendor.hpp"

/// Makes a runtime call, and returns its status from the enclosing function if it fails.
#define HEDDLE_GPU_TRY(name, ...)                                                               \
  do {                                                                                          \
    const int tried = ::heddle::detail::gpu::take_status(HEDDLE_DETAIL_GPU(name)(__VA_ARGS__)); \
    if (tried != 0) return tried;                                                               \
  } while (false)

namespace heddle::detail::gpu {

using stream_type = HEDDLE_DETAIL_GPU(Stream_t);
using event_type = HEDDLE_DETAIL_GPU(Event_t);
using advice_type = HEDDLE_DETAIL_GPU(MemoryAdvise);

inline stream_type as_stream(void* stream) { return static_cast<stream_type>(stream); }

/// The thread's current device before `enter`.
struct previous_device {
  bool must_restore = false;
  void* context = nullptr;
  int number = 0;
};

/// Makes `device` current, and touches no other. Fails if another library has reset it.
int enter(int device, previous_device& previous);
int restore(const previous_device& previous);
int check_alive(int device);

/// Calls `work()` with `device` current, and then puts the caller's back.
template <class Work>
int on_device(int device, const Work& work) {
  previous_device previous;
  if (const int status = enter(device, previous); status != 0) return status;
  const int status = work();
  const int restored = previous.must_restore ? restore(previous) : 0;
  return status != 0 ? status : restored;
}

template <auto Function>
struct as_entry;

template <class... Parameters, int (*Function)(Parameters...)>
struct as_entry<Function> {
  static int call(int device, Parameters... arguments) {
    return on_device(device, [&] { return Function(arguments...); });
  }
};

/// `entry<f>` is `f(arguments...)` as a table entry: it takes a device first, and makes it current.
template <auto Function>
inline constexpr auto entry = &as_entry<Function>::call;

template <class... Parameters>
int launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads, void* stream,
           Parameters... arguments) {
  void* addresses[] = {&arguments...};
  HEDDLE_GPU_TRY(LaunchKernel, reinterpret_cast<const void*>(kernel), dim3{blocks}, dim3{threads}, addresses,
                 0, as_stream(stream));
  return 0;
}

/// As a target of advice or of a prefetch.
inline constexpr int the_host = -1;

// Where the runtimes differ by more than a prefix. cuda/ and hip/ each define these.
void describe(int status, status_description* description);
int properties(int device, device_properties* described);
int allocate_pinned(std::size_t bytes, void** pointer);
int free_pinned(void* pointer);
int query_pointer(const void* pointer, pointer_properties* properties);
int prefetch(void* stream, const void* pointer, std::size_t bytes, int target);
int give_advice(const void* pointer, std::size_t bytes, advice_type what, int target);

// Each file fills in its own part of the table.
void add_devices(backend_table& table);
void add_memory(backend_table& table);
void add_streams(backend_table& table);
void add_transfers(backend_table& table);
void add_graphs(backend_table& table);
void add_ranges(backend_table& table);
void add_compiler(backend_table& table);
void add_functions(backend_table& table);

/// What the vendors' descriptions of a card have under the same names.
template <class Card>
void describe_buses(const Card& card, int memory_kilohertz, device_properties& described) {
  std::snprintf(described.pci_address, sizeof described.pci_address, "%04x:%02x:%02x.0", card.pciDomainID,
                card.pciBusID, card.pciDeviceID);
  described.constant_memory = card.totalConstMem;
  // The bus moves its width in bits twice in each cycle.
  described.peak_bandwidth = 2e3 * memory_kilohertz * card.memoryBusWidth / 8;
}

}  // namespace heddle::detail::gpu
