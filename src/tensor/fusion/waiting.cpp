#include "tensor/fusion/waiting.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/base/internals.hpp"
#include "tensor/fusion/evaluate.hpp"

namespace heddle::detail::fusion {
namespace {

/// Every write looks through the waiting tensors, so past this many the older half is evaluated.
constexpr std::size_t most_waiting = 256;

bool still_waits(const node_ptr& step) { return step && step->tensor_count > 0 && !step->is_stored(); }

/// Looking for dead inputs costs about as much as computing this many bytes.
constexpr std::size_t bytes_between_sheddings = std::size_t{256} << 10U;

/// Adds the stored nodes under `x` that no tensor refers to.
void find_orphans(const node& x, std::set<const node*>& found) {
  if (x.is_stored() && x.tensor_count == 0) found.insert(&x);
  for (const node* input : distinct_inputs(x)) {
    if (input != nullptr) find_orphans(*input, found);
  }
}

/// The steps that keep more than `factor` times their own size in memory that nothing else needs.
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
  return root.store.get() == &memory || std::ranges::any_of(distinct_inputs(root), [&](const node* input) {
           return input && reads(*input, memory);
         });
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

template <class Predicate>
void waiting_steps::evaluate_if(const Predicate& chosen) {
  for (std::size_t k = steps_.size(); k-- > 0;) {
    if (const node_ptr step = steps_[k].lock(); still_waits(step) && chosen(*step)) evaluate(*step);
  }
  prune();
}

void waiting_steps::evaluate_readers(const storage& changing, const node* spared) {
  evaluate_if([&](const node& each) { return &each != spared && reads(each, changing); });
}

void waiting_steps::shed(std::size_t bytes, bool desperate) {
  allocated_since_shedding_ += bytes;
  if (shedding_ || (!desperate && allocated_since_shedding_ < bytes_between_sheddings)) return;
  allocated_since_shedding_ = 0;
  std::vector<node_ptr> waiting;
  for (const auto& each : steps_) {
    if (node_ptr step = each.lock(); still_waits(step) && !step->failed) waiting.push_back(std::move(step));
  }
  shedding_ = true;
  for (const node_ptr& step : hoarders(std::move(waiting), desperate ? 0 : 2)) {
    try {
      evaluate(*step);
    } catch (const error&) {
      step->failed = false;  // The call that needs its values tries again.
    }
  }
  shedding_ = false;
}

void waiting_steps::release(bool retry) {
  // A step that a kernel has used already may be a temporary that waits for a garbage collector.
  evaluate_if([&](const node& each) { return retry || !(each.failed || each.inlined); });
}

}  // namespace heddle::detail::fusion
