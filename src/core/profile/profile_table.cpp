#include "core/profile/profile_table.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <vector>

#include "core/base/text.hpp"
#include "core/memory/pool.hpp"
#include "core/profile/regions.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

std::string time_text(double seconds) {
  if (seconds < 1e-3) return formatted("{:.1f} us", seconds * 1e6);
  return seconds < 1 ? formatted("{:.2f} ms", seconds * 1e3) : formatted("{:.3f} s", seconds);
}

/// As "  1.5 GiB, 3210 GB/s, 67% of peak", or nothing.
std::string traffic_text(activity what, std::size_t bytes, double seconds, double peak) {
  if (bytes == 0 || seconds <= 0) return "";
  const double rate = static_cast<double>(bytes) / seconds;
  const std::string share =
      what == activity::kernel && peak > 0 ? formatted(", {:.0f}% of peak", 100 * rate / peak) : "";
  return formatted("  {}, {:.1f} GB/s{}", size_text(bytes), rate / 1e9, share);
}

void print_line(const std::string& text) { std::fputs((text + '\n').c_str(), stderr); }

}  // namespace

std::string label_of(const sample& done) {
  if (done.what == activity::region) return done.region->name;
  if (done.kernel != nullptr)
    return *done.kernel->name != '\0' ? done.kernel->name : location_text(done.kernel->where);
  constexpr std::array labels{
      "",     "copy host to device", "copy device to host", "copy device to device", "copy host to host",
      "fill", "host waiting"};
  return labels.at(static_cast<std::size_t>(done.what));
}

void profile_table::total::add(const total& more) {
  calls += more.calls;
  seconds += more.seconds;
  bytes += more.bytes;
  lacks_bytes |= more.lacks_bytes;
}

void profile_table::add(const sample& done) {
  const bool is_work = done.what != activity::region && done.what != activity::wait;
  for (const region_node* around = done.region; around != nullptr; around = around->parent)
    regions_[around].device_seconds += is_work ? done.seconds : 0;
  if (done.what == activity::region) {
    ++regions_[done.region].calls;
    regions_[done.region].host_seconds += done.seconds;
    return;
  }
  auto& [device, all] = devices_[done.device->name];
  device = done.device;
  all[{done.what, label_of(done)}][done.region].add({1, done.seconds, done.bytes, done.bytes == 0});
}

std::vector<std::pair<const region_node*, region_total>> profile_table::listed_regions() const {
  std::vector<std::pair<const region_node*, region_total>> listed{regions_.begin(), regions_.end()};
  std::ranges::sort(listed, {}, [](const auto& each) {
    std::vector<std::size_t> numbers;
    for (const region_node* around = each.first; around != nullptr; around = around->parent)
      numbers.insert(numbers.begin(), around->number);
    return numbers;
  });
  return listed;
}

profile_totals profile_table::totals() const {
  profile_totals result;
  for (const auto& [region, sum] : listed_regions()) result.regions.emplace_back(sum).path = region->path;
  for (const auto& [name, entry] : devices_) {
    for (const auto& [key, in_regions] : entry.second) {
      if (key.first == activity::wait) continue;
      for (const auto& [region, sum] : in_regions) {
        result.work.push_back({.name = key.second,
                               .region = region != nullptr ? region->path : "",
                               .device = entry.first->handle(),
                               .calls = sum.calls,
                               .seconds = sum.seconds,
                               .bytes = sum.known_bytes()});
      }
    }
  }
  std::ranges::stable_sort(result.work, {}, &work_total::region);
  return result;
}

void profile_table::print_regions() const {
  if (regions_.empty()) return;
  const auto indented = [](const region_node* region) {
    return std::string(2 * static_cast<std::size_t>(region->depth + 1), ' ') + region->name;
  };
  std::size_t width = 7;
  for (const auto& [region, sum] : regions_) width = std::max(width, indented(region).size());
  print_line(formatted("\n{:<{}} {:>9} {:>11} {:>11}", "regions", width, "calls", "host", "device"));
  for (const auto& [region, sum] : listed_regions()) {
    print_line(formatted("{:<{}} {:>9} {:>11} {:>11}", indented(region), width, sum.calls,
                         time_text(sum.host_seconds), time_text(sum.device_seconds)));
  }
}

void profile_table::print_device(device_state& device, const rows& all) {
  std::vector<std::pair<rows::key_type, total>> listed;
  std::size_t width = device.name.size();
  for (const auto& [key, in_regions] : all) {
    total& sum = listed.emplace_back(key, total{}).second;
    for (const auto& [region, part] : in_regions) sum.add(part);
    width = std::max(width, key.second.size() + 2);
  }
  std::ranges::stable_sort(listed, {},
                           [](const auto& row) { return std::pair{row.first.first, -row.second.seconds}; });

  const double peak = device.properties.peak_bandwidth;
  print_line(formatted("\n{:<{}} {:>9} {:>11} {:>11}{}", device.name, width, "calls", "time", "each",
                       peak > 0 ? formatted("  its memory's peak is {:.0f} GB/s", peak / 1e9) : ""));
  for (const auto& [key, sum] : listed) {
    print_line(formatted("  {:<{}} {:>9} {:>11} {:>11}{}", key.second, width - 2, sum.calls,
                         time_text(sum.seconds), time_text(sum.seconds / static_cast<double>(sum.calls)),
                         traffic_text(key.first, sum.known_bytes(), sum.seconds, peak)));
  }
  for (const memory kind : all_memory_kinds) {
    const std::size_t most = pool_for(device, kind).statistics().peak;
    if (most > 0) print_line(formatted("  peak of {} memory: {}", to_string(kind), size_text(most)));
  }
}

void profile_table::print(double elapsed) const {
  print_line(formatted("heddle: profile of {}", time_text(elapsed)));
  print_regions();
  for (const auto& [name, entry] : devices_) print_device(*entry.first, entry.second);
}

}  // namespace heddle::detail
