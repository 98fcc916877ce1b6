#include "backends/sim/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace heddle::detail::sim {
namespace {

/// Work further back than this is taken to be ordered before the present.
constexpr std::size_t most_launches = 4096;

struct launch_record {
  stamp start;
  actor who;
};

struct iteration_record {
  index_t unit;
  index_t item;
};

struct records {
  std::deque<launch_record> launches;
  std::vector<iteration_record> iterations;  ///< Those of the latest launch, by serial number.
};

records& kept() {
  static auto* const all = new records;
  return *all;
}

}  // namespace

void history::number_iteration() {
  auto& [launches, iterations] = kept();
  if (next_serial == launch_start_) {
    if (launches.size() == most_launches) launches.pop_front();
    const auto oldest_rival = std::ranges::find_if(
        launches, [&](const launch_record& each) { return !after_.covers(each.who.at); });
    if (oldest_rival != launches.end()) horizon_ = oldest_rival->start;
    launches.push_back({launch_start_, who_});
    iterations.clear();
  }
  iterations.push_back({running_.unit, running_.item});
  running_.serial = next_serial;
  next_serial += stamp{1} << how::bits;
}

const actor& history::actor_of(stamp earlier) {
  return std::prev(std::ranges::upper_bound(kept().launches, earlier, {}, &launch_record::start))->who;
}

std::string history::iteration_text(stamp access) const {
  const auto [unit, item] = kept().iterations.at((access - launch_start_) >> how::bits);
  return item < 0 ? fmt::format("iteration {}", unit) : fmt::format("iteration {} in group {}", item, unit);
}

}  // namespace heddle::detail::sim
