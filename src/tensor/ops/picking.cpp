#include "tensor/ops/picking.hpp"

#include <vector>

#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"

namespace heddle::detail::fusion {
namespace {

void place(const tensor& target, const tensor& offsets, const tensor& values) {
  const auto held = lock(target.queue());
  scatter(node_of(target), node_of(offsets), node_of(values));
}

}  // namespace

tensor gather(const tensor& from, const tensor& offsets) {
  const auto held = lock(from.queue());
  return publish(make_gather(node_of(from), node_of(offsets)));
}

tensor offsets_of_indices(const tensor& indices, int axis, index_t extent, index_t stride) {
  if (!is_integer(indices.dtype())) {
    throw error{errc::type_mismatch,
                formatted("indices must be integers, not {}", to_string(indices.dtype()))};
  }
  if (indices.size() > 0 && item(any((indices < -extent) | (indices >= extent))).as<bool>()) {
    const number least = item(min(indices));
    throw error{
        errc::out_of_bounds,
        formatted("index {} is out of bounds for axis {}, of length {}",
                  text_of(least.as<double>() < static_cast<double>(-extent) ? least : item(max(indices))),
                  axis, extent)};
  }
  const tensor wide = astype(indices, dtype::int64);
  return where(wide < 0, wide + extent, wide) * stride;
}

tensor offsets_of_mask(const tensor& mask, const dims& strides) {
  const queue& q = mask.queue();
  if (mask.size() == 0) return tensors::empty(q, {0}, dtype::int64);
  const tensor counts = cumulative_sum(reshape(mask, {-1}), 0);
  const tensor offsets = tensors::empty(q, {item(index(counts, {-1})).as<std::int64_t>()}, dtype::int64);
  place(offsets, where(mask, reshape(counts, mask.shape()) - 1, nowhere),
        positions(q, mask.shape(), strides));
  return offsets;
}

tensor superseded(const tensor& offsets) {
  const tensor flat = packed(reshape(offsets, {-1}));
  const tensor order = argsort(flat);
  const tensor sorted = gather(flat, order);
  const tensors::slice earlier{.stop = -1};
  const tensor repeats = equal(index(sorted, {earlier}), index(sorted, {tensors::slice{.start = 1}}));
  const tensor flags = tensors::full(offsets.queue(), offsets.shape(), false);
  place(flags, where(repeats, index(order, {earlier}), nowhere), repeats);
  return flags;
}

}  // namespace heddle::detail::fusion

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

tensor take(const tensor& x, const tensor& indices, index_t axis) {
  if (indices.dtype() == dtype::boolean)
    throw error{errc::type_mismatch, "indices must be integers, not bool"};
  std::vector<subscript> at(axis_of(axis, x.rank()), slice{});
  at.emplace_back(indices);
  return index(x, at);
}

tensor take_along_axis(const tensor& x, const tensor& indices, index_t axis) {
  const int along = axis_of(axis, x.rank());
  if (indices.rank() != x.rank()) {
    throw error{errc::shape_mismatch,
                formatted("indices of shape {} need as many dimensions as the shape {} has",
                          text_of(indices.shape()), text_of(x.shape()))};
  }
  x.evaluate();
  const dims& strides = node_of(x)->strides;
  dims others = x.shape();
  others[along] = 1;
  broadcast(others, indices.shape());
  return gather(x, offsets_of_indices(on_queue(x.queue(), indices), along, x.shape()[along], strides[along]) +
                       positions(x.queue(), others, strides));
}

tensor nonzero(const tensor& x) {
  if (x.rank() == 0) throw error{errc::shape_mismatch, "nonzero needs at least one dimension"};
  const dims strides = packed_strides(x.shape());
  const tensor flat = offsets_of_mask(astype(x, dtype::boolean), strides);
  std::vector<tensor> rows;
  rows.reserve(x.rank());
  for (int d = 0; d < x.rank(); ++d) rows.push_back(remainder(floor_divide(flat, strides[d]), x.shape()[d]));
  return stack(rows);
}

}  // namespace heddle::tensors
