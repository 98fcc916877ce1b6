#include "core/profile/regions.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "core/base/fork_safe_mutex.hpp"
#include "core/device/registry.hpp"
#include "core/queue/timed_scope.hpp"
#include "heddle/profile.hpp"

namespace heddle {

struct detail::open_region {
  sample timing;
};

namespace {

const detail::region_node& region_inside(const detail::region_node* parent, const std::string& name) {
  static auto& mutex = *new detail::fork_safe_mutex;
  static auto& all = *new std::map<std::pair<const detail::region_node*, std::string>, detail::region_node>;
  const std::scoped_lock lock{mutex};
  const auto [found, is_new] = all.try_emplace({parent, name});
  if (is_new) {
    found->second = {.parent = parent,
                     .name = name,
                     .path = parent != nullptr ? parent->path + '/' + name : name,
                     .depth = parent != nullptr ? parent->depth + 1 : 0,
                     .number = all.size()};
  }
  return found->second;
}

}  // namespace

profile_region::profile_region(std::string_view name) {
  if (detail::profiler != nullptr) {
    const detail::region_node& own = region_inside(detail::current_region(), std::string{name});
    timed_ = new detail::open_region{{.what = detail::activity::region,
                                      .device = nullptr,
                                      .kernel = nullptr,
                                      .bytes = 0,
                                      .track = detail::thread_number(),
                                      .start = detail::seconds_now(),
                                      .seconds = 0,
                                      .region = &own}};
    detail::current_region() = &own;
  }
  if (const detail::backend_table* table = detail::table_with_ranges) {
    table->range_begin(std::string{name}.c_str());
    end_range_ = table->range_end;
  }
}

profile_region::~profile_region() {
  if (end_range_ != nullptr) end_range_();
  if (timed_ == nullptr) return;
  const std::unique_ptr<detail::open_region> ended{timed_};
  detail::current_region() = ended->timing.region->parent;
  ended->timing.seconds = detail::seconds_now() - ended->timing.start;
  detail::profiler.load()({.result = ended->timing});
}

}  // namespace heddle
