#include <algorithm>
#include <vector>

#include "capi/handles.hpp"
#include "core/base/internals.hpp"
#include "core/device/device_state.hpp"
#include "core/device/registry.hpp"
#include "heddle/handles.hpp"

namespace hd = heddle;
using namespace heddle::capi;  // NOLINT(google-build-using-namespace)

namespace {

hd::policy checked_policy(heddle_policy policy) { return checked_enum(policy, hd::policy::sim, "policy"); }

/// Each try stands for a file that was compiled for one vendor. With a name, none of them starts a driver.
hd::device select_among_all(std::string_view name) {
  for (const hd::policy vendor : {hd::policy::cuda, hd::policy::hip, hd::policy::sycl}) {
    const hd::device found = hd::device::select(name, {vendor, nowhere});
    // SYCL also offers CPUs, which have no warps. There `threads` is faster, and runs kernels from text.
    if (found.policy() == vendor && found.info(nowhere).warp_size > 1) return found;
  }
  return hd::device::select(name, {hd::policy::none, nowhere});
}

heddle_device_info describe(const hd::device& device) {
  const hd::device_info info = device.info(nowhere);
  const hd::detail::device_properties& lasting = hd::detail::state_of(device, nowhere).properties;
  return {.name = lasting.name,
          .uuid = lasting.uuid,
          .architecture = lasting.architecture,
          .total_memory = info.total_memory,
          .free_memory = info.free_memory,
          .shared_memory_per_block = info.shared_memory_per_block,
          .max_shared_memory_per_block = info.max_shared_memory_per_block,
          .max_grid_size = {info.max_grid_size[0], info.max_grid_size[1], info.max_grid_size[2]},
          .compute_capability_major = info.compute_capability_major,
          .compute_capability_minor = info.compute_capability_minor,
          .multiprocessors = info.multiprocessors,
          .warp_size = info.warp_size,
          .max_block_size = info.max_block_size,
          .unified_memory = info.unified_memory,
          .concurrent_unified_access = info.concurrent_unified_access,
          .pageable_memory_access = info.pageable_memory_access,
          .pci_address = lasting.pci_address,
          .constant_memory = info.constant_memory,
          .peak_bandwidth = info.peak_bandwidth,
          .reserved = {}};
}

}  // namespace

heddle_status heddle_backend_available(heddle_policy policy, int32_t* available, const char** reason) {
  return answer(available, "available", [&] {
    const char*& why = checked(reason, "reason");
    why = "";
    if (policy == HEDDLE_POLICY_NONE) refuse_value("policy", policy);
    const hd::policy which = checked_policy(policy);
    why = hd::detail::load_backend(which).why_unavailable();
    return *why == '\0';
  });
}

heddle_status heddle_devices(heddle_policy policy, size_t capacity, heddle_device* devices, size_t* count) {
  return answer(count, "count", [&] {
    const auto slots = checked(devices, capacity, "devices", "capacity");
    const std::vector<hd::device> found =
        policy == HEDDLE_POLICY_NONE ? hd::devices() : hd::devices(checked_policy(policy));
    for (size_t k = 0; k < std::min(capacity, found.size()); ++k) slots[k] = hd::to_handle(found[k]);
    return found.size();
  });
}

heddle_status heddle_device_select(const char* name, heddle_device* device) {
  return answer(device, "device", [&] { return hd::to_handle(select_among_all(optional_text(name))); });
}

heddle_status heddle_device_get_name(heddle_device device, const char** name) {
  return answer(name, "name", [&] { return get(device, "device").name().c_str(); });
}

heddle_status heddle_device_get_policy(heddle_device device, heddle_policy* policy) {
  return answer(policy, "policy", [&] { return static_cast<heddle_policy>(get(device, "device").policy()); });
}

heddle_status heddle_device_get_index(heddle_device device, int32_t* index) {
  return answer(index, "index", [&] { return get(device, "device").index(); });
}

heddle_status heddle_device_get_info(heddle_device device, heddle_device_info* info) {
  return answer(info, "info", [&] { return describe(get(device, "device")); });
}

heddle_status heddle_device_default_queue(heddle_device device, heddle_queue* queue) {
  return produce(queue, "queue", [&] { return hd::default_queue(get(device, "device"), nowhere); });
}

heddle_status heddle_device_wait(heddle_device device) {
  return guard([&] { get(device, "device").wait(nowhere); });
}
