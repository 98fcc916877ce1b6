// Finding a device's kernels.
#include <fmt/core.h>

#include <array>
#include <atomic>
#include <filesystem>
#include <string>

#include "core/device_state.hpp"
#include "core/internals.hpp"
#include "core/os.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {
namespace {

const kernel_table* load_module(const device& on) {
  const std::string path =
      fmt::format("{}/libheddle_tensor_{}.so", os::library_folder(), to_string(on.policy()));
  const auto unfit = [&](std::string_view why) {
    return error{errc::no_kernel_image,
                 fmt::format("this operation on tensors of {} needs {}, which {}", on.name(), path, why),
                 "Build and install all of Heddle's targets, from one release."};
  };
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) throw unfit("is missing");
  std::string complaint;
  void* entry = os::load_symbol(path, "heddle_tensor_kernels", complaint);
  if (entry == nullptr) throw unfit("doesn't load: " + complaint);
  const kernel_table* table = reinterpret_cast<decltype(&heddle_tensor_kernels)>(entry)();
  if (table->version != kernel_table_version || table->release != version()) {
    throw unfit(fmt::format("is from another release of Heddle ({} with interface {}, not {} with {})",
                            table->release, table->version, version(), kernel_table_version));
  }
  return table;
}

}  // namespace

const kernel_table& kernels_for(const device& on) {
  if (state_of(on, {}).runs_host_code()) return own_kernels();
  static std::array<std::atomic<const kernel_table*>, static_cast<std::size_t>(policy::sim)> loaded{};
  auto& slot = loaded.at(static_cast<std::size_t>(on.policy()));
  // Threads that race here are given the same library.
  if (slot.load() == nullptr) slot.store(load_module(on));
  return *slot.load();
}

}  // namespace heddle::detail::fusion
