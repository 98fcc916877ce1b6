#include "core/device/registry.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>

#include "core/device/device_state.hpp"
#include "os/libraries.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

struct slot {
  const backend_table* built_in = nullptr;
  std::atomic<const backend*> filled{nullptr};
};

slot& slot_of(policy which) {
  static constinit std::array<slot, all_policies.size() + 1> slots;
  return slots.at(static_cast<std::size_t>(which));
}

const backend_table* load_plugin(policy which, std::string& reason) {
  const std::string file = formatted("libheddle_{}.so", to_string(which));
  const std::string path = formatted("{}/{}", os::library_folder(), file);
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
    reason = formatted("there is no {} in {}: Heddle was built without it, or it wasn't copied", file,
                       os::library_folder());
    return nullptr;
  }
  decltype(&heddle_backend_entry) entry = nullptr;
  const std::string complaint = os::find_library({.chosen = path}, [&](const os::library& plugin) {
    return plugin.bind(entry, "heddle_backend_entry");
  });
  if (entry == nullptr) {
    reason = "its plug-in doesn't load: " + complaint;
    return nullptr;
  }
  const backend_table* table = entry();
  if (table->version == backend_version) return table;
  reason = formatted("{} is from another release of Heddle (version {} of the interface, not {})", path,
                     table->version, backend_version);
  return nullptr;
}

const backend_table* find_table(policy which, std::string& reason) {
  if (which == policy::none) {
    reason = "it stands for no device";
    return nullptr;
  }
  const backend_table* built_in = slot_of(which).built_in;
  return built_in != nullptr ? built_in : load_plugin(which, reason);
}

void find_devices(policy which, backend& found) {
  int count = 0;
  int status = found.table->device_count(&count);
  constexpr std::size_t share = device_state::most / all_policies.size();
  std::vector<device_properties> described(status == 0 ? std::min(static_cast<std::size_t>(count), share)
                                                       : 0);
  for (std::size_t i = 0; status == 0 && i < described.size(); ++i) {
    status = found.table->properties(static_cast<int>(i), &described[i]);
  }
  if (status != 0) {
    status_description description{};
    found.table->describe(status, &description);
    found.reason = formatted("{} ({})", description.text, description.name);
    return;
  }
  for (const device_properties& properties : described) {
    const auto index = static_cast<int>(found.devices.size());
    found.devices.push_back(new device_state{which, index, *found.table, properties});
  }
  if (found.devices.empty()) found.reason = "it found no device";
  if (!found.devices.empty() && found.table->range_begin != nullptr) table_with_ranges = found.table;
}

constinit std::timed_mutex discovery;
/// What the holder of that lock is loading.
constinit std::atomic<policy> being_loaded{policy::none};
/// A driver may fork as it starts, and mustn't wait for itself.
constinit thread_local bool is_loading = false;

/// Holds the lock while this thread loads a back end.
class loading {
 public:
  explicit loading(policy which) {
    being_loaded = which;
    is_loading = true;
  }
  loading(const loading&) = delete;
  loading& operator=(const loading&) = delete;
  ~loading() {
    is_loading = false;
    being_loaded = policy::none;
  }

 private:
  std::scoped_lock<std::timed_mutex> held_{discovery};
};

}  // namespace

bool pause_discovery() {
  // ThreadSanitizer doesn't know the wait that the steady clock would use.
  return !is_loading && discovery.try_lock_until(std::chrono::system_clock::now() + std::chrono::seconds{10});
}

void resume_discovery(bool paused, bool in_child) {
  if (paused) discovery.unlock();
  if (paused || is_loading || !in_child) return;
  std::construct_at(&discovery);
  const policy which = being_loaded.exchange(policy::none);
  if (loaded_backend(which) != nullptr) return;
  auto* lost = new backend;
  lost->reason = "it was being set up during a fork";
  slot_of(which).filled = lost;
}

const char* backend::why_unavailable() const {
  if (devices.empty()) return reason.c_str();
  for (const device_state* each : devices) {
    if (each->usable()) return "";
  }
  return "its devices were lost, or set up before a fork";
}

void add_built_in_backend(policy which, const backend_table& table) { slot_of(which).built_in = &table; }

const backend* loaded_backend(policy which) { return slot_of(which).filled.load(std::memory_order_acquire); }

const backend& load_backend(policy which) {
  if (const backend* loaded = loaded_backend(which)) return *loaded;
  const loading held{which};
  if (const backend* loaded = loaded_backend(which)) return *loaded;
  auto* found = new backend;
  found->table = find_table(which, found->reason);
  if (found->table != nullptr) find_devices(which, *found);
  slot_of(which).filled.store(found, std::memory_order_release);
  return *found;
}

}  // namespace heddle::detail
