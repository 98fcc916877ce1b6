#include "heddle/device.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "core/base/internals.hpp"
#include "core/device/device_state.hpp"
#include "core/device/registry.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"

namespace heddle {
namespace {

std::string folded(std::string_view name) {
  const std::size_t first = std::min(name.find_first_not_of(" \t\r\n"), name.size());
  std::string result{name.substr(first, name.find_last_not_of(" \t\r\n") + 1 - first)};
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

bool means_automatic(std::string_view name) {
  const std::string plain = folded(name);
  return plain.empty() || plain == "auto";
}

/// `origin` is empty, or says where the request came from.
device find(policy which, int index, std::string_view origin, source_location where) {
  const detail::backend& found = detail::load_backend(which);
  const auto count = static_cast<int>(found.devices.size());
  if (count == 0) {
    throw error{errc::device_unavailable,
                formatted("{}{} is unavailable: {}", to_string(which), origin, found.reason),
                "Run `heddle info` to see this machine's devices.",
                {.where = where}};
  }
  if (index < 0 || index >= count) {
    throw error{errc::device_unavailable,
                formatted("there is no {0}:{1}{2}: {0} has {3} device{4}, numbered from 0", to_string(which),
                          index, origin, count, count == 1 ? "" : "s"),
                {},
                {.where = where}};
  }
  detail::device_state& state = *found.devices[static_cast<std::size_t>(index)];
  state.require_usable({"start work", where});
  return state.handle();
}

device find(std::string_view name, std::string_view origin, source_location where) {
  const std::string plain = folded(name);
  const std::size_t colon = plain.find(':');
  const std::string family = plain.substr(0, colon) == "thread" ? "threads" : plain.substr(0, colon);
  int index = 0;
  bool well_formed = true;
  if (colon != std::string::npos) {
    const char* end = plain.data() + plain.size();
    const auto [stop, problem] = std::from_chars(plain.data() + colon + 1, end, index);
    well_formed = problem == std::errc{} && stop == end;
  }
  for (const policy which : detail::all_policies) {
    if (well_formed && to_string(which) == family) return find(which, index, origin, where);
  }
  throw error{errc::invalid_argument,
              formatted("\"{}\"{} is not the name of a device", name, origin),
              "Use auto, sequential, threads, cuda, hip, sycl or sim, with a number if needed, as in cuda:1.",
              {.where = where}};
}

}  // namespace

device device::select(std::string_view name, detail::caller from) {
  if (!means_automatic(name)) return find(name, "", from.where);
  const std::string_view wanted = os::environment("HEDDLE_DEVICE");
  if (!means_automatic(wanted)) return find(wanted, " (from HEDDLE_DEVICE)", from.where);
  const std::vector<device> native = devices(from.native);
  return native.empty() ? select(policy::threads, 0, from.where) : native.front();
}

device device::select(heddle::policy which, int index, source_location where) {
  return find(which, index, "", where);
}

policy device::policy() const noexcept { return state_ != nullptr ? state_->policy : policy::none; }

int device::index() const noexcept { return state_ != nullptr ? state_->index : 0; }

const std::string& device::name() const noexcept {
  static const std::string none{to_string(policy::none)};
  return state_ != nullptr ? state_->name : none;
}

device_info device::info(source_location where) const {
  detail::device_state& state = detail::state_of(*this, where);
  const detail::device_properties& p = state.properties;
  device_info result{.name = p.name,
                     .uuid = p.uuid,
                     .architecture = p.architecture,
                     .compute_capability_major = p.compute_capability[0],
                     .compute_capability_minor = p.compute_capability[1],
                     .multiprocessors = p.multiprocessors,
                     .warp_size = p.warp_size,
                     .max_block_size = p.max_block_size,
                     .max_grid_size = std::to_array(p.max_grid_size),
                     .shared_memory_per_block = p.shared_memory_per_block,
                     .max_shared_memory_per_block = p.max_shared_memory_per_block,
                     .unified_memory = p.unified_memory,
                     .concurrent_unified_access = p.concurrent_unified_access,
                     .pageable_memory_access = p.pageable_memory_access,
                     .pci_address = p.pci_address,
                     .constant_memory = p.constant_memory,
                     .peak_bandwidth = p.peak_bandwidth};
  state.call({"ask for the memory size", where}, &detail::backend_table::memory_size, &result.free_memory,
             &result.total_memory);
  return result;
}

std::vector<backend_info> backends() {
  std::vector<backend_info> all;
  for (const policy which : detail::all_policies) {
    const char* reason = detail::load_backend(which).why_unavailable();
    all.push_back({.policy = which, .available = *reason == '\0', .reason = reason});
  }
  return all;
}

std::vector<device> devices(policy which) {
  std::vector<device> found;
  for (detail::device_state* each : detail::load_backend(which).devices) {
    if (each->usable()) found.push_back(each->handle());
  }
  return found;
}

std::vector<device> devices() {
  std::vector<device> all;
  for (const policy which : detail::all_policies) {
    if (which == policy::sim) continue;
    for (const device& each : devices(which)) all.push_back(each);
  }
  return all;
}

detail::device_state& detail::state_of(const device& handle, source_location where) {
  if (device_state* state = internals::state(handle)) return *state;
  raise(errc::invalid_argument, "this device handle stands for no device",
        "Get one from heddle::device::select or heddle::devices.", where);
}

}  // namespace heddle
