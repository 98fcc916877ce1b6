#include "jit/shipped.hpp"

#include <algorithm>
#include <utility>

#include "heddle/error.hpp"
#include "jit/cache_entry.hpp"
#include "jit/library.hpp"
#include "os/files.hpp"
#include "os/libraries.hpp"
#include "os/process.hpp"
#include "os/trusted_files.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::jit {
namespace {

/// An entry for this target says that the source doesn't compile. A text is then tried in its next form,
/// which is the one that was saved.
constexpr std::string_view no_target = "none";

/// The translators' `#line` directives name the user's files, which lie elsewhere on another machine.
std::string without_folders(std::string_view source) {
  std::string kept;
  while (!source.empty()) {
    const std::string_view line = source.substr(0, std::min(source.find('\n'), source.size() - 1) + 1);
    source.remove_prefix(line.size());
    const std::size_t quote = line.find('"');
    const std::size_t slash = line.rfind('/');
    if (line.starts_with("#line ") && slash != std::string_view::npos && quote < slash) {
      kept.append(line.substr(0, quote + 1)).append(line.substr(slash + 1));
    } else {
      kept.append(line);
    }
  }
  return kept;
}

std::string key_for(const shippable& kernel, std::string_view target) {
  return formatted("shipped by {}\n{}\n{}\n{}\n{}", HEDDLE_VERSION_STRING, kernel_library_digest(), target,
                   kernel.settings, without_folders(kernel.source));
}

std::string named_folder() { return std::string{os::environment("HEDDLE_SHIPPED_KERNELS")}; }

/// Empty if the program has none.
std::string shipped_folder() {
  if (std::string named = named_folder(); !named.empty()) return named;
  for (const std::string& home : {os::program_folder(), os::library_folder()}) {
    if (std::string folder = home + "/heddle-kernels"; !home.empty() && !os::file_stamp(folder).empty())
      return folder;
  }
  return {};
}

std::string save_all(const shippable& kernel, const std::function<std::string(const std::string&)>& compile) {
  const auto save = [&](std::string_view target, std::string_view code) {
    const std::string key = key_for(kernel, target);
    os::publish_file(std::string{os::environment("HEDDLE_SAVE_KERNELS")}, entry_name(key),
                     pack_entry(key, code));
  };
  try {
    std::string own = compile(kernel.suitable.front());
    save(kernel.suitable.front(), own);
    for (const std::string& target : kernel.saved) {
      if (target != kernel.suitable.front()) save(target, compile(target));
    }
    return own;
  } catch (const error& failure) {
    if (failure.code() == errc::compile_failed) save(no_target, failure.vendor_text());
    throw;
  }
}

}  // namespace

bool saves_kernels() { return !os::environment("HEDDLE_SAVE_KERNELS").empty(); }

std::string shipped_or_compiled(const shippable& kernel,
                                const std::function<std::string(const std::string&)>& compile) {
  if (saves_kernels()) return save_all(kernel, compile);
  const std::string path = shipped_folder();
  if (path.empty()) return compile(kernel.suitable.front());

  os::trusted_folder folder{path};
  if (!folder.obstacle().empty() && !named_folder().empty()) {
    throw error{errc::file, formatted("can't use HEDDLE_SHIPPED_KERNELS: {}", folder.obstacle())};
  }
  const auto find = [&](std::string_view target) {
    const std::string key = key_for(kernel, target);
    return unpack_entry(key, folder.read(entry_name(key)));
  };
  for (const std::string& target : kernel.suitable) {
    if (std::optional<std::string> code = find(target)) return std::move(*code);
  }
  try {
    return compile(kernel.suitable.front());
  } catch (const error& failure) {
    if (failure.code() != errc::unsupported) throw;
    if (const std::optional<std::string> log = find(no_target)) {
      throw error{errc::compile_failed,
                  "the kernel didn't compile when the program's kernels were saved",
                  *log,
                  {.where = failure.where(), .vendor_text = *log}};
    }
    const std::string lack =
        folder.obstacle().empty()
            ? formatted("{} lacks this kernel in the version that the launch needs on {}", path,
                        kernel.suitable.front())
            : formatted("the shipped kernels can't be used: {}", folder.obstacle());
    throw error{
        errc::unsupported, formatted("{}, so it needs a compiler", lack),
        formatted("Make this launch while HEDDLE_SAVE_KERNELS is set, with the same release of Heddle, "
                  "and ship that folder. Save again after a kernel's file is renamed or its lines move.\n{}",
                  failure.what())};
  }
}

std::optional<tool_info> describe_shipped_kernels() {
  const std::string path = shipped_folder();
  if (path.empty()) return std::nullopt;
  const os::trusted_folder folder{path};
  const bool usable = folder.obstacle().empty();
  return tool_info{"shipped", usable, usable ? path : folder.obstacle()};
}

}  // namespace heddle::detail::jit
