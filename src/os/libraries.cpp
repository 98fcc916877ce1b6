#include "os/libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "os/process.hpp"
#include "support/split.hpp"

namespace heddle::os {
namespace {

// The loader's path may be relative, so resolve it before the program can change directory.
[[gnu::constructor]] void find_library_folder() { library_folder(); }

std::vector<std::string> candidates(const library_search& search) {
  if (!search.chosen.empty()) return {search.chosen};
  std::vector<std::string> paths = search.names;
  std::vector<std::string> homes = search.homes;
  for (const std::string& package : search.packages) {
    for (std::string& home : in_packages(package)) homes.push_back(std::move(home));
  }
  for (const std::filesystem::path home : homes) {
    if (!home.is_absolute()) continue;
    for (const char* folder : {"lib64", "lib"}) {
      for (const std::string& name : search.names) paths.push_back(home / folder / name);
    }
  }
  return paths;
}

}  // namespace

void* library::symbol(const std::string& name) const { return dlsym(handle_, name.c_str()); }

std::string library::path() const {
  const link_map* image = nullptr;
  return dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&image)) == 0 ? image->l_name : "";
}

std::vector<std::string> in_packages(const std::string& path) {
  std::vector<std::string> found;
  for (const std::filesystem::path folder : split(environment("HEDDLE_PACKAGE_PATH"), ":")) {
    std::error_code ignored;
    if (folder.is_absolute() && exists(folder / path, ignored)) found.push_back(folder / path);
  }
  return found;
}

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
