#include "core/profile/profile_table.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

#include "core/base/text.hpp"
#include "core/memory/pool.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

std::string time_text(double seconds) {
  if (seconds < 1e-3) return formatted("{:.1f} us", seconds * 1e6);
  return seconds < 1 ? formatted("{:.2f} ms", seconds * 1e3) : formatted("{:.3f} s", seconds);
}

}  // namespace

std::string label_of(const sample& done) {
  if (done.kernel != nullptr)
    return *done.kernel->name != '\0' ? done.kernel->name : location_text(done.kernel->where);
  constexpr std::array labels{
      "",     "copy host to device", "copy device to host", "copy device to device", "copy host to host",
      "fill", "host waiting"};
  return labels.at(static_cast<std::size_t>(done.what));
}

void profile_table::add(const sample& done) {
  auto& [device, all] = devices_[done.device->name];
  device = done.device;
  total& sum = all[{done.what, label_of(done)}];
  ++sum.calls;
  sum.bytes += done.bytes;
  sum.seconds += done.seconds;
}

void profile_table::print_device(device_state& device, const totals& all) {
  std::vector<const totals::value_type*> rows;
  std::size_t width = device.name.size();
  for (const auto& row : all) {
    rows.push_back(&row);
    width = std::max(width, row.first.second.size() + 2);
  }
  std::ranges::stable_sort(rows, {},
                           [](const auto* row) { return std::pair{row->first.first, -row->second.seconds}; });

  std::fputs(formatted("\n{:<{}} {:>9} {:>11} {:>11}\n", device.name, width, "calls", "time", "each").c_str(),
             stderr);
  for (const auto* row : rows) {
    const total& sum = row->second;
    const std::string moved = sum.bytes > 0 ? "  " + size_text(sum.bytes) : "";
    std::fputs(
        formatted("  {:<{}} {:>9} {:>11} {:>11}{}\n", row->first.second, width - 2, sum.calls,
                  time_text(sum.seconds), time_text(sum.seconds / static_cast<double>(sum.calls)), moved)
            .c_str(),
        stderr);
  }
  for (const memory kind : all_memory_kinds) {
    const std::size_t peak = pool_for(device, kind).statistics().peak;
    if (peak > 0)
      std::fputs(formatted("  peak of {} memory: {}\n", to_string(kind), size_text(peak)).c_str(), stderr);
  }
}

void profile_table::print(double elapsed) const {
  std::fputs(formatted("heddle: profile of {}\n", time_text(elapsed)).c_str(), stderr);
  for (const auto& [name, entry] : devices_) print_device(*entry.first, entry.second);
}

}  // namespace heddle::detail
