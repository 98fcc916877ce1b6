#include "core/memory/transfers.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "core/base/text.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

void pack_strides(int rank, const index_t* extents, index_t step, index_t* strides) {
  for (int d = rank - 1; d >= 0; step *= extents[d--]) strides[d] = step;
}

/// In the order in which the elements count as a flat sequence.
void pack_strides(region& elements, index_t step) {
  if (!elements.is_column_major) return pack_strides(elements.rank, elements.extents, step, elements.strides);
  for (int d = 0; d < elements.rank; step *= elements.extents[d++]) elements.strides[d] = step;
}

/// A flat region, seen with the shape of `model`.
region shaped_like(const region& flat, const region& model) {
  if (flat.rank >= model.rank) return flat;
  region result = packed_like(model, flat.data);
  pack_strides(result, flat.strides[0]);
  return result;
}

}  // namespace

index_t count_of(const region& elements) {
  const index_t* end = elements.extents + elements.rank;
  if (std::find(elements.extents, end, 0) != end) return 0;
  index_t count = 1;
  for (int d = 0; d < elements.rank; ++d) count *= elements.extents[d];
  return count;
}

void require_same_shape(const region& from, const region& to, source_location where) {
  const bool same = from.rank == 1 || to.rank == 1 ? count_of(from) == count_of(to)
                                                   : std::equal(from.extents, from.extents + from.rank,
                                                                to.extents, to.extents + to.rank);
  if (same) return;
  throw error{errc::shape_mismatch,
              formatted("can't copy {} of {} elements into {} of {}", quoted_or(from.name, "a source"),
                        list_text(from.rank, from.extents, " x "), quoted_or(to.name, "a destination"),
                        list_text(to.rank, to.extents, " x ")),
              "Resize one of them, or copy between views made with sub().",
              {.where = where, .array = std::string{to.name.empty() ? from.name : to.name}}};
}

transfer packed_copy(const void* from, void* to, index_t count, std::size_t element_size) {
  const auto step = static_cast<index_t>(element_size);
  return {.from = {static_cast<std::byte*>(const_cast<void*>(from)), {0, 0, 0, 0, 0, step}},
          .to = {static_cast<std::byte*>(to), {0, 0, 0, 0, 0, step}},
          .extents = {1, 1, 1, 1, 1, count},
          .element_size = element_size,
          .pattern = {}};
}

transfer zeroing(void* to, std::size_t bytes) {
  return packed_copy(nullptr, to, static_cast<index_t>(bytes), 1);
}

transfer copy_between(const region& from, const region& to, bool in_order_of_source) {
  const region source = shaped_like(from, to);
  const region target = shaped_like(to, from);
  transfer result = packed_copy(from.data, to.data, 1, to.element_size);
  const region& leader = in_order_of_source ? source : target;
  std::array<int, max_rank> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int d) { return std::pair{std::abs(leader.strides[d]), -d}; });
  int out = max_rank;
  for (const int d : order) {
    if (d >= target.rank || target.extents[d] == 1) continue;
    const auto continues = [&](const strided& side, const region& whole) {
      return whole.strides[d] == side.strides[out] * result.extents[out];
    };
    if (out == max_rank || !continues(result.from, source) || !continues(result.to, target)) {
      --out;
      result.from.strides[out] = source.strides[d];
      result.to.strides[out] = target.strides[d];
    }
    result.extents[out] *= target.extents[d];
  }
  return result;
}

region packed_like(const region& model, void* data) {
  region result = model;
  result.data = data;
  result.name = {};
  pack_strides(result, static_cast<index_t>(model.element_size));
  return result;
}

strided packed_like(const transfer& model, std::byte* data) {
  strided result{.data = data, .strides = {}};
  pack_strides(max_rank, model.extents, static_cast<index_t>(model.element_size), result.strides);
  return result;
}

byte_range span_of(const region& elements) {
  auto* first = static_cast<std::byte*>(elements.data);
  byte_range range{.begin = first, .end = first + elements.element_size};
  for (int d = 0; d < elements.rank; ++d) {
    const index_t reach = (elements.extents[d] - 1) * elements.strides[d];
    (reach < 0 ? range.begin : range.end) += reach;
  }
  return range;
}

}  // namespace heddle::detail
