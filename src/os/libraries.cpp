#include "os/libraries.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <system_error>

namespace heddle::os {
namespace {

// The loader's path may be relative, so resolve it before the program can change directory.
[[gnu::constructor]] void find_library_folder() { library_folder(); }

std::vector<std::string> candidates(const library_search& search) {
  if (!search.chosen.empty()) return {search.chosen};
  std::vector<std::string> paths = search.names;
  for (const std::filesystem::path home : search.homes) {
    if (!home.is_absolute()) continue;
    for (const char* folder : {"lib64", "lib"}) {
      for (const std::string& name : search.names) paths.push_back(home / folder / name);
    }
  }
  return paths;
}

}  // namespace

void* library::symbol(const std::string& name) const { return dlsym(handle_, name.c_str()); }

std::string find_library(const library_search& search, const std::function<bool(const library&)>& take) {
  std::string complaint;
  for (const std::string& path : candidates(search)) {
    void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle != nullptr && take(library{handle})) return {};
    const char* said = dlerror();
    if (complaint.empty()) complaint = said != nullptr ? said : path + " lacks a function";
  }
  return complaint;
}

void* loaded_symbol(const char* name) { return dlsym(RTLD_DEFAULT, name); }

std::string library_holding(const void* code) {
  Dl_info found{};
  return dladdr(code, &found) != 0 ? found.dli_fname : "";
}

const std::string& library_folder() {
  static const auto* const folder = [] {
    std::error_code ignored;
    const std::string own = library_holding(reinterpret_cast<const void*>(&find_library_folder));
    return new std::string{std::filesystem::canonical(own, ignored).parent_path()};
  }();
  return *folder;
}

}  // namespace heddle::os
