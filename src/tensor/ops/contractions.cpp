// Sums of products over chosen axes.

#include "support/formatted.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/ops/axes.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

void require_same_length(std::string_view function, const tensor& a, index_t a_axis, const tensor& b,
                         index_t b_axis) {
  if (a.shape()[axis_of(a_axis, a.rank())] == b.shape()[axis_of(b_axis, b.rank())]) return;
  throw error{errc::shape_mismatch,
              formatted("{} can't pair axis {} of the shape {} with axis {} of {}: their lengths differ",
                        function, a_axis, text_of(a.shape()), b_axis, text_of(b.shape()))};
}

}  // namespace

tensor tensordot(const tensor& a, const tensor& b, const dims& a_axes, const dims& b_axes) {
  if (a_axes.size() != b_axes.size()) {
    throw error{errc::invalid_argument,
                formatted("tensordot can't pair the axes {} with {}", text_of(a_axes), text_of(b_axes))};
  }
  const dims rows = other_axes(axis_set(a_axes, a.rank()), a.rank());
  const dims columns = other_axes(axis_set(b_axes, b.rank()), b.rank());
  for (int k = 0; k < a_axes.size(); ++k) require_same_length("tensordot", a, a_axes[k], b, b_axes[k]);
  dims shape;
  for (const index_t axis : rows) shape.push_back(a.shape()[static_cast<int>(axis)]);
  for (const index_t axis : columns) shape.push_back(b.shape()[static_cast<int>(axis)]);
  return reshape(matmul(as_matrix(a, rows, a_axes), as_matrix(b, b_axes, columns)), shape);
}

tensor vecdot(const tensor& a, const tensor& b, index_t axis) {
  require_same_length("vecdot", a, axis, b, axis);
  const dtype type = result_type(a.dtype(), b.dtype());
  const auto vectors = [&](const tensor& x) {
    return as(axis == -1 ? x : moveaxis(x, {axis}, {-1}), working_type(type));
  };
  const tensor left = is_complex(a.dtype()) ? conj(vectors(a)) : vectors(a);
  return as(sum(left * vectors(b), {.axes = {-1}, .dtype = working_type(type)}), type);
}

}  // namespace heddle::tensors
