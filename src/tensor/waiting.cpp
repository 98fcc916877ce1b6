#include "tensor/waiting.hpp"

#include <algorithm>
#include <utility>

#include "core/internals.hpp"
#include "tensor/evaluate.hpp"

namespace heddle::detail::fusion {
namespace {

/// Every write looks through the waiting tensors, so past this many the older half is evaluated.
constexpr std::size_t most_waiting = 256;

bool still_waits(const node_ptr& step) { return step && step->tensor_count > 0 && !step->is_stored(); }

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

void waiting_steps::release(bool retry) {
  // A step that a kernel has used already may be a temporary that waits for a garbage collector.
  evaluate_if([&](const node& each) { return retry || !(each.failed || each.inlined); });
}

}  // namespace heddle::detail::fusion
