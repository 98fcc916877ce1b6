// How much memory the process may have, and mapping it.
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>

#include "os/memory.hpp"
#include "os/process.hpp"

namespace heddle::os {
namespace {

std::size_t number_in(const std::string& path, std::string_view key = "") {
  return std::strtoull(proc_field(path, key).c_str(), nullptr, 10);
}

/// The names that differ between the two versions of control groups.
struct group_files {
  std::string_view controller;
  const char* mount;
  const char* limit;
  const char* usage;
  const char* stat_prefix;
};

constexpr group_files versions[] = {
    {"::", "/sys/fs/cgroup", "/memory.max", "/memory.current", ""},
    {":memory:", "/sys/fs/cgroup/memory", "/memory.limit_in_bytes", "/memory.usage_in_bytes", "total_"}};

/// What the tightest of the process's control groups and their ancestors allows.
memory_size group_allowance(const std::string& root) {
  constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max() / 4;
  memory_size least{unlimited, unlimited};
  std::ifstream groups{root + "/proc/self/cgroup"};
  for (std::string line; std::getline(groups, line);) {
    for (const group_files& files : versions) {
      const std::size_t at = line.find(':');
      if (at == std::string::npos || line.compare(at, files.controller.size(), files.controller) != 0)
        continue;
      // A container may see only the end of this path, at the top of the mount.
      for (std::string path = line.substr(at + files.controller.size());; path.erase(path.rfind('/'))) {
        const std::string folder = std::string{root}.append(files.mount).append(path);
        if (const std::size_t limit = number_in(folder + files.limit); limit > 0 && limit < unlimited) {
          std::size_t room = limit;
          for (const std::string cache : {"active_file ", "inactive_file "})
            room += number_in(folder + "/memory.stat", files.stat_prefix + cache);
          room -= std::min(room, number_in(folder + files.usage));
          least = {.free = std::min({least.free, room, limit}), .total = std::min(least.total, limit)};
        }
        if (path.find('/') == std::string::npos) break;
      }
    }
  }
  return least;
}

std::size_t meminfo_bytes(const std::string& root, std::string_view key) {
  return number_in(root + "/proc/meminfo", key) * 1024;
}

}  // namespace

memory_size host_memory(const std::string& root) {
  const memory_size allowed = group_allowance(root);
  return {.free = std::min(allowed.free, meminfo_bytes(root, "MemAvailable")),
          .total = std::min(allowed.total, meminfo_bytes(root, "MemTotal"))};
}

bool groups_allow(std::size_t bytes, std::size_t held, const std::string& root) {
  const memory_size allowed = group_allowance(root);
  const std::size_t swap = meminfo_bytes(root, "SwapFree");
  return bytes <= allowed.free + swap && held + bytes <= allowed.total + swap;
}

void* map_pages(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, bytes, MADV_HUGEPAGE);
  return pages;
}

void unmap_pages(void* pages, std::size_t bytes) { munmap(pages, bytes); }

}  // namespace heddle::os
