#include "jit/disk_cache.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "heddle/error.hpp"
#include "jit/cache_entry.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"
#include "support/sizes.hpp"

namespace heddle::detail::jit {
namespace {

constexpr std::uint64_t default_limit = std::uint64_t{256} << 20;

std::uint64_t size_limit() {
  const std::string_view text = os::environment("HEDDLE_CACHE_SIZE");
  if (text.empty()) return default_limit;
  if (const auto size = parse_size(text)) return *size;
  throw error{errc::invalid_argument, formatted("HEDDLE_CACHE_SIZE is \"{}\", which is not a size", text),
              "Write a number of bytes, or one such as 500K, 64M or 2G. 0 turns the cache off."};
}

/// Empty where the user has no home.
std::string cache_root() {
  if (const auto chosen = os::environment("HEDDLE_CACHE_DIR"); !chosen.empty()) return std::string{chosen};
  if (const auto caches = os::environment("XDG_CACHE_HOME"); caches.starts_with('/')) {
    return formatted("{}/heddle", caches);
  }
  const std::string_view home = os::environment("HOME");
  return home.starts_with('/') ? formatted("{}/.cache/heddle", home) : "";
}

/// Removes what was used longest ago. Drafts that a killed process left behind go the same way.
void shrink(const os::private_folder& folder, std::uint64_t limit) {
  auto files = folder.files();
  std::ranges::sort(files, std::greater{}, &os::private_folder::file::last_use);
  std::uint64_t total = 0;
  for (const auto& file : files) {
    total += file.bytes;
    if (total > limit) folder.remove(file.name);
  }
}

}  // namespace

// Writers take no lock: those that race write the same thing, and each replaces the file whole.
std::string cached_on_disk(std::string_view key, const std::function<std::string()>& make) {
  const std::uint64_t limit = size_limit();
  const std::string root = cache_root();
  if (limit == 0 || root.empty()) return make();

  const os::private_folder folder{root, "kernels"};
  const std::string name = entry_name(key);
  if (auto found = unpack_entry(key, folder.read(name, limit))) return std::move(*found);

  std::string made = make();
  if (const std::string entry = pack_entry(key, made); entry.size() <= limit) folder.replace(name, entry);
  shrink(folder, limit);
  return made;
}

}  // namespace heddle::detail::jit
