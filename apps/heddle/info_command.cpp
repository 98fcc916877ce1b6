#include "info_command.hpp"

#include <heddle/heddle.hpp>
#include <heddle/tools.hpp>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "output.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

using nlohmann::ordered_json;

ordered_json to_json(const heddle::device& device) {
  const heddle::device_info info = device.info();
  return {{"device", device.name()},
          {"backend", to_string(device.policy())},
          {"name", info.name},
          {"uuid", info.uuid},
          {"pci_address", info.pci_address},
          {"architecture", info.architecture},
          {"compute_capability", {info.compute_capability_major, info.compute_capability_minor}},
          {"total_memory", info.total_memory},
          {"free_memory", info.free_memory},
          {"constant_memory", info.constant_memory},
          {"peak_bandwidth", info.peak_bandwidth},
          {"multiprocessors", info.multiprocessors},
          {"warp_size", info.warp_size},
          {"max_block_size", info.max_block_size},
          {"max_grid_size", info.max_grid_size},
          {"shared_memory_per_block", info.shared_memory_per_block},
          {"max_shared_memory_per_block", info.max_shared_memory_per_block},
          {"unified_memory", info.unified_memory},
          {"concurrent_unified_access", info.concurrent_unified_access},
          {"pageable_memory_access", info.pageable_memory_access}};
}

void print_as_json() {
  ordered_json backends = ordered_json::array();
  for (const heddle::backend_info& backend : heddle::backends()) {
    backends.push_back({{"name", to_string(backend.policy)},
                        {"available", backend.available},
                        {"reason", backend.available ? ordered_json{} : ordered_json(backend.reason)}});
  }
  ordered_json devices = ordered_json::array();
  for (const heddle::device& device : heddle::devices()) devices.push_back(to_json(device));
  ordered_json tools = ordered_json::array();
  for (const heddle::tool_info& tool : heddle::tools())
    tools.push_back({{"name", tool.name}, {"available", tool.available}, {"detail", tool.detail}});
  print_json(
      {{"version", heddle::version()}, {"backends", backends}, {"devices", devices}, {"tools", tools}});
}

void print_row(std::string_view label, std::string_view text) {
  print_line(heddle::formatted("{:<12}{}", label, text));
}

void print_gpu_details(const heddle::device_info& info) {
  const auto yes_no = [](bool able) { return able ? "yes" : "no"; };
  print_row("", heddle::formatted("{}, compute capability {}.{}, {} multiprocessors, warps of {}",
                                  info.architecture, info.compute_capability_major,
                                  info.compute_capability_minor, info.multiprocessors, info.warp_size));
  print_row("", heddle::formatted("blocks of up to {} threads, grids of up to {}", info.max_block_size,
                                  heddle::formatted("{} x {} x {}", info.max_grid_size[0],
                                                    info.max_grid_size[1], info.max_grid_size[2])));
  print_row("", heddle::formatted("{} of shared memory a block, {} on request",
                                  format_bytes(info.shared_memory_per_block),
                                  format_bytes(info.max_shared_memory_per_block)));
  print_row("", heddle::formatted("unified memory: {}, concurrent access: {}, pageable access: {}",
                                  yes_no(info.unified_memory), yes_no(info.concurrent_unified_access),
                                  yes_no(info.pageable_memory_access)));
  if (info.constant_memory > 0) print_row("", format_bytes(info.constant_memory) + " of constant memory");
  if (info.peak_bandwidth > 0)
    print_row("", heddle::formatted("memory of up to {:.0f} GB/s", info.peak_bandwidth / 1e9));
  if (!info.pci_address.empty()) print_row("", "PCI " + info.pci_address);
  if (!info.uuid.empty()) print_row("", info.uuid);
}

void print_device(const heddle::device& device) {
  const heddle::device_info info = device.info();
  const bool is_cpu = info.warp_size <= 1;
  const std::string threads =
      is_cpu ? heddle::formatted(", {} thread{}", info.multiprocessors, info.multiprocessors == 1 ? "" : "s")
             : "";
  print_row(device.name(),
            heddle::formatted("{}{}, {} free of {}", info.name, threads, format_bytes(info.free_memory),
                              format_bytes(info.total_memory)));
  if (!is_cpu) print_gpu_details(info);
}

void print_as_text() {
  print_line(heddle::formatted("heddle {}", heddle::version()));
  for (const heddle::backend_info& backend : heddle::backends()) {
    if (backend.available) {
      for (const heddle::device& device : heddle::devices(backend.policy)) print_device(device);
    } else {
      print_row(to_string(backend.policy), "unavailable: " + backend.reason);
    }
  }
  for (const heddle::tool_info& tool : heddle::tools())
    print_row(tool.name, (tool.available ? "" : "unavailable: ") + tool.detail);
}

}  // namespace

void run_info(bool json) {
  if (json) {
    print_as_json();
  } else {
    print_as_text();
  }
}

}  // namespace command
