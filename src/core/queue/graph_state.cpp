#include "core/queue/graph_state.hpp"

#include <map>
#include <utility>

#include "core/base/internals.hpp"
#include "core/base/interrupt.hpp"
#include "core/base/text.hpp"
#include "core/base/words.hpp"
#include "core/memory/pool.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/body_watch.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

/// Runs a function when its scope ends, however that happens.
template <class F>
class at_exit {
 public:
  explicit at_exit(F f) : f_{std::move(f)} {}
  at_exit(const at_exit&) = delete;
  at_exit& operator=(const at_exit&) = delete;
  ~at_exit() { f_(); }

 private:
  F f_;
};

/// What the body holds back is part of the recording.
void record_body(queue_state& q, body_reference body, source_location where) {
  body_watch watch;
  body.call(body.self);
  q.release_held_back(true);
  watch.require_same_variables(q, where);
}

void replay(const std::vector<command>& commands, queue_state& q) {
  for (const command& each : commands) each(q);
}

bool read_condition(queue_state& q, const bool* condition, source_location where) {
  if (q.line() == nullptr) return *condition;
  const block_hold landing = q.allocate(memory::pinned, sizeof(bool), {}, where);
  q.copy(packed_copy(condition, landing->address, 1, sizeof(bool)), where);
  q.drain(where);
  return *landing->address != std::byte{0};
}

void replay_loop(const graph_loop& loop, const std::vector<command>& body, queue_state& q,
                 source_location where) {
  index_t rounds = 0;
  // A kernel that is cut short may never get as far as clearing the condition.
  const std::uint64_t before = q.interruptions();
  for (; read_condition(q, loop.condition, where) && rounds < loop.limit && q.interruptions() == before;
       ++rounds) {
    if (interrupt_requested()) throw interruption(where);
    replay(body, q);
  }
  *loop.result = rounds;
  __atomic_store_n(loop.ready, 1U, __ATOMIC_RELEASE);
}

}  // namespace

graph_state::graph_state(const std::shared_ptr<queue_state>& origin)
    : device_{origin->device}, origin_{origin} {}

graph_state::~graph_state() {
  try {
    if ((!owners_.empty() || !pins_.empty()) && latest_.line != nullptr) latest_.line->wait(latest_.step, {});
  } catch (const error&) {  // NOLINT(bugprone-empty-catch): a device that fails runs nothing more
  }
  if (native_ != nullptr) device_.try_call(&backend_table::graph_destroy, native_);
}

void graph_state::hold(block& used) {
  if (blocks_.contains(&used)) return;
  if (block_hold held = used.owner.hold(used)) blocks_.emplace(&used, std::move(held));
}

void graph_state::note_words(const void* object, std::size_t size) {
  find_mirrors(object, size, mirrors_);
  for_each_word(object, size, [&](const std::byte* word) { words_.insert(word); });
}

void graph_state::pin(block& copied, source_location where) {
  if (capture_ == nullptr) return;
  static auto& mutex = *new fork_safe_mutex;
  static auto& graphs_using = *new std::map<const block*, int>;
  {
    const std::scoped_lock lock{mutex};
    if (!graphs_using.contains(&copied)) {
      device_.call({"pin host memory for a graph", where}, &backend_table::pin,
                   static_cast<void*>(copied.address), copied.size);
    }
    ++graphs_using[&copied];
  }
  pins_.emplace_back(&copied, [&device = device_](block* done) {
    const std::scoped_lock lock{mutex};
    if (--graphs_using[done] > 0) return;
    graphs_using.erase(done);
    device.try_call(&backend_table::unpin, static_cast<void*>(done->address));
  });
}

void graph_state::record(queue_state& q, body_reference body, source_location where) {
  const auto held = q.lock();
  q.require_not_capturing({"start another capture", where});
  device_.require_usable({"capture", where});
  q.release_held_back(true);
  if (q.has_native_graphs()) return record_native(q, body, where);
  q.set_recording(this);
  const at_exit stop{[&] { q.set_recording(nullptr); }};
  record_body(q, body, where);
}

void graph_state::record_native(queue_state& q, body_reference body, source_location where) {
  const attempt what{"capture", where};
  hold(monitor_.emplace(q, where).counters());
  hold(monitor_->report_memory());
  latest_ = q.line()->now();
  const auto alone = q.exclude_waiters();
  q.line()->begin_capture(where);
  const at_exit stop{[&] {
    if (capture_ != nullptr)
      device_.try_call(&backend_table::capture_end, std::exchange(capture_, nullptr), nullptr);
    q.set_recording(nullptr);
    q.line()->end_capture();
  }};
  device_.call(what, &backend_table::capture_begin, q.stream(), &capture_);
  q.set_recording(this);
  record_body(q, body, where);
  device_.call(what, &backend_table::capture_end, std::exchange(capture_, nullptr), &native_);
}

