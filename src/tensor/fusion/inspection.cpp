#include "tensor/fusion/inspection.hpp"

#include <algorithm>

#include "core/queue/typed_inspection.hpp"
#include "tensor/rules.hpp"

namespace heddle::detail::fusion {
namespace {

/// A tensor with more dimensions than a region has is taken as all that lies between its ends.
region region_of(const node& stored) {
  const auto size = static_cast<index_t>(size_of(stored.type));
  region elements{.data = stored.data,
                  .element_size = size_of(stored.type),
                  .rank = 1,
                  .extents = {1},
                  .strides = {size},
                  .is_real = is_float(stored.type)};
  for (int d = 0; d < stored.shape.size(); ++d) {
    if (stored.shape.size() <= heddle::max_rank) {
      elements.rank = d + 1;
      elements.extents[d] = stored.shape[d];
      elements.strides[d] = stored.strides[d] * size;
    } else {
      const index_t reach = stored.strides[d] * (stored.shape[d] - 1);
      elements.data = static_cast<std::byte*>(elements.data) + std::min<index_t>(reach, 0) * size;
      elements.extents[0] += std::max(reach, -reach);
    }
  }
  // A broadcast one needn't be looked at many times over.
  for (int d = 0; d < elements.rank; ++d) {
    if (elements.strides[d] == 0) elements.extents[d] = 1;
  }
  return elements;
}

}  // namespace

void add_output(const inspection& watch, const node& stored) {
  if (watch.is_open() && stored.size > 0) add_typed(watch, region_of(stored), stored.type, true);
}

void add_inputs(const inspection& watch, const node& value) {
  if (!watch.is_open() || value.size == 0) return;
  walk(value, [&](const node& each) {
    if (each.is_stored() && each.size > 0) add_typed(watch, region_of(each), each.type, false);
    return true;
  });
}

}  // namespace heddle::detail::fusion
