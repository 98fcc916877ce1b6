#include "heddle/graph.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "core/base/internals.hpp"
#include "core/base/interrupt.hpp"
#include "core/queue/graph_state.hpp"
#include "heddle/access.hpp"

namespace heddle {

void graph::launch(const queue& q, source_location where) const {
  if (!state_) return;
  state_->follow_origin(q, where);
  state_->launch(detail::state_of(q), where);
}

graph detail::capture(const queue& q, body_reference body, source_location where) {
  auto made = std::make_shared<graph_state>(internals::state(q));
  try {
    made->record(state_of(q), body, where);
  } catch (...) {
    *made->fate() = graph_fate::failed;
    throw;
  }
  return internals::wrap<graph>(std::move(made));
}

future<index_t> detail::repeat_while(const queue& q, const scalar<bool>& condition, index_t limit,
                                     body_reference body, source_location where) {
  return repeat_while(q, condition.data(), condition.name(), limit, body, where);
}

namespace detail {
namespace {

/// The loop ends early once `*stop` is set, unless `stop` is null.
future<index_t> start_loop(const queue& q, const bool* condition, std::string_view name, index_t limit,
                           const unsigned* stop, body_reference body, source_location where) {
  if (limit < 0) raise(errc::invalid_argument, "repeat_while's limit is negative", "", where);
  queue_state& state = state_of(q);
  const auto held = state.lock();
  pending_value rounds{q, sizeof(index_t), where};
  auto add_loop = [&] {
    const destination<index_t> result = rounds.target<index_t>();
    bind_scalar(q, condition, name, access::in, where);
    state.use_all_in(&result, sizeof result, where);
    state.use_all_in(static_cast<const void*>(&stop), sizeof stop, where);
    state.recording()->add_loop(state, {condition, limit, nullptr, result.value, result.ready, stop}, body,
                                where);
  };
  if (state.recording() != nullptr) {
    add_loop();
  } else {
    capture(q, body_reference{add_loop}, where).launch(q, where);
  }
  rounds.mark_submitted(where);
  return future<index_t>{std::move(rounds)};
}

}  // namespace

future<index_t> repeat_while(const queue& q, const bool* condition, std::string_view name, index_t limit,
                             body_reference body, source_location where) {
  return start_loop(q, condition, name, limit, nullptr, body, where);
}

index_t repeat_and_wait(const queue& q, const bool* condition, index_t limit, body_reference body,
                        source_location where) {
  require_not_capturing(q, "count a loop's rounds", where);
  // A replayed loop looks for an interrupt by itself.
  const bool stoppable = can_be_interrupted() && state_of(q).has_native_graphs();
  const buffer flag{q, stoppable ? 1 : 0, sizeof(unsigned), {.kind = memory::pinned}, where};
  auto* stop = static_cast<unsigned*>(flag.data());
  if (stoppable) *stop = 0;
  shared_fate fate;
  auto noting_fate = [&] {
    fate = state_of(q).recording()->fate();
    body.call(body.self);
  };
  const future<index_t> count = start_loop(q, condition, {}, limit, stop, body_reference{noting_fate}, where);

  using namespace std::chrono_literals;
  for (const auto start = std::chrono::steady_clock::now(); stoppable && !count.ready(where);) {
    if (std::chrono::steady_clock::now() - start < 5ms) continue;
    std::this_thread::sleep_for(20us);
    if (!interrupt_requested()) continue;
    __atomic_store_n(stop, 1U, __ATOMIC_RELEASE);
    static_cast<void>(count.get(where));
    throw interruption(where);
  }
  const index_t rounds = count.get(where);
  if (rounds == 0) *fate = graph_fate::failed;
  return rounds;
}

}  // namespace detail
}  // namespace heddle
