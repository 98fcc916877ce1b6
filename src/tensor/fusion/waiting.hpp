// The tensors of one queue whose steps haven't run yet. All of this needs the queue's lock.
#pragma once

#include <memory>
#include <unordered_set>
#include <utility>
#include <vector>

#include "core/queue/queue_state.hpp"
#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

class waiting_steps final : public held_back_work {
 public:
  static waiting_steps& of(const queue& q);

  /// While one lives, an allocation evaluates nothing. A program needs one until it has been launched, since
  /// evaluating a node frees its inputs, which the program may read.
  class pause {
   public:
    explicit pause(waiting_steps& of) : of_{of}, before_{std::exchange(of.is_paused_, true)} {}
    pause(const pause&) = delete;
    pause& operator=(const pause&) = delete;
    ~pause() { of_.is_paused_ = before_; }

   private:
    waiting_steps& of_;
    bool before_;
  };

  void add(const node_ptr& step);
  /// Sees to it that a kernel looks at all of these located indices, by the next wait at the latest.
  void add_check(const node_ptr& located);
  /// Adds kernels for all the indices that are still to be checked.
  void check_all();
  /// Lets go of the indices that a kernel has checked.
  void drop_checked();
  /// Up to `most` of the newest that have this size, and that no other step reads.
  std::vector<node_ptr> finished(index_t size, std::size_t most) const;
  /// That of all the steps that the queue has made, each with its stored inputs and constants.
  index_t& weight_made() { return weight_made_; }
  /// Values of `node::left_out_of` whose nodes had to be computed again. A loop's next round keeps them.
  std::unordered_set<std::size_t>& regrets() { return regrets_; }
  /// Evaluates all that read this memory, which is about to change, but `spared`.
  void evaluate_readers(const storage& changing, const node* spared = nullptr);
  void release(bool retry) override;
  void shed(std::size_t bytes, bool desperate) override;

 private:
  template <class Predicate>
  void evaluate_if(const Predicate& chosen, bool spares_inlined = false);
  template <class Predicate>
  void check_if(const Predicate& chosen);
  void prune();

  std::vector<std::weak_ptr<node>> steps_;
  std::vector<node_ptr> checks_;
  std::unordered_set<std::size_t> regrets_;
  index_t weight_made_ = 0;
  std::size_t prune_at_ = 0;
  std::size_t allocated_since_shedding_ = 0;
  bool is_paused_ = false;
};

/// Whether the node, or a step that it waits for, loads from this memory.
bool reads(const node& root, const storage& memory);

}  // namespace heddle::detail::fusion
