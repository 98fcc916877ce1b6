// Every call that the core makes to the operating system.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace heddle::detail::os {

/// Pages that nothing has touched yet, or null.
void* map_pages(std::size_t bytes);
void unmap_pages(void* pages, std::size_t bytes);

struct memory_size {
  std::size_t free;
  std::size_t total;
};
memory_size host_memory();

std::string processor_name();
std::string processor_architecture();

/// Empty if it isn't set.
std::string_view environment(const char* name);

/// The absolute path of the folder that holds the core library.
const std::string& library_folder();

/// Loads a library for the life of the process. Returns the symbol, or null and the loader's complaint.
void* load_symbol(const std::string& path, const char* symbol, std::string& complaint);

/// Runs `handler` in the child of every later fork.
void after_fork(void (*handler)());

}  // namespace heddle::detail::os
