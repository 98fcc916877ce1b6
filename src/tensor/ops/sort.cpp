// Sorting along an axis.
#include <utility>

#include "heddle/tensor/compute.hpp"
#include "tensor/fusion/inspection.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/rules.hpp"

namespace heddle::tensors {
namespace {

namespace fusion = detail::fusion;

/// The elements in index order, with `axis` and the last one swapped.
tensor swapped(const tensor& x, int axis) {
  if (axis == x.rank() - 1) return fusion::packed(x);
  dims order;
  for (int d = 0; d < x.rank(); ++d) order.push_back(d);
  std::swap(order[axis], order[x.rank() - 1]);
  return fusion::packed(permute_dims(x, order));
}

/// NumPy's order: by the real parts, then by the imaginary ones, and with any NaN last. Each sort is stable.
tensor complex_order(const tensor& z, index_t axis, bool descending) {
  tensor order = argsort(imag(z), axis, descending);
  const auto then_by = [&](const tensor& keys, bool falling) {
    order = take_along_axis(order, argsort(take_along_axis(keys, order, axis), axis, falling), axis);
  };
  then_by(real(z), descending);
  then_by(isnan(z), false);
  return order;
}

tensor sorted(const tensor& x, index_t axis, bool descending, bool wants_positions) {
  const int along = fusion::axis_of(axis, x.rank());
  const dtype type = wants_positions ? dtype::int64 : x.dtype();
  if (x.size() == 0) return empty(x.queue(), x.shape(), type);
  if (fusion::is_complex(x.dtype())) {
    const tensor order = complex_order(x, axis, descending);
    return wants_positions ? order : take_along_axis(x, order, axis);
  }
  const fusion::kernel_table& kernels = fusion::kernels_for(x.device());
  const tensor rows = swapped(x, along);
  const tensor result = empty(x.queue(), rows.shape(), type);
  const layout unsorted = fusion::elements_of(rows);
  {
    const detail::inspection watch{x.queue(), "tensor sort", {}};
    fusion::add_output(watch, *fusion::node_of(result));
    kernels.sort(x.queue(), {.from = unsorted.data,
                             .to = fusion::elements_of(result).data,
                             .type = x.dtype(),
                             .rows = x.size() / x.shape()[along],
                             .length = x.shape()[along],
                             .descending = descending,
                             .wants_positions = wants_positions});
  }
  return swapped(result, along);
}

}  // namespace

tensor sort(const tensor& x, index_t axis, bool descending) { return sorted(x, axis, descending, false); }

tensor argsort(const tensor& x, index_t axis, bool descending) { return sorted(x, axis, descending, true); }

}  // namespace heddle::tensors
