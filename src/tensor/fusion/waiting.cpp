#include "tensor/fusion/waiting.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/internals.hpp"
#include "tensor/fusion/evaluate.hpp"

namespace heddle::detail::fusion {
namespace {

/// Every write looks through the waiting tensors, so past this many the older half is evaluated.
constexpr std::size_t most_waiting = 256;

/// Indices that nothing has used are checked once there are more than this.
constexpr std::size_t most_checks = 16;

/// What a failed capture has made has no values.
bool can_run(const node& step) { return !step.fate || *step.fate != graph_fate::failed; }

bool still_waits(const node_ptr& step) {
  return step && step->tensor_count > 0 && !step->is_stored() && can_run(*step);
}

/// Looking for dead inputs costs about as much as computing this many bytes.
constexpr std::size_t bytes_between_sheddings = std::size_t{256} << 10U;

/// Adds the stored nodes under `x` that no tensor refers to.
void find_orphans(const node& x, std::set<const node*>& found) {
  walk(x, [&](const node& each) {
    if (each.is_stored() && each.tensor_count == 0) found.insert(&each);
    return true;
  });
}

/// The steps that keep more than `factor` times their own size in memory that nothing else needs.
/// A later allocation evaluates those that keep over twice their size, or any at all when memory runs out.
std::vector<node_ptr> hoarders(std::vector<node_ptr> steps, std::size_t factor) {
  std::set<const node*> orphans;
  for (const node_ptr& step : steps) find_orphans(*step, orphans);
  std::map<const storage*, long> orphans_on;
  for (const node* each : orphans) ++orphans_on[each->store.get()];
  std::erase_if(steps, [&](const node_ptr& step) {
    std::set<const node*> own;
    find_orphans(*step, own);
    std::set<const storage*> dead;
    std::size_t bytes = 0;
    for (const node* each : own) {
      const storage* memory = each->store.get();
      if (orphans_on[memory] == each->store.use_count() && dead.insert(memory).second)
        bytes += memory->own_bytes;
    }
    return bytes == 0 || bytes <= factor * step->size * size_of(step->type);
  });
  return steps;
}

}  // namespace

bool reads(const node& root, const storage& memory) {
  bool found = false;
  walk(root, [&](const node& each) { return !(found |= each.store.get() == &memory); });
  return found;
}

waiting_steps& waiting_steps::of(const queue& q) {
  queue_state& state = state_of(q);
  if (state.held_back() == nullptr) state.hold_back(std::make_unique<waiting_steps>());
  return static_cast<waiting_steps&>(*state.held_back());
}

void waiting_steps::prune() {
  std::erase_if(steps_, [](const auto& each) { return !still_waits(each.lock()); });
  prune_at_ = std::min(2 * steps_.size() + 16, most_waiting + 16);
}

void waiting_steps::add(const node_ptr& step) {
  if (steps_.size() >= prune_at_) {
    prune();
    if (steps_.size() >= most_waiting) {
      std::size_t newer = 0;
      try {
        evaluate_if([&](const node& each) { return ++newer > most_waiting / 2 && !each.failed; });
      } catch (const error&) {
        // It is another tensor's failure, which the next call that needs that one reports.
        prune();
      }
    }
  }
  steps_.push_back(step);
}

void waiting_steps::add_check(const node_ptr& located) {
  std::size_t left = std::ranges::count_if(checks_, [](const node_ptr& each) { return each->unchecked; });
  check_if([&](const node& /*each*/) { return left-- > most_checks; });
  located->unchecked = true;
  checks_.push_back(located);
}

void waiting_steps::drop_checked() {
  std::erase_if(checks_, [](const node_ptr& each) { return !each->unchecked || !can_run(*each); });
}

std::vector<node_ptr> waiting_steps::finished(index_t size, std::size_t most) const {
  std::vector<node_ptr> found;
  for (auto each = steps_.rbegin(); each != steps_.rend() && found.size() < most; ++each) {
    node_ptr step = each->lock();
    if (still_waits(step) && step->size == size && !step->inlined && step->reader_count == 0)
      found.push_back(std::move(step));
  }
  return found;
}

template <class Predicate>
void waiting_steps::check_if(const Predicate& chosen) {
  drop_checked();
  for (const node_ptr& each : std::vector{checks_}) {
    if (!each->unchecked || !chosen(*each)) continue;
    // Its result is of no use, but its kernel goes through all the indices.
    evaluate(*reduce(each, axis_set({}, each->shape.size()), op::minimum, 0, {}));
    each->unchecked = false;
  }
  drop_checked();
}

template <class Predicate>
void waiting_steps::evaluate_if(const Predicate& chosen, bool spares_inlined) {
  std::vector<node_ptr> newest_first;
  for (const auto& each : steps_ | std::views::reverse) {
    if (node_ptr step = each.lock(); still_waits(step) && chosen(*step))
      newest_first.push_back(std::move(step));
  }
  for (std::size_t k = 0; k < newest_first.size(); ++k) {
    if (!spares_inlined || !newest_first[k]->inlined)
      evaluate(*newest_first[k], std::span{newest_first}.subspan(k + 1));
  }
  prune();
}

void waiting_steps::check_all() {
  if (!checks_.empty()) check_if([](const node& /*each*/) { return true; });
}

void waiting_steps::evaluate_readers(const storage& changing, const node* spared) {
  const auto is_reader = [&](const node& each) { return &each != spared && reads(each, changing); };
  evaluate_if(is_reader);
  check_if(is_reader);
}

void waiting_steps::shed(std::size_t bytes, bool desperate) {
  if (is_paused_) return;
  allocated_since_shedding_ += bytes;
  if (!desperate && allocated_since_shedding_ < bytes_between_sheddings) return;
  allocated_since_shedding_ = 0;
  std::vector<node_ptr> waiting;
  for (const auto& each : steps_) {
    if (node_ptr step = each.lock(); still_waits(step) && !step->failed) waiting.push_back(std::move(step));
  }
  const pause paused{*this};
  for (const node_ptr& step : hoarders(std::move(waiting), desperate ? 0 : 2)) {
    try {
      evaluate(*step);
    } catch (const error&) {
      step->failed = false;  // The call that needs its values tries again.
    }
  }
}

void waiting_steps::release(bool retry) {
  // A step that a kernel has used already may be a temporary that waits for a garbage collector.
  evaluate_if([&](const node& each) { return retry || !(each.failed || each.inlined); }, !retry);
  check_all();
}

}  // namespace heddle::detail::fusion
