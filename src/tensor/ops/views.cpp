// Other shapes and strides over the same elements.

#include <algorithm>
#include <optional>

#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

/// A view with no axes, until they are added. It holds the lock.
struct view_builder : view_axes {
  explicit view_builder(const tensor& x)
      : held{lock(x.queue())}, source{node_of(x)}, own{strides_of(*source)} {}

  void keep(int axis) { add(source->shape[axis], own[axis]); }
  tensor finish(index_t offset = 0) const { return publish(make_view(source, offset, shape, strides)); }

  std::unique_lock<detail::pausable_mutex> held;
  node_ptr source;
  dims own;  ///< The source's strides.
};

/// Fills in an extent of -1.
dims resolved(const dims& asked, const tensor& x) {
  dims shape = asked;
  index_t* unknown = std::ranges::find(shape, -1);
  if (unknown != shape.end()) *unknown = 1;
  const index_t known =
      std::ranges::any_of(shape, [](index_t extent) { return extent < 0; }) ? -1 : count_of(shape);
  if (unknown != shape.end() && known > 0) *unknown = x.size() / known;
  if (unknown != shape.end() ? known > 0 && x.size() % known == 0 : known == x.size()) return shape;
  throw error{errc::shape_mismatch, formatted("can't reshape {} to {}", text_of(x.shape()), text_of(asked)),
              "The number of elements stays the same, and at most one extent is -1."};
}

/// The strides that walk elements in index order with another shape, if there are any.
std::optional<dims> strides_for(const view_axes& x, const dims& shape) {
  if (is_packed(x.shape, x.strides)) return packed_strides(shape);
  dims strides = shape;
  // From the back, the new axes divide up runs of old ones that have no gap between them.
  int old = x.shape.size();
  index_t left = 1;
  index_t stride = 0;
  for (int d = shape.size() - 1; d >= 0; --d) {
    while (left % shape[d] != 0) {
      if (x.shape[--old] == 1) continue;
      if (left == 1) stride = x.strides[old];
      if (x.strides[old] != stride * left) return std::nullopt;
      left *= x.shape[old];
    }
    strides[d] = stride;
    stride *= shape[d];
    left /= shape[d];
  }
  return strides;
}

}  // namespace

tensor reshape(const tensor& x, const dims& shape) {
  const dims wanted = resolved(shape, x);
  const view_builder view{x};
  const std::optional<dims> strides = strides_for({x.shape(), view.own}, wanted);
  return strides ? publish(make_view(view.source, 0, wanted, *strides)) : reshape(packed(x), wanted);
}

tensor permute_dims(const tensor& x, const axes& order) {
  if (axis_set(order, x.rank()) != axis_set({}, x.rank())) {
    throw error{errc::invalid_argument, formatted("the order {} leaves out an axis of the shape {}",
                                                  text_of(*order), text_of(x.shape()))};
  }
  view_builder view{x};
  for (int d = 0; d < x.rank(); ++d) view.keep(order ? axis_of((*order)[d], x.rank()) : x.rank() - 1 - d);
  return view.finish();
}

tensor broadcast_to(const tensor& x, const dims& shape) {
  if (!broadcasts_to(x.shape(), shape)) {
    throw error{errc::shape_mismatch,
                formatted("the shape {} doesn't broadcast to {}", text_of(x.shape()), text_of(shape))};
  }
  const view_builder view{x};
  node_ptr made = make_view(view.source, 0, shape, broadcast_strides(x.shape(), view.own, shape));
  made->read_only = true;
  return publish(std::move(made));
}

tensor expand_dims(const tensor& x, index_t axis) {
  const int added = axis_of(axis, x.rank() + 1);
  view_builder view{x};
  for (int d = 0; d <= x.rank(); ++d) {
    if (d == added) view.add(1, 0);
    if (d < x.rank()) view.keep(d);
  }
  return view.finish();
}

tensor squeeze(const tensor& x, const axes& dropped) {
  const unsigned chosen = axis_set(dropped, x.rank());
  view_builder view{x};
  for (int d = 0; d < x.rank(); ++d) {
    if (has_axis(chosen, d) && x.shape()[d] == 1) continue;
    if (has_axis(chosen, d) && dropped) {
      throw error{errc::shape_mismatch, formatted("can't squeeze axis {} of the shape {}: its length isn't 1",
                                                  d, text_of(x.shape()))};
    }
    view.keep(d);
  }
  return view.finish();
}

tensor flip(const tensor& x, const axes& reversed) {
  const unsigned chosen = axis_set(reversed, x.rank());
  view_builder view{x};
  index_t offset = 0;
  for (int d = 0; d < x.rank(); ++d) {
    const index_t stride = view.own[d];
    if (has_axis(chosen, d)) offset += (x.shape()[d] - 1) * stride;
    view.add(x.shape()[d], has_axis(chosen, d) ? -stride : stride);
  }
  return view.finish(offset);
}

}  // namespace heddle::tensors