void graph_state::add_loop(queue_state& q, graph_loop loop, body_reference body, source_location where) {
  has_loop_ = true;
  q.release_held_back(true);
  if (capture_ != nullptr) {
    const attempt what{"capture a loop", where};
    // The graph holds all that is allocated while it records.
    loop.rounds =
        reinterpret_cast<index_t*>(q.allocate(memory::device, 2 * sizeof(index_t), {}, where)->address);
    device_.call(what, &backend_table::capture_loop_begin, capture_, &loop);
    try {
      record_body(q, body, where);
    } catch (...) {
      device_.try_call(&backend_table::capture_loop_end, capture_);
      throw;
    }
    return device_.call(what, &backend_table::capture_loop_end, capture_);
  }
  std::vector<command> inner;
  {
    commands_.swap(inner);
    const at_exit restore{[&] { commands_.swap(inner); }};
    record_body(q, body, where);
  }
  keep([loop, inner = std::move(inner), where](queue_state& on) { replay_loop(loop, inner, on, where); });
}

void graph_state::add_child(queue_state& q, const std::shared_ptr<graph_state>& child,
                            source_location where) {
  if (child->has_loop_) {
    raise(errc::capturing, "a graph that holds a repeat_while can't be launched inside a capture",
          "Call repeat_while in the capture itself.", where);
  }
  for (const auto& [used, held] : child->blocks_) hold(*used);
  children_.push_back(child);
  mirrors_.insert(child->mirrors_.begin(), child->mirrors_.end());
  family_.insert(child->family_.begin(), child->family_.end());
  if (capture_ == nullptr) return q.keep([child](queue_state& on) { replay(child->commands_, on); });
  device_.call({"capture a graph's launch", where}, &backend_table::capture_graph, capture_, child->native_);
}

void graph_state::follow_origin(const queue& q, source_location where) const {
  for (const auto& child : children_) child->follow_origin(q, where);
  const auto origin = origin_.lock();
  if (!origin || origin.get() == &state_of(q) || !origin->holds_back()) return;
  if (origin->recording() != nullptr || state_of(q).recording() != nullptr) return;
  origin->release_held_back(true);
  q.wait_for(record_added_work(internals::wrap_queue(origin), where), where);
}

void graph_state::launch(queue_state& q, source_location where) {
  if (&q.device != &device_) {
    throw error{errc::invalid_argument,
                formatted("a graph captured on {} can't be launched on {}", device_.name, q.device.name),
                "Capture it again on a queue of that device.",
                {.where = where}};
  }
  device_.require_usable({"launch a graph", where});
  for (const auto& lent : mirrors_) {
    if (!lent->ended) continue;
    throw error{errc::use_after_free,
                formatted("this graph uses {}, which is no longer lent", quoted_or(lent->name, "a mirror")),
                "Keep the mirror for as long as the graph is launched.",
                {.where = where, .array = lent->name}};
  }
  const auto held = q.lock();
  q.release_held_back(true);  // The graph may change what that work reads.
  if (q.recording() != nullptr) return q.recording()->add_child(q, shared_from_this(), where);
  q.require_outside_bodies(where);

  {
    // Graphs are locked in the order of their addresses, since two may have children in common.
    std::vector<std::unique_lock<std::recursive_mutex>> alone;
    alone.reserve(family_.size());
    for (graph_state* member : family_) alone.emplace_back(member->mutex_);
    timeline* line = q.line();
    if (line != registered_) {
      for (const auto& [used, hold] : blocks_) q.use(*used, where);
      registered_ = line;
    }
    if (line != nullptr && line->has_tables()) line->follow_reuse(where);
    for (const graph_state* member : family_) {
      if (member->latest_.line != nullptr) member->latest_.line->precede(member->latest_.step, *line, where);
    }
    const at_exit note_end{[&] {
      for (graph_state* member : family_) {
        member->latest_ = line != nullptr ? line->now() : fence{};
        member->fate_->store(graph_fate::launched, std::memory_order_relaxed);
      }
    }};
    if (native_ == nullptr) return replay(commands_, q);
    device_.call({"launch a graph", where}, &backend_table::graph_launch, q.stream(), native_);
    q.count_work();
  }
  q.watch(shared_from_this());
}

void graph_state::collect_failures(queue_state& q) {
  if (monitor_ && monitor_->failed()) {
    const std::scoped_lock alone{mutex_};
    q.defer(monitor_->take_failure(q));
  }
  for (const auto& child : children_) child->collect_failures(q);
}

}  // namespace heddle::detail
