// Shifting, repeating and leaving out elements.

#include <utility>

#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/ops/axes.hpp"
#include "tensor/ops/elementwise.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

tensor copy_of(const tensor& x) { return astype(x, x.dtype()); }

/// Makes `axis` longer, by repeating each block of the axes from `first_in_block` on.
tensor repeat_blocks(const tensor& x, int axis, int first_in_block, index_t count) {
  if (count < 0) throw error{errc::invalid_argument, formatted("can't repeat elements {} times", count)};
  const index_t blocks = count_of(x.shape(), 0, first_in_block);
  const index_t block = count_of(x.shape(), first_in_block, x.rank());
  dims shape = x.shape();
  shape[axis] = count_of({shape[axis], count});
  return reshape(copy_of(broadcast_to(reshape(x, {blocks, 1, block}), {blocks, count, block})), shape);
}

tensor repeat_unevenly(const tensor& x, const tensor& counts, int axis) {
  const index_t length = x.shape()[axis];
  if (!broadcasts_to(counts.shape(), {length})) {
    throw error{errc::shape_mismatch, formatted("counts of shape {} don't fit axis {} of the shape {}",
                                                text_of(counts.shape()), axis, text_of(x.shape()))};
  }
  if (length == 0) return copy_of(x);
  const tensor each = broadcast_to(as(counts, dtype::int64), {length});
  const tensor ends = cumulative_sum(each, 0);
  // A total that has wrapped round was negative on the way.
  const auto total = item(where(any((each | ends) < 0), -1, index(ends, {-1}))).as<index_t>();
  if (total < 0)
    throw error{errc::invalid_argument, "a count of repeats is negative, or their total is too large"};
  return take(x, searchsorted(ends, arange(x.queue(), 0, total), side::right), axis);
}

/// The elements from `cut` on along an axis and then those before, as a gather that fuses with what reads it.
tensor rotated(const tensor& x, int axis, index_t cut) {
  const auto held = lock(x.queue());
  const node_ptr& source = node_of(x);
  if (source->does == action::view) evaluate(*source);
  const dims strides = strides_of(*source);
  const index_t length = x.shape()[axis];
  dims along = repeated(0, x.rank());
  along[axis] = 1;
  const node_ptr wraps =
      combine(op::greater_equal, make_positions(x.queue(), x.shape(), along), length - cut);
  const node_ptr moved = combine(op::where, wraps, (cut - length) * strides[axis], cut * strides[axis]);
  return publish(make_gather(source, combine(op::add, make_positions(x.queue(), x.shape(), strides), moved)));
}

/// For each position of the last two axes, how far it lies above the main diagonal.
tensor diagonals(const tensor& x) {
  if (x.rank() < 2) {
    throw error{errc::shape_mismatch,
                formatted("the shape {} has no matrix to take a triangle of", text_of(x.shape()))};
  }
  return positions(x.queue(), {x.shape()[x.rank() - 2], x.shape()[x.rank() - 1]}, {-1, 1});
}

}  // namespace

tensor roll(const tensor& x, index_t shift, index_t axis) {
  const int along = axis_of(axis, x.rank());
  if (x.size() == 0) return copy_of(x);
  const index_t length = x.shape()[along];
  const index_t cut = (length - shift % length) % length;
  return rotated(x, along, cut);
}

tensor repeat(const tensor& x, const operand& counts, index_t axis) {
  const int along = axis_of(axis, x.rank());
  const tensor* several = handles::tensor_in(counts);
  const dtype type = several != nullptr ? several->dtype() : handles::number_in(counts).dtype();
  if (is_inexact(type))
    throw error{errc::type_mismatch,
                formatted("counts of repeats must be integers, not {}", to_string(type))};
  if (several != nullptr) return repeat_unevenly(x, on_queue(x.queue(), *several), along);
  return repeat_blocks(x, along, along + 1, handles::number_in(counts).as<index_t>());
}

tensor tile(const tensor& x, const dims& counts) {
  tensor tiled = copy_of(x);
  while (tiled.rank() < counts.size()) tiled = expand_dims(tiled, 0);
  for (int k = counts.size() - 1, axis = tiled.rank() - 1; k >= 0; --k, --axis) {
    if (counts[k] != 1) tiled = repeat_blocks(tiled, axis, axis, counts[k]);
  }
  return tiled;
}

tensor tril(const tensor& x, index_t k) { return where(diagonals(x) <= k, x, false); }
tensor triu(const tensor& x, index_t k) { return where(diagonals(x) >= k, x, false); }

std::vector<tensor> meshgrid(std::span<const tensor> vectors, indexing order) {
  const bool swaps = order == indexing::xy && vectors.size() > 1;
  dims shape;
  for (const tensor& each : vectors) shape.push_back(each.size());
  if (swaps) std::swap(shape[0], shape[1]);
  std::vector<tensor> grids;
  grids.reserve(vectors.size());
  for (int k = 0; k < shape.size(); ++k) {
    dims line = repeated(1, shape.size());
    line[swaps && k < 2 ? 1 - k : k] = vectors[k].size();
    grids.push_back(copy_of(broadcast_to(reshape(vectors[k], line), shape)));
  }
  return grids;
}

}  // namespace heddle::tensors
