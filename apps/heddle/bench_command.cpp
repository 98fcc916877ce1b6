#include "bench_command.hpp"

#include <heddle/heddle.hpp>
#include <nlohmann/json.hpp>
#include <vector>

#include "output.hpp"
#include "probe/probe.hpp"
#include "solve_command.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

struct figure {
  const char* key;
  const char* label;
  double value;
  const char* unit;
};

std::vector<figure> figures_of(const delivery& got) {
  const auto rate = [](const char* key, const char* label, double value) {
    return figure{key, label, value / 1e9, "GB/s"};
  };
  std::vector<figure> all{
      rate("copy_gb_per_s", "copy on the device", got.copy_rate),
      rate("triad_gb_per_s", "loop (a = b + s c)", got.triad_rate),
      rate("dot_gb_per_s", "dot product", got.dot_rate),
      {"launch_us", "launch of a short loop", got.launch_seconds * 1e6, "us"},
      {"reduction_us", "short reduction, to the host", got.reduction_seconds * 1e6, "us"}};
  if (got.ordinary && got.pinned) {
    all.insert(all.end(),
               {rate("upload_gb_per_s", "upload, ordinary memory", got.ordinary->upload),
                rate("download_gb_per_s", "download, ordinary memory", got.ordinary->download),
                rate("pinned_upload_gb_per_s", "upload, pinned memory", got.pinned->upload),
                rate("pinned_download_gb_per_s", "download, pinned memory", got.pinned->download)});
  }
  return all;
}

}  // namespace

void run_bench(const std::string& device, bool json) {
  for (const heddle::device& each : devices_named(device)) {
    const std::string name = each.info().name;
    const std::vector<figure> figures = figures_of(probe(heddle::queue{each}));
    if (json) {
      nlohmann::ordered_json row{{"device", each.name()}, {"name", name}};
      for (const figure& one : figures) row[one.key] = one.value;
      print_json(row);
      continue;
    }
    print_line(heddle::formatted("{}: {}", each.name(), name));
    for (const figure& one : figures)
      print_line(heddle::formatted("  {:<30}{:>9.2f} {}", one.label, one.value, one.unit));
  }
}

}  // namespace command
