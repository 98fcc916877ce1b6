#include "backends/sim/uses.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

#include "heddle/view.hpp"

namespace heddle::detail::sim {
namespace {

using word = std::uintptr_t;

/// A view's words are its data, its origin, and then the lower bounds, upper bounds and strides.
constexpr std::size_t words_before_mark(std::size_t rank) { return 2 + 3 * rank; }
static_assert(sizeof(view<float, 3>) == (words_before_mark(3) + 1) * sizeof(word));

struct found_view {
  std::size_t words;
  region elements;
  word mark;
};

/// The view that starts at the first of these words, if one does.
std::optional<found_view> view_at(std::span<const word> words) {
  for (std::size_t rank = 1; rank <= max_rank && words_before_mark(rank) < words.size(); ++rank) {
    const word mark = words[words_before_mark(rank)];
    if (mark >> 32U != view_mark::signature || (mark & view_mark::rank_mask) != rank) continue;
    const std::size_t size = mark >> view_mark::size_shift & view_mark::size_mask;
    region elements{
        .data = reinterpret_cast<void*>(words[0]), .element_size = size, .rank = static_cast<int>(rank)};
    for (std::size_t d = 0; d < rank; ++d) {
      elements.extents[d] = static_cast<index_t>(words[2 + rank + d] - words[2 + d]);
      elements.strides[d] = static_cast<index_t>(words[2 + 2 * rank + d] * size);
    }
    return found_view{words_before_mark(rank) + ((mark & view_mark::checked) != 0 ? 2 : 1), elements, mark};
  }
  return std::nullopt;
}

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

footprint footprint_of(const transfer& what, const strided& side, bool writes) {
  region elements{.data = side.data, .element_size = what.element_size, .rank = max_rank};
  std::ranges::copy(what.extents, elements.extents);
  std::ranges::copy(side.strides, elements.strides);
  return footprint_of(elements, writes);
}

}  // namespace heddle::detail::sim
