// The back ends of the process: a slot for each, filled on first use.
#pragma once

#include <array>
#include <atomic>
#include <string>
#include <vector>

#include "backends/table.hpp"
#include "heddle/device.hpp"

namespace heddle::detail {

struct backend {
  const backend_table* table = nullptr;
  std::vector<device_state*> devices;
  std::string reason;  ///< Why there are no devices.

  /// Empty if one of its devices works. It lasts as long as the process.
  const char* why_unavailable() const;
};

inline constexpr std::array all_policies{policy::sequential, policy::threads, policy::cuda,
                                         policy::hip,        policy::sycl,    policy::sim};

/// A back end that is part of the library calls this as the library loads. The others are plug-ins.
void add_built_in_backend(policy which, const backend_table& table);

const backend& load_backend(policy which);

/// Null unless something has loaded it. Asking never starts a driver.
const backend* loaded_backend(policy which);

/// Goes before a fork: waits for any other thread that is loading a back end, or the child would get a driver
/// that is half started. Returns false if it gave up, since that driver may be waiting for the fork.
bool pause_discovery();
void resume_discovery(bool paused, bool in_child);

/// A loaded back end that can mark ranges for its vendor's profiler, or null.
inline std::atomic<const backend_table*> table_with_ranges{nullptr};

}  // namespace heddle::detail
