// Memory that the host can reach, while work that it hasn't waited for may be using it.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "backends/sim/actor.hpp"
#include "backends/sim/memory.hpp"
#include "os/faults.hpp"

namespace heddle::detail::sim {

/// Closes the bytes to the host until it has waited for the work.
void add_claim(const allocation_ptr& target, const claim& added);
/// Ends the claims of a stream's work up to `finished`.
void end_claims(position finished);
/// Forgets the claims on an array that is being freed. Needs the lock.
void drop_claims(allocation& target);

/// Reports the host's access if it conflicts with a claim, and otherwise lets it through. Needs the lock.
void judge_host_access(allocation& target, const os::fault& access, source_location where);

/// Settles suspicions, by comparing the bytes that the host used before and after a piece of work.
class stakeout {
 public:
  /// `target` is open, and `who` is about to run.
  void watch(const allocation_ptr& target, const actor& who);
  /// Reports the first change.
  void conclude(const actor& who) const;

 private:
  struct sample {
    allocation_ptr target;
    suspicion access;
    std::vector<std::byte> before;
  };
  std::vector<sample> samples_;
};

}  // namespace heddle::detail::sim
