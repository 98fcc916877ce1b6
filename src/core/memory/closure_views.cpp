#include "core/memory/closure_views.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/memory/block.hpp"
#include "core/memory/transfers.hpp"
#include "heddle/algorithm/scatter_plan.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/kernel.hpp"
#include "heddle/view.hpp"

namespace heddle::detail {
namespace {

/// A view's words are its data, its origin, and then the lower bounds, upper bounds and strides.
constexpr std::size_t words_before_mark(std::size_t rank) { return 2 + 3 * rank; }
static_assert(sizeof(view<float, 3>) == (words_before_mark(3) + 1) * sizeof(word));

bool is_mark(word candidate) { return candidate >> 32U == view_mark::signature; }

/// A closure's padding may hold a mark that an earlier view left on the stack. The words before that one are
/// no view, and taking them for one would hide those that are.
bool could_be_view(std::span<const word> before_mark, const region& elements) {
  if (std::ranges::any_of(before_mark, is_mark)) return false;
  double count = 1;
  double reach = 0;
  for (int d = 0; d < elements.rank; ++d) {
    if (elements.extents[d] < 0) return false;
    const auto extent = static_cast<double>(elements.extents[d]);
    count *= extent;
    reach += (extent - 1) * std::abs(static_cast<double>(elements.strides[d]));
  }
  return count == 0 || (count < 0x1p63 && reach < 0x1p60);
}

/// Calls `visit(bytes, mark)` for each view that has elements, until it returns true. Any other word may be a
/// pointer, and counts as one writable byte.
template <class Visit>
bool any_reach(std::span<const word> words, const Visit& visit) {
  while (!words.empty()) {
    const std::optional<found_view> view = view_at(words);
    auto* const address = reinterpret_cast<std::byte*>(words[0]);
    if (!view) {
      if (address != nullptr && visit(byte_range{address, reinterpret_cast<std::byte*>(words[0] + 1)}, 0))
        return true;
    } else if (count_of(view->elements) > 0 && visit(span_of(view->elements), view->mark)) {
      return true;
    }
    words = words.subspan(view ? std::min(view->words, words.size()) : 1);
  }
  return false;
}

}  // namespace

std::optional<found_view> view_at(std::span<const word> words) {
  for (std::size_t rank = 1; rank <= max_rank && words_before_mark(rank) < words.size(); ++rank) {
    const word mark = words[words_before_mark(rank)];
    if (!is_mark(mark) || (mark & view_mark::rank_mask) != rank) continue;
    const std::size_t size = mark >> view_mark::size_shift & view_mark::size_mask;
    region elements{.data = reinterpret_cast<void*>(words[0]),
                    .element_size = size,
                    .rank = static_cast<int>(rank),
                    .is_real = (mark & view_mark::real) != 0};
    for (std::size_t d = 0; d < rank; ++d) {
      elements.extents[d] = static_cast<index_t>(words[2 + rank + d] - words[2 + d]);
      elements.strides[d] = static_cast<index_t>(words[2 + 2 * rank + d] * size);
    }
    if (!could_be_view(words.first(words_before_mark(rank)), elements)) continue;
    return found_view{words_before_mark(rank) + ((mark & view_mark::checked) != 0 ? 2 : 1), elements, mark,
                      reinterpret_cast<const index_t*>(&words[2])};
  }
  return std::nullopt;
}

bool may_write_what_it_reads(const void* kernel, std::size_t size) noexcept {
  if (reinterpret_cast<word>(kernel) % alignof(word) != 0) return false;  // It holds no view.
  const std::span words{static_cast<const word*>(kernel), size / sizeof(word)};
  const auto has = [](word mark, word bit) { return (mark & bit) != 0; };
  bool has_input = false;
  for (const word each : words) {
    if (!is_mark(each)) continue;
    if (has(each, view_mark::of_views)) return true;
    has_input |= has(each, view_mark::read_only);
  }
  return has_input && any_reach(words, [&](const byte_range& written, word mark) {
           return !has(mark, view_mark::read_only) &&
                  any_reach(words, [&](const byte_range& read, word other) {
                    return has(other, view_mark::read_only) && read.overlaps(written);
                  });
         });
}

view_survey survey_views(const void* kernel, std::size_t size) noexcept {
  view_survey found;
  if (reinterpret_cast<word>(kernel) % alignof(word) != 0) return found;
  const std::span words{static_cast<const word*>(kernel), size / sizeof(word)};
  for (std::size_t k = 0; k < words.size();) {
    const std::optional<found_view> view = view_at(words.subspan(k));
    k += view ? view->words : 1;
    if (!view) continue;
    found.most_elements = std::max(found.most_elements, count_of(view->elements));
    found.has_input |= (view->mark & view_mark::read_only) != 0;
  }
  return found;
}

std::size_t bytes_moved(const void* kernel, std::size_t size, index_t indices) noexcept {
  if (reinterpret_cast<word>(kernel) % alignof(word) != 0 || indices < 2) return 0;
  const std::span words{static_cast<const word*>(kernel), size / sizeof(word)};
  std::size_t bytes = 0;
  for (std::size_t k = 0; k < words.size();) {
    const std::optional<found_view> view = view_at(words.subspan(k));
    if (view) {
      const index_t count = count_of(view->elements);
      // A halo is allowed for. With more elements than that, the loop may use any share of them.
      if ((view->mark & view_mark::for_one_use) == 0 || count - indices > indices / 2) return 0;
      const bool both_ways =
          (view->mark & (view_mark::read_too | view_mark::read_only)) == view_mark::read_too;
      bytes += (both_ways ? 2 : 1) * static_cast<std::size_t>(count) * view->elements.element_size;
    } else if (const block* held = block_index::find(reinterpret_cast<const void*>(words[k]))) {
      // A pointer says nothing of its use. A short block, such as a reduction's result, hardly counts.
      if (held->requested > 512) return 0;
    }
    k += view ? view->words : 1;
  }
  return bytes;
}

void refuse_self_reference(const void* one, const void* other, std::size_t size) {
  const auto points_inside = [&](const void* copy, std::size_t at) {
    word address = 0;
    std::memcpy(&address, static_cast<const std::byte*>(copy) + at, sizeof address);
    return address - reinterpret_cast<word>(copy) <= size;
  };
  for (std::size_t at = 0; at + sizeof(word) <= size; at += sizeof(word)) {
    if (!points_inside(one, at) || !points_inside(other, at)) continue;
    const auto same = [&](const void* copy) { return static_cast<const std::byte*>(copy) + at; };
    if (std::memcmp(same(one), same(other), sizeof(word)) == 0) continue;
    raise(errc::invalid_argument,
          "a kernel holds a value that points into itself, and a kernel is copied byte for byte",
          "Capture the numbers that it holds instead.", {});
  }
}

bool may_reach(const void* kernel, std::size_t size, const region& elements) noexcept {
  if (reinterpret_cast<word>(kernel) % alignof(word) != 0 || count_of(elements) == 0) return false;
  const byte_range span = span_of(elements);
  return any_reach({static_cast<const word*>(kernel), size / sizeof(word)},
                   [&](const byte_range& bytes, word mark) {
                     return (mark & view_mark::of_views) != 0 || bytes.overlaps(span);
                   });
}

}  // namespace heddle::detail
