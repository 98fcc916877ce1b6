#include "core/queue/body_watch.hpp"

#include <utility>

#include "core/base/text.hpp"
#include "core/memory/place.hpp"
#include "core/queue/graph_state.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {

body_watch*& body_watch::innermost() noexcept {
  thread_local body_watch* watch = nullptr;
  return watch;
}

body_watch::body_watch() : outer_{std::exchange(innermost(), this)} { ++on_all_threads; }

body_watch::~body_watch() {
  innermost() = outer_;
  --on_all_threads;
}

void body_watch::note_change(const void* variable, const void* from, const void* to) {
  for (body_watch* each = this; each != nullptr; each = each->outer_)
    each->changes_.try_emplace(variable, change{from, to}).first->second.to = to;
}

void body_watch::note_destruction(const void* variable) noexcept {
  for (body_watch* each = this; each != nullptr; each = each->outer_) each->changes_.erase(variable);
}

void body_watch::note_allocation(const void* memory) {
  for (body_watch* each = this; each != nullptr; each = each->outer_) each->allocated_.insert(memory);
}

bool body_watch::is_input(const queue_state& q, const void* memory) const {
  if (q.recording() == nullptr || memory == nullptr) return false;
  const block* holder = block_index::find(memory);
  if (holder == nullptr) return q.recording()->mentions(memory);
  return q.recording()->holds(*holder) && !allocated_.contains(holder->address);
}

void body_watch::require_same_variables(const queue_state& q, source_location where) const {
  for (const auto& [variable, moved] : changes_) {
    if (moved.to == nullptr || moved.to == moved.from || !is_input(q, moved.from)) continue;
    const std::string name = locate(moved.from, nullptr).name({});
    throw error{
        errc::capturing,
        formatted("the body of a graph swaps or reassigns {}, which its recording can't repeat",
                  name == "tensor" ? "a tensor" : quoted_or(name, "an array")),
        "Every round uses the same memory. Copy or assign the new values into it, or put two steps in "
        "the body, so that the second swap undoes the first.",
        {.where = where, .array = name}};
  }
}

}  // namespace heddle::detail
