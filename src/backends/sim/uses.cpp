#include "backends/sim/uses.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "core/memory/closure_views.hpp"
#include "heddle/view.hpp"

namespace heddle::detail::sim {
namespace {

footprint footprint_of(const region& elements, bool writes) {
  const byte_range bytes = span_of(elements);
  const auto size = static_cast<std::size_t>(count_of(elements)) * elements.element_size;
  return {.bytes = bytes, .writes = writes, .exact = bytes.size() == size};
}

}  // namespace

std::vector<use> inspect_closure(std::span<std::byte> closure, decoys& swapped) {
  const std::span words{reinterpret_cast<word*>(closure.data()), closure.size() / sizeof(word)};
  std::vector<use> uses;
  const auto lock = lock_memory();
  for (std::size_t at = 0; at < words.size();) {
    const std::optional<found_view> view = view_at(words.subspan(at));
    word& first = words[at];
    at += view ? view->words : 1;
    const allocation_ptr target = find_allocation(reinterpret_cast<void*>(first));
    if (target == nullptr || (target->kind == memory::host && !target->freed())) {
      first = swapped.disguise(first);
      continue;
    }
    if (target->freed() || !target->holds(reinterpret_cast<std::byte*>(first))) continue;

    const byte_range all{target->data, target->data + target->bytes};
    use found{.target = target, .on = {.bytes = all, .writes = true}, .shadows = target->kept_shadows};
    if (view) {
      if (count_of(view->elements) == 0) continue;
      found.on = footprint_of(view->elements, (view->mark & view_mark::read_only) == 0);
      found.on.bytes = {std::max(found.on.bytes.begin, all.begin), std::min(found.on.bytes.end, all.end)};
      found.watched = (view->mark & view_mark::watched) != 0;
    }
    uses.push_back(std::move(found));
  }
  return uses;
}

void add_declared(std::span<const memory_use> declared, std::vector<use>& uses) {
  const auto lock = lock_memory();
  for (const memory_use& each : declared) {
    const allocation_ptr target = find_allocation(each.begin);
    if (target == nullptr || target->freed() || target->kind == memory::host || !target->holds(each.begin))
      continue;
    byte_range bytes{target->data, target->data + target->bytes};
    if (each.end != nullptr)
      bytes = {const_cast<std::byte*>(each.begin), std::min(const_cast<std::byte*>(each.end), bytes.end)};
    uses.push_back({.target = target,
                    .on = {.bytes = bytes, .writes = each.writes, .exact = each.exact},
                    .watched = each.watched,
                    .shadows = target->kept_shadows});
  }
}

footprint footprint_of(const transfer& what, const strided& side, bool writes) {
  region elements{.data = side.data, .element_size = what.element_size, .rank = max_rank};
  std::ranges::copy(what.extents, elements.extents);
  std::ranges::copy(side.strides, elements.strides);
  return footprint_of(elements, writes);
}

}  // namespace heddle::detail::sim
