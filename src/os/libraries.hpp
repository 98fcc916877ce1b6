// Finding and loading shared libraries. What is loaded stays for the life of the process.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace heddle::os {

class library {
 public:
  explicit library(void* handle) : handle_{handle} {}

  /// Sets `function` to the symbol. Returns whether the library has it.
  template <class Function>
  bool bind(Function*& function, const std::string& name) const {
    function = reinterpret_cast<Function*>(symbol(name));
    return function != nullptr;
  }

  /// The file that it was loaded from.
  std::string path() const;

 private:
  void* symbol(const std::string& name) const;

  void* handle_;
};

struct library_search {
  /// A path or a name. If it isn't empty, nothing else is tried.
  std::string chosen{};
  /// Tried in order, first where the loader looks, which is never the working directory.
  std::vector<std::string> names{};
  /// Then in the `lib64` and `lib` of these folders, leaving out those that aren't absolute.
  std::vector<std::string> homes{};
  /// Last in those of these folders of Python packages, such as "nvidia/cu13".
  std::vector<std::string> packages{};
};

/// Offers each library that loads to `take`, until that returns true. Returns nothing then, and otherwise the
/// loader's first complaint.
std::string find_library(const library_search& search, const std::function<bool(const library&)>& take);

/// Where this relative path exists in the folders of HEDDLE_PACKAGE_PATH, which hold Python packages.
std::vector<std::string> in_packages(const std::string& path);

/// A symbol of any library that is already loaded, or null.
void* loaded_symbol(const char* name);
/// The file that this code was loaded from, or nothing.
std::string library_holding(const void* code);
/// The absolute path of the folder that holds the calling library.
const std::string& library_folder();

}  // namespace heddle::os
