#include "backends/sim/scheduler.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "backends/sim/claims.hpp"

namespace heddle::detail::sim {
namespace {

/// As on a GPU, a full stream holds the host up until there is room.
constexpr std::size_t most_pending = 1024;
/// The pool asks in passing, and its questions must not finish work that the program forgot to wait for.
constexpr int idle_queries = 3;
constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

}  // namespace

stream& scheduler::open_stream(int device) {
  auto spare =
      std::ranges::find_if(streams_, [&](const stream& s) { return !s.in_use && s.device == device; });
  stream& opened = spare != streams_.end() ? *spare : streams_.emplace_back();
  if (&opened == &streams_.back()) opened.id = streams_.size() - 1;
  opened.device = device;
  opened.in_use = true;
  return opened;
}

stream* scheduler::find_stream(int device, void* handle) {
  if (handle == nullptr) {
    stream*& usual = defaults_.at(static_cast<std::size_t>(device));
    if (usual == nullptr) usual = &open_stream(device);
    return usual;
  }
  const auto found = std::ranges::find_if(streams_, [&](const stream& s) { return &s == handle; });
  return found != streams_.end() && found->in_use && found->device == device ? &*found : nullptr;
}

void scheduler::submit(stream& to, work piece) {
  to.clock.include(known_);
  piece.after = to.clock;
  piece.who.at = {to.id, to.clock[to.id] + 1};
  to.clock.include(piece.who.at);
  for (const use& each : piece.uses) {
    if (each.target->kind != memory::device) add_claim(each.target, {each.on, piece.who});
  }
  const bool is_event = piece.reached != nullptr;
  const bool at_once = is_event && done_.covers(piece.after);
  if (!is_event) to.queries = 0;
  to.pending.push_back(std::move(piece));
  if (at_once) {
    window device;
    run_next(to, device);
  } else if (to.pending.size() > most_pending) {
    const vector_clock goal = to.pending[most_pending / 4].after;
    run_until(goal, no_limit);
  }
}

void scheduler::wait(const vector_clock& goal) {
  run_until(goal, no_limit, true);
  tell_host(goal);
}

bool scheduler::poll(const vector_clock& goal, int& queries) {
  if (queries < idle_queries) {
    ++queries;
  } else {
    run_until(goal, 1 + order_.below(16));
  }
  if (!done_.covers(goal)) return false;
  tell_host(goal);
  return true;
}

void scheduler::run_until(const vector_clock& goal, std::size_t most_pieces, bool awaited) {
  if (done_.covers(goal)) return;
  std::vector<stream*> moving;
  for (stream& each : streams_) {
    if (each.pending.empty()) continue;
    if (goal.covers(each.pending.front().who.at) || order_.below(2) == 0) moving.push_back(&each);
  }
  window device;
  std::vector<stream*> ready;
  while (most_pieces > 0 && !done_.covers(goal)) {
    ready.clear();
    for (stream* each : moving) {
      if (each->pending.empty() || !done_.covers(each->pending.front().after)) continue;
      // Work that the host could be racing with stays put, so that the race can't come out right by luck.
      const work& next = each->pending.front();
      if (goal.covers(next.who.at) || !concerns_host(next)) ready.push_back(each);
    }
    stream& chosen = *ready[order_.below(ready.size())];
    const bool needed = goal.covers(chosen.pending.front().who.at);
    if (needed) --most_pieces;
    run_next(chosen, device, awaited && needed);
  }
}

void scheduler::run_next(stream& from, window& device, bool awaited) {
  const work piece = std::move(from.pending.front());
  from.pending.pop_front();
  done_.include(piece.who.at);
  const auto comes_first = [&](const stream& other) {
    return &other == &from || piece.after.covers(position{other.id, other.clock[other.id]});
  };
  const bool alone = awaited && std::ranges::all_of(streams_, comes_first);
  piece.loses_device ? lose(from.device) : execute(piece, device, order_, alone);
}

void scheduler::lose(int device) {
  lost_.at(static_cast<std::size_t>(device)) = true;
  vector_clock abandoned;
  for (stream& each : streams_) {
    if (each.device != device) continue;
    each.pending.clear();
    abandoned.include(position{each.id, each.clock[each.id]});
  }
  done_.include(abandoned);
  tell_host(abandoned);
}

void scheduler::tell_host(const vector_clock& finished) {
  if (known_.covers(finished)) return;
  known_.include(finished);
  end_claims(known_);
}

}  // namespace heddle::detail::sim
