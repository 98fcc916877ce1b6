// Joining tensors.

#include <vector>

#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

/// Each part is written straight to its place, so the steps that it waits for need no memory.
tensor join(std::span<const tensor> parts, index_t along, bool on_new_axis) {
  const char* verb = on_new_axis ? "stack" : "concatenate";
  if (parts.empty()) throw error{errc::invalid_argument, formatted("can't {} no tensors", verb)};
  const queue& q = parts[0].queue();
  const dims& first = parts[0].shape();
  const int axis = axis_of(along, first.size() + (on_new_axis ? 1 : 0));

  std::vector<tensor> local;
  promotion promoted;
  index_t length = 0;
  for (const tensor& each : parts) {
    dims comparable = each.shape();
    if (!on_new_axis && each.rank() == first.size()) comparable[axis] = first[axis];
    if (comparable != first) {
      throw error{errc::shape_mismatch, formatted("can't {} the shapes {} and {} along axis {}", verb,
                                                  text_of(first), text_of(each.shape()), axis)};
    }
    length = count_of({length + (on_new_axis ? 1 : each.shape()[axis])});
    promoted.add(each.dtype());
    local.push_back(on_queue(q, each));
  }

  dims shape;
  for (int d = 0; d <= first.size(); ++d) {
    if (d == axis) shape.push_back(length);
    if (d < first.size() && (d != axis || on_new_axis)) shape.push_back(first[d]);
  }
  const auto held = lock(q);
  node_ptr whole = make_stored(q, promoted.result(), shape);
  dims strides;
  for (int d = 0; d < shape.size(); ++d) {
    if (d != axis || !on_new_axis) strides.push_back(whole->strides[d]);
  }
  index_t done = 0;
  for (const tensor& each : local) {
    write(make_view(*whole, done * whole->strides[axis], each.shape(), strides), node_of(each));
    done += on_new_axis ? 1 : each.shape()[axis];
  }
  return publish(std::move(whole));
}

}  // namespace

tensor concat(std::span<const tensor> parts, index_t axis) { return join(parts, axis, false); }
tensor stack(std::span<const tensor> parts, index_t axis) { return join(parts, axis, true); }

}  // namespace heddle::tensors
