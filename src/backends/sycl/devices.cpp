// The plug-in's entry point, its devices, and what its statuses mean.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <sycl/platform.hpp>
#include <utility>

#include "backends/sycl/runtime.hpp"
#include "os/libraries.hpp"

namespace heddle::detail::sycl_backend {
namespace {

/// Plain data, since a thread's destructors have run by the time that globals make their last calls.
struct kept_failure {
  const char* name;
  char text[2048];
};
thread_local kept_failure latest{"", {}};

void describe(int status, status_description* description) {
  *description = {.code = static_cast<errc>(status), .name = latest.name, .text = latest.text};
}

std::filesystem::path library_with(const char* symbol) {
  return os::library_holding(os::loaded_symbol(symbol));
}

/// SYCL says nothing about a driver that fails to load, and the usual cause can be seen from here.
std::string why_no_device() {
  const std::filesystem::path loaded = library_with("__cxa_throw");
  const std::filesystem::path folder = library_with("__sycl_register_lib").parent_path();
  const std::filesystem::path own = folder / "libstdc++.so.6";
  std::error_code ignored;
  if (!std::filesystem::exists(own, ignored) || std::filesystem::equivalent(loaded, own, ignored)) {
    return "SYCL found no device with unified shared memory; sycl-ls lists what it sees";
  }
  return "SYCL found no device, probably because its drivers need " + own.string() +
         " and this process has already loaded " + loaded.string() +
         "; link the program with heddle_kernels(), or start it with LD_PRELOAD=" + own.string();
}

bool has_usm(const sycl::device& device) {
  return device.has(sycl::aspect::usm_device_allocations) && device.has(sycl::aspect::usm_host_allocations);
}

/// The devices of one platform, GPUs first. Platforms can't reach each other's pinned memory, and several may
/// list the same card.
std::deque<device_slot>* find_devices() {
  std::vector<sycl::device> usable = sycl::device::get_devices();
  std::erase_if(usable, [](const sycl::device& each) { return !has_usm(each); });
  if (usable.empty()) throw sycl::exception{sycl::errc::runtime, why_no_device()};
  std::ranges::stable_sort(usable, std::greater{}, sycl::default_selector_v);
  const sycl::platform platform = usable.front().get_platform();
  auto* found = new std::deque<device_slot>;
  for (const sycl::device& each : usable) {
    if (each.get_platform() == platform) found->emplace_back(each, sycl::queue{each}.get_context());
  }
  // The drivers are loaded by now, so this runs before their own clean-up.
  std::atexit([] {
    finish_all_queues();
    shut_down = true;
  });
  return found;
}

void device_count(int* count) { *count = static_cast<int>(all_devices().size()); }

void properties(int index, device_properties* described) {
  namespace info = sycl::info::device;
  // SYCL can't say what local memory a kernel has taken for itself, so this much is set aside for that.
  constexpr std::size_t kernels_own = 4096 + 512;
  constexpr std::size_t largest_block = 1024;
  constexpr index_t most_groups = 0x7fffffff;
  const sycl::device& device = slot_of(index).device;
  const std::vector<std::size_t> widths = device.get_info<info::sub_group_sizes>();
  const std::size_t local =
      std::max<std::size_t>(device.get_info<info::local_mem_size>(), kernels_own) - kernels_own;
  *described = {
      .name = {},
      .uuid = {},
      .architecture = "spir64",
      .compute_capability = {},
      .multiprocessors = static_cast<int>(device.get_info<info::max_compute_units>()),
      .warp_size = device.is_cpu() || widths.empty() ? 1 : static_cast<int>(std::ranges::max(widths)),
      .max_block_size =
          static_cast<int>(std::min(largest_block, device.get_info<info::max_work_group_size>())),
      .max_grid_size = {most_groups, most_groups, most_groups},
      .shared_memory_per_block = local,
      .max_shared_memory_per_block = local,
      .unified_memory = device.has(sycl::aspect::usm_shared_allocations),
      .concurrent_unified_access = device.has(sycl::aspect::usm_atomic_shared_allocations),
      .pageable_memory_access = device.has(sycl::aspect::usm_system_allocations),
      .waiting_thread_works = device.is_cpu()};
  std::snprintf(described->name, sizeof described->name, "%s", device.get_info<info::name>().c_str());
  if (device.has(sycl::aspect::ext_intel_pci_address)) {
    device.get_info<sycl::ext::intel::info::device::pci_address>().copy(described->pci_address,
                                                                        sizeof described->pci_address - 1);
  }
}

/// SYCL has no current device.
int with_device(int /*device*/, int (*call)(void*), void* argument) {
  return shut_down ? status_of({.text = "the process is exiting"}) : call(argument);
}

}  // namespace

std::deque<device_slot>& all_devices() {
  static std::deque<device_slot>* const found = find_devices();
  return *found;
}

int status_of(const sycl_failure& failure) {
  latest.name = failure.name;
  std::snprintf(latest.text, sizeof latest.text, "%s", failure.text.c_str());
  return static_cast<int>(failure.code);
}

}  // namespace heddle::detail::sycl_backend

const heddle::detail::backend_table* heddle_backend_entry() {
  namespace own = heddle::detail::sycl_backend;
  using heddle::detail::backend_table;
  static const backend_table table = [] {
    backend_table made{};
    made.version = heddle::detail::backend_version;
    made.describe = own::describe;
    made.device_count = own::entry<own::device_count>;
    made.properties = own::entry<own::properties>;
    made.with_device = own::with_device;
    own::add_memory(made);
    own::add_streams(made);
    return made;
  }();
  return &table;
}
