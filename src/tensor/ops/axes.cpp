#include "tensor/ops/axes.hpp"

#include <vector>

#include "support/formatted.hpp"

namespace heddle::detail::fusion {

tensor index_along(const tensor& x, int axis, const tensors::subscript& entry) {
  std::vector<tensors::subscript> at(axis, tensors::slice{});
  at.push_back(entry);
  return tensors::index(x, at);
}

dims other_axes(unsigned set, int rank) {
  dims others;
  for (int d = 0; d < rank; ++d) {
    if (!has_axis(set, d)) others.push_back(d);
  }
  return others;
}

tensor as_matrix(const tensor& x, const dims& row_axes, const dims& column_axes) {
  dims order = row_axes;
  for (const index_t axis : column_axes) order.push_back(axis);
  const tensor turned = permute_dims(x, order);
  return reshape(turned, {count_of(turned.shape(), 0, row_axes.size()),
                          count_of(turned.shape(), row_axes.size(), x.rank())});
}

}  // namespace heddle::detail::fusion

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

tensor moveaxis(const tensor& x, const dims& source, const dims& destination) {
  if (source.size() != destination.size()) {
    throw error{errc::invalid_argument, formatted("can't move the axes {} to {}: each needs one place",
                                                  text_of(source), text_of(destination))};
  }
  const dims staying = other_axes(axis_set(source, x.rank()), x.rank());
  const dims free = other_axes(axis_set(destination, x.rank()), x.rank());
  dims order = repeated(0, x.rank());
  for (int k = 0; k < source.size(); ++k) order[axis_of(destination[k], x.rank())] = source[k];
  for (int k = 0; k < staying.size(); ++k) order[static_cast<int>(free[k])] = staying[k];
  return permute_dims(x, order);
}

std::vector<tensor> unstack(const tensor& x, index_t axis) {
  const int along = axis_of(axis, x.rank());
  std::vector<tensor> slices;
  slices.reserve(x.shape()[along]);
  for (index_t at = 0; at < x.shape()[along]; ++at) slices.push_back(index_along(x, along, at));
  return slices;
}

}  // namespace heddle::tensors
