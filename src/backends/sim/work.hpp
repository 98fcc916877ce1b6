// A kernel, copy or fill that has been put off, and running it.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "backends/sim/actor.hpp"
#include "backends/sim/shuffler.hpp"
#include "backends/sim/uses.hpp"
#include "backends/sim/window.hpp"
#include "core/queue/checks.hpp"
#include "core/queue/stored_task.hpp"

namespace heddle::detail::sim {

using timestamp = std::chrono::steady_clock::time_point;

struct work {
  actor who;
  vector_clock after;  ///< The work that must run first.
  /// It comes after all the work that was submitted before it.
  bool follows_all = false;
  running_kernel running{};
  std::vector<use> uses;

  // It is a kernel, a copy, a fill, or the moment at which an event is reached.
  std::optional<stored_task<host_task>> task;
  void* scratch = nullptr;
  decoys swapped;
  bool loses_device = false;

  std::optional<transfer> moved;
  bool is_fill = false;

  std::shared_ptr<timestamp> reached;
};

work kernel_work(int device, const host_job& job);
/// Empty if the transfer shows a bug, which is then left for its queue's next wait.
std::optional<work> transfer_work(int device, const transfer& what, bool is_fill);

/// Whether the host can reach any of its memory.
bool concerns_host(const work& piece);

/// Only one piece runs at a time. `alone` says that no other queue's work can race with it, now or later.
void execute(const work& piece, window& device, shuffler& order, bool alone);

}  // namespace heddle::detail::sim
