#include "heddle/graph.hpp"

#include <utility>

#include "core/graph_state.hpp"
#include "core/internals.hpp"
#include "heddle/access.hpp"

namespace heddle {

void graph::launch(const queue& q, source_location where) const {
  if (!state_) return;
  state_->follow_origin(q, where);
  state_->launch(detail::state_of(q), where);
}

graph detail::capture(const queue& q, body_reference body, source_location where) {
  auto made = std::make_shared<graph_state>(internals::share(q));
  made->record(state_of(q), body, where);
  return internals::wrap<graph>(internals::hide(std::move(made)));
}

future<index_t> detail::repeat_while(const queue& q, const scalar<bool>& condition, index_t limit,
                                     body_reference body, source_location where) {
  return repeat_while(q, condition.data(), condition.name(), limit, body, where);
}

future<index_t> detail::repeat_while(const queue& q, const bool* condition, std::string_view name,
                                     index_t limit, body_reference body, source_location where) {
  if (limit < 0) raise(errc::invalid_argument, "repeat_while's limit is negative", "", where);
  queue_state& state = state_of(q);
  const auto held = state.lock();
  pending_value rounds{q, sizeof(index_t), where};
  auto add_loop = [&] {
    const destination<index_t> result = rounds.target<index_t>();
    bind_scalar(q, condition, name, access::in, where);
    state.use_all_in(&result, sizeof result, where);
    state.recording()->add_loop(state, {condition, limit, nullptr, result.value, result.ready}, body, where);
  };
  if (state.recording() != nullptr) {
    add_loop();
  } else {
    capture(q, body_reference{add_loop}, where).launch(q, where);
  }
  rounds.mark_submitted(where);
  return future<index_t>{std::move(rounds)};
}

}  // namespace heddle
