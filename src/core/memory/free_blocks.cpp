#include "core/memory/free_blocks.hpp"

#include <algorithm>
#include <bit>

namespace heddle::detail {
namespace {

/// How many timelines `take` checks for progress. In most programs that is all of them.
constexpr std::size_t most_glances = 4;

bool is_free(const block* neighbour) { return neighbour != nullptr && neighbour->in_free_set; }
bool is_idle(const block* neighbour) { return is_free(neighbour) && neighbour->fences.empty(); }
bool waits_for_one(const block* neighbour) { return is_free(neighbour) && neighbour->fences.size() == 1; }

/// The power of two that a slab of this size rounds up to. The two smallest sizes share one.
int slab_class(std::size_t size) {
  return static_cast<int>(std::bit_width(std::max(size, 2 * free_blocks::slab_unit) - 1));
}

}  // namespace

block* free_blocks::take(std::size_t size, timeline* ordered) {
  for (std::size_t left = std::min(awaited_.size(), most_glances); left > 0 && !awaited_.empty(); --left)
    catch_up(last_glanced_ = next_awaited(last_glanced_));

  block* best = nullptr;
  const auto search = [&](timeline* line) {
    // A small, long-lived block in a large slab would keep all of it from being trimmed.
    for (int slabs = slab_class(size); slabs <= slab_class(8 * size); ++slabs) {
      const auto found = shelves_.lower_bound({line, slabs, size, nullptr});
      if (found == shelves_.end() || found->first.line != line) return;
      if (found->first.slab_class != slabs) continue;
      if (best == nullptr || found->first.size < best->size) best = found->second;
    }
  };
  if (ordered != nullptr) search(ordered);
  search(nullptr);
  if (best == nullptr) return nullptr;
  remove(*best);
  return &cut(*best, size);
}

block& free_blocks::take_from(slab added, std::size_t size) {
  return cut(make(added.address, added.size, added.size), size);
}

void free_blocks::put(block& freed) {
  drop_reached(freed.fences);
  merge_and_insert(freed, [](const block& merged, const block& neighbour) {
    return std::ranges::equal(merged.fences, neighbour.fences, {}, &fence::line, &fence::line);
  });
}

void free_blocks::catch_up(timeline* line) {
  for (auto found = awaited_.find(line); found != awaited_.end(); found = awaited_.find(line)) {
    const auto [step, first] = *found->second.by_step.begin();
    if (!line->reached(step)) return;
    if (first->fences.size() > 2) {
      // It is on no shelf before or after, and filing it afresh would take a step for each of its fences.
      stop_waiting(*first, {line, step});
      first->fences.erase(std::ranges::lower_bound(first->fences, line, {}, &fence::line));
    } else {
      remove(*first);
      put(*first);
    }
  }
}

void free_blocks::catch_up_all() {
  std::vector<timeline*> advanced;
  for (const auto& [line, blocks] : awaited_) {
    if (line->reached(blocks.by_step.begin()->first)) advanced.push_back(line);
  }
  for (timeline* line : advanced) catch_up(line);
}

void free_blocks::settle(timeline* ordered, std::size_t most_asked) {
  // Chosen beforehand, since catching up with one timeline can end the wait for others.
  std::vector<fence> asked(std::min(awaited_.size(), most_asked));
  for (fence& latest : asked) {
    last_asked_ = next_awaited(last_asked_);
    latest = {last_asked_, awaited_.at(last_asked_).by_step.rbegin()->first};
  }
  for (const fence& latest : asked) {
    if (latest.line != ordered && latest.line->poll(latest.step)) latest.line->note_reached(latest.step);
    catch_up(latest.line);
  }
  for (auto own = awaited_.find(ordered); own != awaited_.end(); own = awaited_.find(ordered)) {
    if (own->second.beside_idle.empty()) return;
    block& first = **own->second.beside_idle.begin();
    remove(first);
    merge_and_insert(first, [&](const block& /*merged*/, const block& neighbour) {
      return is_idle(&neighbour) || (waits_for_one(&neighbour) && neighbour.fences[0].line == ordered);
    });
  }
}

std::vector<fence> free_blocks::fences() const {
  std::vector<fence> latest;
  latest.reserve(awaited_.size());
  for (const auto& [line, blocks] : awaited_) latest.push_back({line, blocks.by_step.rbegin()->first});
  return latest;
}

std::vector<slab> free_blocks::remove_idle_slabs(std::size_t bytes) {
  std::vector<slab> removed;
  for (std::size_t total = 0; !idle_slabs_.empty() && total < bytes; total += removed.back().size) {
    block& whole = *idle_slabs_.begin()->second;
    removed.push_back({whole.backing, whole.size});
    remove(whole);
    spare_.push_back(&whole);
  }
  return removed;
}

free_blocks::shelf free_blocks::shelf_of(const block& freed) {
  return {freed.fences.empty() ? nullptr : freed.fences[0].line, slab_class(freed.slab_size), freed.size,
          freed.backing};
}

timeline* free_blocks::next_awaited(timeline* after) const {
  const auto next = awaited_.upper_bound(after);
  return (next != awaited_.end() ? next : awaited_.begin())->first;
}

void free_blocks::stop_waiting(block& freed, fence passed) {
  const auto found = awaited_.find(passed.line);
  found->second.by_step.erase({passed.step, &freed});
  found->second.beside_idle.erase(&freed);
  if (found->second.by_step.empty()) awaited_.erase(found);
}

block& free_blocks::make(std::byte* address, std::size_t size, std::size_t slab_size) {
  if (spare_.empty()) spare_.push_back(&all_.emplace_back(owner_));
  block& made = *spare_.back();
  spare_.pop_back();
  made.address = made.backing = address;
  made.size = size;
  made.slab_size = slab_size;
  made.before = made.after = nullptr;
  made.fences.clear();
  return made;
}

block& free_blocks::cut(block& whole, std::size_t size) {
  if (whole.size == size) return whole;
  block& rest = make(whole.backing + size, whole.size - size, whole.slab_size);
  rest.fences = whole.fences;
  rest.before = &whole;
  rest.after = whole.after;
  if (rest.after != nullptr) rest.after->before = &rest;
  whole.after = &rest;
  whole.size = size;
  insert(rest);
  return whole;
}

template <class Accepts>
void free_blocks::merge_and_insert(block& freed, const Accepts& accepts) {
  block* merged = &freed;
  while (is_free(merged->after) && accepts(*merged, *merged->after)) {
    remove(*merged->after);
    absorb_next(*merged);
  }
  while (is_free(merged->before) && accepts(*merged, *merged->before)) {
    merged = merged->before;
    remove(*merged);
    absorb_next(*merged);
  }
  insert(*merged);
}

/// The two wait for the same timelines, or one of them is idle.
void free_blocks::absorb_next(block& first) {
  block& second = *first.after;
  first.size += second.size;
  if (first.fences.empty()) first.fences = second.fences;
  for (std::size_t k = 0; k < second.fences.size(); ++k)
    first.fences[k].step = std::max(first.fences[k].step, second.fences[k].step);
  first.after = second.after;
  if (first.after != nullptr) first.after->before = &first;
  spare_.push_back(&second);
}

void free_blocks::insert(block& freed) {
  freed.in_free_set = true;
  for (const fence& each : freed.fences) awaited_[each.line].by_step.emplace(each.step, &freed);
  if (freed.fences.size() > 1) return;
  shelves_.emplace(shelf_of(freed), &freed);
  if (is_idle(&freed) && freed.size == freed.slab_size) idle_slabs_.emplace(freed.size, &freed);
  const auto note = [&](block* waiting, const block* idle) {
    if (waits_for_one(waiting) && is_idle(idle))
      awaited_[waiting->fences[0].line].beside_idle.insert(waiting);
  };
  for (block* neighbour : {freed.before, freed.after}) {
    note(&freed, neighbour);
    note(neighbour, &freed);
  }
}

void free_blocks::remove(block& freed) {
  freed.in_free_set = false;
  for (const fence& each : freed.fences) stop_waiting(freed, each);
  if (freed.fences.size() <= 1) shelves_.erase(shelf_of(freed));
  if (freed.size == freed.slab_size) idle_slabs_.erase({freed.size, &freed});
}

}  // namespace heddle::detail
