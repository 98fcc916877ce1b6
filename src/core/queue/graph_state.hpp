// Recorded work: the back end's own graph where it has them, and otherwise commands to replay.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "core/memory/block.hpp"
#include "core/memory/mirror_index.hpp"
#include "core/queue/monitor.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/graph.hpp"

namespace heddle::detail {

/// Whether what a graph computes exists yet.
enum class graph_fate : std::uint8_t { unlaunched, launched, failed };
using shared_fate = std::shared_ptr<std::atomic<graph_fate>>;

class graph_state : public std::enable_shared_from_this<graph_state> {
 public:
  explicit graph_state(const std::shared_ptr<queue_state>& origin);
  graph_state(const graph_state&) = delete;
  graph_state& operator=(const graph_state&) = delete;
  ~graph_state();

  /// Fills the graph with what `body` adds to `q`.
  void record(queue_state& q, body_reference body, source_location where);
  void launch(queue_state& q, source_location where);
  /// Puts `q` behind the work that the capturing queue holds back, whose inputs the graph may change.
  void follow_origin(const queue& q, source_location where) const;

  // While recording.
  void hold(block& used);
  bool holds(const block& used) const { return blocks_.contains(const_cast<block*>(&used)); }
  /// The same for memory that isn't Heddle's, by the address of its first element.
  bool mentions(const void* memory) const { return words_.contains(memory); }
  /// Pins ordinary host memory that a native graph copies, for as long as the graph lasts.
  void pin(block& copied, source_location where);
  /// Until the graph and its launches have ended.
  void keep_alive(std::shared_ptr<void> owner) { owners_.insert(std::move(owner)); }
  /// Notes what the words of a closure or a transfer point to.
  void note_words(const void* object, std::size_t size);
  void keep(command recorded) { commands_.push_back(std::move(recorded)); }
  void add_loop(queue_state& q, graph_loop loop, body_reference body, source_location where);
  const shared_fate& fate() const { return fate_; }
  /// Null unless the graph is native.
  const monitor* own_monitor() const { return monitor_ ? &*monitor_ : nullptr; }

  /// Hands checks that failed in a native graph to the queue that launched it.
  void collect_failures(queue_state& q);

 private:
  void record_native(queue_state& q, body_reference body, source_location where);
  void add_child(queue_state& q, const std::shared_ptr<graph_state>& child, source_location where);

  device_state& device_;
  std::weak_ptr<queue_state> origin_;
  std::set<std::shared_ptr<void>> owners_;
  std::unordered_map<block*, block_hold> blocks_;
  /// After `blocks_`, so that memory is unpinned before it is given back.
  std::vector<std::shared_ptr<block>> pins_;
  std::vector<std::shared_ptr<graph_state>> children_;
  /// This graph and all that it launches, however deep.
  std::set<graph_state*> family_{this};
  mirror_set mirrors_;
  std::set<const void*> words_;
  shared_fate fate_ = std::make_shared<std::atomic<graph_fate>>(graph_fate::unlaunched);
  bool has_loop_ = false;

  std::vector<command> commands_;

  void* capture_ = nullptr;
  void* native_ = nullptr;
  std::optional<monitor> monitor_;

  std::recursive_mutex mutex_;
  /// The end of the latest launch, which the next one follows, since they share temporaries.
  fence latest_;
  /// The timeline that all of `blocks_` know as a user.
  timeline* registered_ = nullptr;
};

/// For a condition that isn't held in a `scalar`.
future<index_t> repeat_while(const queue& q, const bool* condition, std::string_view name, index_t limit,
                             body_reference body, source_location where);

/// The same, which waits for the rounds run, and ends early on an interrupt.
index_t repeat_and_wait(const queue& q, const bool* condition, index_t limit, body_reference body,
                        source_location where);

}  // namespace heddle::detail
