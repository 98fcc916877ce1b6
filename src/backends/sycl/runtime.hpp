// What the files of the SYCL plug-in share.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <sycl/context.hpp>
#include <sycl/device.hpp>
#include <sycl/queue.hpp>

#include "backends/table.hpp"
#include "heddle/launch/sycl/errors.hpp"

namespace heddle::detail::sycl_backend {

struct device_slot {
  sycl::device device;
  /// Its platform's default one, which the program's own queues and memory are in too.
  sycl::context context;
  std::atomic<std::size_t> allocated{0};
};

/// Never destroyed. Throws, saying why, if there are none.
std::deque<device_slot>& all_devices();
inline device_slot& slot_of(int device) { return all_devices()[static_cast<std::size_t>(device)]; }

inline sycl::queue& as_queue(void* stream) { return *static_cast<sycl::queue*>(stream); }

/// Keeps the failure for the thread's next call to `describe`, and returns a status for it.
int status_of(const sycl_failure& failure);

/// Set when the process exits. Objects that are destroyed later must leave SYCL's drivers alone.
inline std::atomic<bool> shut_down{false};
void finish_all_queues() noexcept;

template <auto Function>
struct guarded;

template <class... Parameters, void (*Function)(Parameters...)>
struct guarded<Function> {
  static int call(Parameters... arguments) noexcept {
    if (shut_down) return status_of({.text = "the process is exiting"});
    try {
      Function(arguments...);
      return 0;
    } catch (...) {
      return status_of(current_sycl_failure());
    }
  }
};

/// `entry<f>` is `f` as a table entry: what it throws becomes a status.
template <auto Function>
inline constexpr auto entry = &guarded<Function>::call;

// Each file fills in its own part of the table.
void add_memory(backend_table& table);
void add_streams(backend_table& table);

}  // namespace heddle::detail::sycl_backend
