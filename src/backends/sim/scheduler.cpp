#include "backends/sim/scheduler.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "backends/sim/claims.hpp"
#include "backends/sim/history.hpp"

namespace heddle::detail::sim {
namespace {

/// As on a GPU, a full stream holds the host up until there is room.
constexpr std::size_t most_pending = 1024;
/// The pool asks in passing, and its questions must not finish work that the program forgot to wait for.
constexpr int idle_queries = 3;
/// How many streams that a wait doesn't need may move during it.
constexpr std::size_t most_bystanders = 16;
constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

}  // namespace

stream& scheduler::open_stream(int device) {
  std::vector<stream*>& spare = spare_.at(static_cast<std::size_t>(device));
  if (spare.empty()) {
    stream& made = streams_.emplace_back();
    made.id = streams_.size() - 1;
    made.device = device;
    handles_.insert(&made);
    spare.push_back(&made);
  }
  stream& opened = *spare.back();
  spare.pop_back();
  opened.in_use = true;
  return opened;
}

void scheduler::close_stream(stream& ended) {
  wait(ended.clock);
  ended.clock = {};
  ended.in_use = false;
  spare_.at(static_cast<std::size_t>(ended.device)).push_back(&ended);
}

stream* scheduler::find_stream(int device, void* handle) {
  if (handle == nullptr) {
    stream*& usual = defaults_.at(static_cast<std::size_t>(device));
    if (usual == nullptr) usual = &open_stream(device);
    return usual;
  }
  if (!handles_.contains(handle)) return nullptr;
  auto* found = static_cast<stream*>(handle);
  return found->in_use && found->device == device ? found : nullptr;
}

void scheduler::submit(stream& to, work piece) {
  to.clock.forget_if([&](position each) { return each.step <= streams_[each.stream].known; });
  piece.after = to.clock;
  const auto is_latest = [&](position each) { return each.step == streams_[each.stream].submitted; };
  piece.follows_all = static_cast<std::size_t>(std::ranges::count_if(to.clock, is_latest)) == not_waited_for_;

  if (latest_.stream != to.id) latest_elsewhere_ = latest_.step;
  piece.who.at = latest_ = {to.id, latest_.step + 1};
  if (to.known == to.submitted) ++not_waited_for_;
  to.submitted = latest_.step;
  to.clock.include(latest_);
  for (const use& each : piece.uses) {
    if (each.target->kind != memory::device) add_claim(each.target, {each.on, piece.who});
  }
  const bool is_event = piece.reached != nullptr;
  const bool at_once = is_event && latest_undone(piece.after) == 0;
  if (!is_event) to.queries = 0;
  if (to.pending.empty()) {
    to.place_among_busy = busy_.size();
    busy_.push_back(&to);
  }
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
  for (const position each : goal) tell_host(each);
}

bool scheduler::poll(const vector_clock& goal, int& queries) {
  if (queries < idle_queries) {
    ++queries;
  } else {
    run_until(goal, 1 + order_.below(16));
  }
  if (latest_undone(goal) != 0) return false;
  for (const position each : goal) tell_host(each);
  return true;
}

std::uint64_t scheduler::latest_undone(const vector_clock& clock) const {
  std::uint64_t latest = 0;
  for (const position each : clock) {
    if (each.step > streams_[each.stream].done) latest = std::max(latest, each.step);
  }
  return latest;
}

void scheduler::consider(stream& moving, const vector_clock& goal, movers& all) const {
  if (moving.pending.empty()) return;
  const work& next = moving.pending.front();
  // Work that the host could be racing with stays put, so that the race can't come out right by luck.
  if (!goal.covers(next.who.at) && concerns_host(next)) return;
  if (const std::uint64_t obstacle = latest_undone(next.after); obstacle != 0) {
    all.blocked.emplace(obstacle, &moving);
  } else {
    all.ready.push_back(&moving);
  }
}

void scheduler::run_until(const vector_clock& goal, std::size_t most_pieces, bool awaited) {
  movers all;
  std::size_t streams_left = 0;
  for (const position each : goal) {
    if (each.step <= streams_[each.stream].done) continue;
    ++streams_left;
    consider(streams_[each.stream], goal, all);
  }
  if (streams_left == 0) return;
  const std::size_t first = busy_.size() > most_bystanders ? order_.below(busy_.size()) : 0;
  for (std::size_t k = 0; k < std::min(busy_.size(), most_bystanders); ++k) {
    stream& other = *busy_[(first + k) % busy_.size()];
    if (!goal.covers(other.pending.front().who.at) && order_.below(2) == 0) consider(other, goal, all);
  }

  window device;
  while (most_pieces > 0 && streams_left > 0) {
    std::swap(all.ready[order_.below(all.ready.size())], all.ready.back());
    stream& chosen = *all.ready.back();
    all.ready.pop_back();
    const position at = chosen.pending.front().who.at;
    const bool needed = goal.covers(at);
    if (needed) --most_pieces;
    run_next(chosen, device, awaited && needed);
    if (lost(chosen.device)) return run_until(goal, most_pieces, awaited);  // Its work is all gone.
    if (goal[at.stream] == at.step) --streams_left;
    consider(chosen, goal, all);
    while (const auto woken = all.blocked.extract(at.step)) consider(*woken.mapped(), goal, all);
  }
}

void scheduler::run_next(stream& from, window& device, bool awaited) {
  const work piece = std::move(from.pending.front());
  from.pending.pop_front();
  if (from.pending.empty()) note_idle(from);
  from.done = piece.who.at.step;
  const bool alone =
      awaited && piece.follows_all && latest_.stream == from.id && latest_elsewhere_ < from.done;
  piece.loses_device ? lose(from.device) : execute(piece, device, order_, alone);
}

void scheduler::note_idle(stream& emptied) {
  busy_.back()->place_among_busy = emptied.place_among_busy;
  busy_[emptied.place_among_busy] = busy_.back();
  busy_.pop_back();
}

void scheduler::lose(int device) {
  lost_.at(static_cast<std::size_t>(device)) = true;
  for (stream& each : streams_) {
    if (each.device != device) continue;
    if (!each.pending.empty()) note_idle(each);
    each.pending.clear();
    each.done = each.submitted;
    tell_host({each.id, each.submitted});
  }
}

void scheduler::tell_host(position finished) {
  stream& of = streams_[finished.stream];
  if (finished.step <= of.known) return;
  of.known = finished.step;
  if (of.known == of.submitted) --not_waited_for_;
  history::note_wait(finished, latest_.step);
  end_claims(finished);
}

}  // namespace heddle::detail::sim
