#include "core/free_blocks.hpp"

#include <algorithm>

namespace heddle::detail {
namespace {

void drop_reached(std::vector<fence>& fences) {
  std::erase_if(fences, [](const fence& f) { return f.line->reached(f.step); });
}

void add_fences(std::vector<fence>& to, const std::vector<fence>& more) {
  for (const fence& added : more) {
    const auto same = std::ranges::find(to, added.line, &fence::line);
    if (same == to.end()) {
      to.push_back(added);
    } else {
      same->step = std::max(same->step, added.step);
    }
  }
}

bool is_free(const block* neighbour) { return neighbour != nullptr && neighbour->in_free_set; }

bool wait_for_same_queues(block& a, block& b) {
  drop_reached(a.fences);
  drop_reached(b.fences);
  return std::ranges::is_permutation(a.fences, b.fences, {}, &fence::line, &fence::line);
}

/// A small, long-lived block in a large slab would keep all of it from being trimmed.
bool suits(const block& candidate, std::size_t size) {
  return candidate.slab_size <= std::max(2 * free_blocks::slab_unit, 8 * size);
}

}  // namespace

bool reusable(const block& freed, const timeline* ordered) {
  return std::ranges::all_of(freed.fences,
                             [&](const fence& f) { return f.line == ordered || f.line->reached(f.step); });
}

block* free_blocks::take(std::size_t size, const timeline* ordered) {
  for (auto next = set_.lower_bound(size); next != set_.end(); ++next) {
    block& candidate = **next;
    if (suits(candidate, size) && reusable(candidate, ordered)) {
      remove(candidate);
      return &cut(candidate, size);
    }
  }
  return nullptr;
}

block& free_blocks::take_from(slab added, std::size_t size) {
  return cut(make(added.address, added.size, added.size), size);
}

void free_blocks::put(block& freed) {
  drop_reached(awaited_);
  add_fences(awaited_, freed.fences);
  block* merged = &freed;
  while (is_free(merged->after) && wait_for_same_queues(*merged, *merged->after)) {
    remove(*merged->after);
    absorb_next(*merged);
  }
  while (is_free(merged->before) && wait_for_same_queues(*merged, *merged->before)) {
    merged = merged->before;
    remove(*merged);
    absorb_next(*merged);
  }
  insert(*merged);
}

void free_blocks::settle(const timeline* ordered) {
  for (const fence& latest : awaited_) {
    if (latest.line == ordered || !latest.line->poll(latest.step)) continue;
    latest.line->note_reached(latest.step);
  }
  for (block* first : std::vector<block*>{unmerged_.begin(), unmerged_.end()}) {
    if (!first->in_free_set || !reusable(*first, ordered)) continue;
    while (is_free(first->after) && reusable(*first->after, ordered)) {
      remove(*first);
      remove(*first->after);
      absorb_next(*first);
      insert(*first);
    }
  }
}

std::vector<fence> free_blocks::fences() const {
  std::vector<fence> latest;
  for (const block* freed : set_) add_fences(latest, freed->fences);
  drop_reached(latest);
  return latest;
}

std::vector<slab> free_blocks::remove_idle_slabs(std::size_t bytes) {
  std::vector<slab> removed;
  std::size_t total = 0;
  for (auto next = set_.begin(); next != set_.end() && total < bytes;) {
    block& candidate = **next++;
    if (candidate.size != candidate.slab_size || !reusable(candidate, nullptr)) continue;
    removed.push_back({candidate.backing, candidate.size});
    total += candidate.size;
    remove(candidate);
    spare_.push_back(&candidate);
  }
  return removed;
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

void free_blocks::absorb_next(block& first) {
  block& second = *first.after;
  first.size += second.size;
  add_fences(first.fences, second.fences);
  first.after = second.after;
  if (first.after != nullptr) first.after->before = &first;
  spare_.push_back(&second);
}

void free_blocks::insert(block& freed) {
  set_.insert(&freed);
  freed.in_free_set = true;
  if (is_free(freed.before)) unmerged_.insert(freed.before);
  if (is_free(freed.after)) unmerged_.insert(&freed);
}

void free_blocks::remove(block& freed) {
  set_.erase(&freed);
  freed.in_free_set = false;
  if (is_free(freed.before)) unmerged_.erase(freed.before);
  if (is_free(freed.after)) unmerged_.erase(&freed);
}

}  // namespace heddle::detail
