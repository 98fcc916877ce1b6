// Finding a device's kernels.

#include <array>
#include <atomic>
#include <filesystem>
#include <string>

#include "core/base/internals.hpp"
#include "core/device/device_state.hpp"
#include "core/device/registry.hpp"
#include "os/libraries.hpp"
#include "support/formatted.hpp"
#include "tensor/kernels/blas.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {
namespace {

std::string module_path(policy vendor) {
  return formatted("{}/libheddle_tensor_{}.so", os::library_folder(), to_string(vendor));
}

const kernel_table* load_module(const device& on) {
  const std::string path = module_path(on.policy());
  const auto unfit = [&](std::string_view why) {
    return error{errc::no_kernel_image,
                 formatted("this operation on tensors of {} needs {}, which {}", on.name(), path, why),
                 "Build and install all of Heddle's targets, from one release."};
  };
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) throw unfit("is missing");
  decltype(&heddle_tensor_kernels) entry = nullptr;
  const std::string complaint = os::find_library({.chosen = path}, [&](const os::library& module) {
    return module.bind(entry, "heddle_tensor_kernels");
  });
  if (entry == nullptr) throw unfit("doesn't load: " + complaint);
  const kernel_table* table = entry();
  if (table->version != kernel_table_version || table->release != version()) {
    throw unfit(formatted("is from another release of Heddle ({} with interface {}, not {} with {})",
                          table->release, table->version, version(), kernel_table_version));
  }
  return table;
}

}  // namespace

std::optional<tool_info> describe_module_blas(policy vendor) {
  decltype(&heddle_tensor_blas) describe = nullptr;
  os::find_library({.chosen = module_path(vendor)},
                   [&](const os::library& module) { return module.bind(describe, "heddle_tensor_blas"); });
  return describe != nullptr ? std::optional{*describe()} : std::nullopt;
}

const kernel_table& kernels_for(const device& on) {
  if (state_of(on, {}).runs_host_code()) return own_kernels();
  static std::array<std::atomic<const kernel_table*>, all_policies.size() + 1> loaded{};
  auto& slot = loaded.at(static_cast<std::size_t>(on.policy()));
  // Threads that race here are given the same library.
  if (slot.load() == nullptr) slot.store(load_module(on));
  return *slot.load();
}

}  // namespace heddle::detail::fusion
