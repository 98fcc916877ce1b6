#include "core/base/sites.hpp"

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <tuple>

#include "core/base/fork_safe_mutex.hpp"

namespace heddle::detail {
namespace {

constexpr std::size_t most_names = 8192;

struct lasting_store {
  fork_safe_mutex mutex;
  std::set<std::string, std::less<>> names;
  std::map<std::tuple<const char*, std::string, int>, site> sites;
};

lasting_store& store() {
  static auto* const all = new lasting_store;
  return *all;
}

const site& lasting_site(std::string_view name, source_location where) {
  const char* lasting = lasting_text(name);
  const std::scoped_lock lock{store().mutex};
  auto& [key, found] = *store().sites.try_emplace({lasting, where.file_name(), where.line()}).first;
  if (found.name == nullptr) found = {.name = lasting, .where = {std::get<1>(key).c_str(), where.line()}};
  return found;
}

}  // namespace

const char* lasting_text(std::string_view text) {
  if (text.empty()) return "";
  const std::scoped_lock lock{store().mutex};
  auto& names = store().names;
  if (const auto found = names.find(text); found != names.end()) return found->c_str();
  return names.size() < most_names ? names.emplace(text).first->c_str() : "";
}

void site_cache::fill(entry& slot, std::string_view name, source_location where) {
  const site& found = lasting_site(name, where);
  slot = {.file = where.file_name(), .name = found.name, .found = &found};
}

}  // namespace heddle::detail
