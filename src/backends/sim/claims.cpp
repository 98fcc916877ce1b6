#include "backends/sim/claims.hpp"

#include <algorithm>
#include <set>

#include "backends/sim/report.hpp"
#include "os/faults.hpp"
#include "os/pages.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::sim {
namespace {

constexpr std::size_t most_suspicions = 256;

using claim_index = std::multiset<std::pair<position, allocation*>>;

/// An entry for each claim on a live array, so that a wait looks only at those that it ends.
claim_index& claimed() {
  static auto* const all = new claim_index;
  return *all;
}

template <class Predicate>
void erase_claims(allocation& target, const Predicate& chosen) {
  std::erase_if(target.claims, [&](const claim& each) {
    if (!chosen(each)) return false;
    claimed().erase(claimed().find({each.by.at, &target}));
    return true;
  });
}

finding missing_wait(const allocation& target, const std::byte* address, const actor& who, bool writes,
                     source_location where) {
  return {.kind = bug::missing_wait,
          .what = formatted("the host uses {} before waiting for {}, which {} it",
                            element_text(target, address), actor_text(who), writes ? "writes" : "reads"),
          .array = &target,
          .by = &who,
          .where = where};
}

}  // namespace

void add_claim(const allocation_ptr& target, const claim& added) {
  const auto lock = lock_memory();
  if (target->freed()) return;  // By another thread, while the work was being submitted.
  // A loop that never waits would otherwise pile up claims that the newest one implies.
  erase_claims(*target, [&](const claim& old) {
    return old.by.at.stream == added.by.at.stream && old.by.ticket != added.by.ticket &&
           old.on.bytes.begin == added.on.bytes.begin && old.on.bytes.end == added.on.bytes.end &&
           old.on.writes == added.on.writes && old.on.exact == added.on.exact;
  });
  target->claims.push_back(added);
  claimed().emplace(added.by.at, target.get());
  protect(*target);
}

void end_claims(position finished) {
  const auto lock = lock_memory();
  const position first{finished.stream, 0};
  while (true) {
    const auto next = claimed().lower_bound({first, nullptr});
    if (next == claimed().end() || next->first > finished) return;
    allocation& target = *next->second;
    erase_claims(target, [&](const claim& each) { return each.by.at >= first && each.by.at <= finished; });
    if (target.claims.empty()) target.suspicions.clear();
    protect(target);
  }
}

void drop_claims(allocation& target) {
  erase_claims(target, [](const claim&) { return true; });
  target.claims.shrink_to_fit();
}

void judge_host_access(allocation& target, const os::fault& access, source_location where) {
  if (!target.restricted) return;  // Another thread has opened it since the fault.
  bool suspect = false;
  for (const claim& each : target.claims) {
    if (access.address < each.on.bytes.begin || access.address >= each.on.bytes.end) continue;
    if (each.on.exact && (each.on.writes || access.doing == os::fault::action::write))
      die(missing_wait(target, access.address, each.by, each.on.writes, where), os::call_stack());
    suspect |= each.on.writes;
  }
  if (suspect && target.suspicions.size() < most_suspicions)
    target.suspicions.push_back({access.address, next_ticket(), os::call_stack()});
  const bool reading = access.doing == os::fault::action::read;
  if (!os::protect(access.address, 1, reading ? os::protection::read_only : os::protection::open))
    os::protect(target.data, target.bytes, os::protection::open);  // There are no mappings left to split.
}

void stakeout::watch(const allocation_ptr& target, const actor& who) {
  for (const suspicion& each : target->suspicions) {
    if (each.ticket < who.ticket || !target->holds(each.address)) continue;
    // A fault doesn't say how many bytes were used, so take one number's worth of the element.
    const auto offset = static_cast<std::size_t>(each.address - target->data);
    const std::size_t size = std::min(target->element_size - offset % target->element_size, 8 - offset % 8);
    samples_.push_back({target, each, {each.address, each.address + size}});
  }
}

void stakeout::conclude(const actor& who) const {
  for (const sample& each : samples_) {
    if (!std::equal(each.before.begin(), each.before.end(), each.access.address))
      die(missing_wait(*each.target, each.access.address, who, true, {}), each.access.stack);
  }
}

}  // namespace heddle::detail::sim
