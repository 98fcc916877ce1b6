#include "tensor/fusion/frame.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace heddle::detail::fusion {
namespace {

/// The next axis from `axis` on that is longer than one, and is in the set or isn't.
int next_long(const dims& shape, int axis, unsigned axes, bool is_in) {
  while (shape[axis] == 1 || has_axis(axes, axis) != is_in) ++axis;
  return axis;
}

/// A view's elements by the indices of its input, as functions of its own.
using index_map = std::array<affine, tensors::max_rank>;

std::optional<index_map> map_of(const node& view) {
  const dims& shape = view.inputs[0]->shape;
  const dims packed = packed_strides(shape);
  index_map map{};
  for (int d = 0; d < shape.size(); ++d) map[d].start = view.first / packed[d] % shape[d];
  for (int a = 0; a < view.shape.size(); ++a) {
    const index_t stride = view.strides[a];
    if (view.shape[a] == 1 || stride == 0) continue;
    int d = 0;
    while (d < shape.size() && (shape[d] == 1 || packed[d] > std::abs(stride))) ++d;
    if (d == shape.size() || stride % packed[d] != 0) return std::nullopt;
    map[d].steps[a] = stride / packed[d];
  }
  for (int d = 0; d < shape.size(); ++d) {
    const reach all = reach_of(
        view.shape, dims{std::span{map[d].steps.data(), static_cast<std::size_t>(view.shape.size())}});
    if (map[d].start + all.least < 0 || map[d].start + all.greatest >= shape[d]) return std::nullopt;
  }
  return map;
}

}  // namespace

void affine::add(const affine& other, index_t times) {
  start += other.start * times;
  for (int d = 0; d < tensors::max_rank; ++d) steps[d] += other.steps[d] * times;
}

dims long_axes(const dims& shape, unsigned axes, bool are_in) {
  dims found;
  for (int d = 0; d < shape.size(); ++d) {
    if (shape[d] != 1 && has_axis(axes, d) == are_in) found.push_back(shape[d]);
  }
  return found;
}

bool can_be_fused(const node& view) { return view.size > 0 && (view.inputs[0]->is_flat || map_of(view)); }

frame::frame(const dims& shape, const dims& kernel, unsigned skipped) {
  for (int d = 0, own = -1; d < shape.size(); ++d) {
    if (shape[d] == 1) continue;
    own = next_long(kernel, own + 1, skipped, false);
    along(shape, d).steps[own] = 1;
  }
}

affine frame::offset(const dims& shape, const dims& strides) const {
  affine total;
  for (int d = 0; d < shape.size(); ++d) {
    if (shape[d] != 1) total.add(along(shape, d), strides[d]);
  }
  return total;
}

bool frame::varies_along(const dims& shape, unsigned axes) const {
  for (int d = 0; d < shape.size(); ++d) {
    for (int k = 0; k < tensors::max_rank && shape[d] != 1; ++k) {
      if (has_axis(axes, k) && along(shape, d).steps[k] != 0) return true;
    }
  }
  return through >= 0;
}

bool frame::agrees_with(const frame& other, const dims& shape) const {
  for (int d = 0; d < shape.size(); ++d) {
    if (shape[d] != 1 && along(shape, d) != other.along(shape, d)) return false;
  }
  return through == other.through;
}

frame frame::under_view(const node& view) const {
  const node& base = *view.inputs[0];
  const bool is_whole = view.size == base.size && is_packed(view.shape, view.strides);
  if (is_whole && view.shape == base.shape) return *this;
  frame made;
  index_t shown = 1;
  for (int a = 0; a < view.shape.size(); ++a) shown *= view.strides[a] != 0 ? view.shape[a] : 1;
  made.is_partial = is_partial || shown < base.size;
  if (base.is_flat) {
    // All that is under it lies in index order, so one index can run through all its axes.
    int last = base.shape.size() - 1;
    while (last >= 0 && base.shape[last] == 1) --last;
    if (last < 0) return made;
    made.along(base.shape, last) = offset(view.shape, view.strides);
    made.along(base.shape, last).start += view.first;
    return made;
  }
  const index_map map = map_of(view).value();  // NOLINT(bugprone-unchecked-optional-access)
  for (int d = 0; d < base.shape.size(); ++d) {
    made.along(base.shape, d).start = map[d].start;
    for (int a = 0; a < view.shape.size(); ++a) {
      if (map[d].steps[a] != 0) made.along(base.shape, d).add(along(view.shape, a), map[d].steps[a]);
    }
  }
  return made;
}

frame frame::at_term(const node& fold, index_t term) const {
  const dims& shape = fold.inputs[0]->shape;
  frame made;
  made.is_partial = is_partial;
  for (int d = 0, own = -1; d < shape.size(); ++d) {
    if (shape[d] == 1 || has_axis(fold.axes, d)) continue;
    own = next_long(fold.shape, own + 1, 0, false);
    made.along(shape, d) = along(fold.shape, own);
  }
  for (int d = shape.size() - 1; d >= 0; --d) {
    if (!has_axis(fold.axes, d)) continue;
    made.along(shape, d).start = term % shape[d];
    term /= shape[d];
  }
  return made;
}

frame frame::under_fold(const node& fold, const dims& kernel, unsigned axes) const {
  const dims& shape = fold.inputs[0]->shape;
  frame made = at_term(fold, 0);
  for (int d = 0, own = -1; d < shape.size(); ++d) {
    if (shape[d] == 1 || !has_axis(fold.axes, d)) continue;
    own = next_long(kernel, own + 1, axes, true);
    made.along(shape, d).steps[own] = 1;
  }
  return made;
}

}  // namespace heddle::detail::fusion
