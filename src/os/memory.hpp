// The host's memory, and how much of it the process may use.
#pragma once

#include <cstddef>
#include <string>

namespace heddle::os {

/// Pages that nothing has touched yet, or null.
void* map_pages(std::size_t bytes);
void unmap_pages(void* pages, std::size_t bytes);

struct memory_size {
  std::size_t free;
  std::size_t total;
};
/// Within the limits of the process's control groups. A test names another `root` for /proc and /sys.
memory_size host_memory(const std::string& root = "");
/// Whether those limits leave room for `bytes`, beside `held` that may not have been touched yet. The system
/// grants more, and kills the process when it uses them.
bool groups_allow(std::size_t bytes, std::size_t held, const std::string& root = "");

}  // namespace heddle::os
