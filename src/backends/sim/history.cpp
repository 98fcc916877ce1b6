#include "backends/sim/history.hpp"
#include "support/formatted.hpp"

#include <algorithm>
#include <deque>
#include <map>

namespace heddle::detail::sim {
namespace {

/// Work further back than this is taken to be ordered before the present.
constexpr std::size_t most_launches = 4096;

struct launch_record {
  stamp start;
  actor who;
  /// The latest step of any stream when the host came to know that it had finished.
  std::uint64_t known_at = ~std::uint64_t{0};

  bool precedes(const actor& later, const vector_clock& after) const {
    return known_at < later.at.step || after.covers(who.at);
  }
};

struct iteration_record {
  index_t unit;
  index_t item;
};

struct records {
  std::deque<launch_record> launches;
  std::map<position, launch_record*> not_waited_for;
  std::vector<iteration_record> iterations;  ///< Those of the latest launch, by serial number.
};

records& kept() {
  static auto* const all = new records;
  return *all;
}

const launch_record& launch_of(stamp earlier) {
  return *std::prev(std::ranges::upper_bound(kept().launches, earlier, {}, &launch_record::start));
}

}  // namespace

void history::number_iteration() {
  auto& [launches, not_waited_for, iterations] = kept();
  if (next_serial == launch_start_) {
    if (launches.size() == most_launches) {
      not_waited_for.erase(launches.front().who.at);
      launches.pop_front();
    }
    const auto oldest_rival = std::ranges::find_if(
        launches, [&](const launch_record& each) { return !each.precedes(who_, after_); });
    if (oldest_rival != launches.end()) horizon_ = oldest_rival->start;
    launches.push_back({launch_start_, who_});
    not_waited_for.emplace(who_.at, &launches.back());
    iterations.clear();
  }
  iterations.push_back({running_.unit, running_.item});
  running_.serial = next_serial;
  next_serial += stamp{1} << how::bits;
}

bool history::follows_launch_of(stamp earlier) const { return launch_of(earlier).precedes(who_, after_); }

void history::note_wait(position finished, std::uint64_t latest) {
  auto& all = kept().not_waited_for;
  for (auto next = all.lower_bound({finished.stream, 0}); next != all.end() && next->first <= finished;
       next = all.erase(next)) {
    next->second->known_at = latest;
  }
}

const actor& history::actor_of(stamp earlier) { return launch_of(earlier).who; }

std::string history::iteration_text(stamp access) const {
  const auto [unit, item] = kept().iterations.at((access - launch_start_) >> how::bits);
  return item < 0 ? formatted("iteration {}", unit) : formatted("iteration {} in group {}", item, unit);
}

}  // namespace heddle::detail::sim
