// The tensors of one queue whose steps haven't run yet. All of this needs the queue's lock.
#pragma once

#include <memory>
#include <vector>

#include "core/queue/queue_state.hpp"
#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

class waiting_steps final : public held_back_work {
 public:
  static waiting_steps& of(const queue& q);

  void add(const node_ptr& step);
  /// Evaluates all that read this memory, which is about to change, but `spared`.
  void evaluate_readers(const storage& changing, const node* spared = nullptr);
  void release(bool retry) override;
  void shed(std::size_t bytes, bool desperate) override;

 private:
  template <class Predicate>
  void evaluate_if(const Predicate& chosen);
  void prune();

  std::vector<std::weak_ptr<node>> steps_;
  std::size_t prune_at_ = 0;
  std::size_t allocated_since_shedding_ = 0;
  bool shedding_ = false;
};

/// Whether the node, or a step that it waits for, loads from this memory.
bool reads(const node& root, const storage& memory);

}  // namespace heddle::detail::fusion
