#include "tensor/ops/selection.hpp"

#include <algorithm>
#include <utility>

#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/ops/elementwise.hpp"

namespace heddle::detail::fusion {

using tensors::ellipsis;
using tensors::new_axis;
using tensors::slice;
using tensors::subscript;

namespace {

int axes_taken(const subscript& entry) {
  if (const auto* picks = std::get_if<tensor>(&entry))
    return picks->dtype() == dtype::boolean ? picks->rank() : 1;
  return std::holds_alternative<index_t>(entry) || std::holds_alternative<slice>(entry) ? 1 : 0;
}

}  // namespace

selection::selection(const tensor& x, std::span<const subscript> at) : source_{node_of(x)} {
  // Copying from another queue takes that one's lock.
  std::vector<subscript> local;
  if (std::ranges::any_of(at, [](const subscript& each) { return std::holds_alternative<tensor>(each); })) {
    local.assign(at.begin(), at.end());
    for (subscript& entry : local) {
      if (auto* picks = std::get_if<tensor>(&entry)) *picks = on_queue(x.queue(), *picks);
    }
    at = local;
  }
  held_ = lock(x.queue());
  if (!local.empty() && source_->does == action::view) evaluate(*source_);
  strides_ = strides_of(*source_);
  unnamed_ = x.rank();
  for (const subscript& entry : at) unnamed_ -= axes_taken(entry);
  if (unnamed_ < 0) {
    throw error{errc::out_of_bounds, formatted("{} indices are too many for the shape {}",
                                               x.rank() - unnamed_, text_of(x.shape()))};
  }
  if (std::ranges::count_if(
          at, [](const subscript& each) { return std::holds_alternative<ellipsis>(each); }) > 1) {
    throw error{errc::out_of_bounds, "a subscript has at most one ellipsis"};
  }
  bool after_pick = false;
  int groups = 0;
  for (const subscript& entry : at) {
    const bool picks = std::holds_alternative<index_t>(entry) || std::holds_alternative<tensor>(entry);
    // The picked axes take the place of the entries that pick, if those are neighbours, and else come
    // first.
    if (picks && !after_pick) picked_at_ = ++groups == 1 ? kept_.shape.size() : 0;
    after_pick = picks;
    std::visit([&](const auto& each) { apply(each); }, entry);
  }
  apply(ellipsis{});

  for (int d = 0; d <= kept_.shape.size() && !is_view(); ++d) {
    for (int p = 0; d == picked_at_ && p < picked_shape_.size(); ++p) whole_.add(picked_shape_[p], 0);
    if (d < kept_.shape.size()) whole_.add(kept_.shape[d], kept_.strides[d]);
  }
}

void selection::apply(new_axis /*entry*/) { kept_.add(1, 0); }

void selection::apply(ellipsis /*entry*/) {
  for (; unnamed_ > 0; --unnamed_, ++axis_) kept_.add(source_->shape[axis_], strides_[axis_]);
}

void selection::apply(index_t at) {
  const index_t extent = source_->shape[axis_];
  if (at < -extent || at >= extent) {
    throw error{errc::out_of_bounds,
                formatted("index {} is out of bounds for axis {}, of length {}", at, axis_, extent)};
  }
  first_ += (at < 0 ? at + extent : at) * strides_[axis_++];
}

void selection::apply(const slice& part) {
  if (part.step == 0) throw error{errc::invalid_argument, "a slice's step is zero"};
  const index_t extent = source_->shape[axis_];
  const index_t step = std::clamp(part.step, -extent - 1, extent + 1);
  const index_t least = step > 0 ? 0 : -1;
  const auto bound = [&](const std::optional<index_t>& given, bool upper) {
    if (!given) return upper ? least + extent : least;
    return std::clamp(*given < 0 ? *given + extent : *given, least, least + extent);
  };
  const index_t start = bound(part.start, step < 0);
  const index_t span = bound(part.stop, step > 0) - start;
  const index_t count = std::max<index_t>((span + step - (step > 0 ? 1 : -1)) / step, 0);
  const index_t stride = strides_[axis_++];
  if (count > 0) first_ += start * stride;
  kept_.add(count, count > 1 ? stride * step : stride);
}

void selection::apply(const tensor& given) {
  const node_ptr& picks = node_of(given);
  if (picks->type != dtype::boolean) {
    picks_.push_back(pick_indices(picks, axis_, source_->shape[axis_], strides_[axis_]));
    may_repeat_ = true;
    ++axis_;
  } else {
    const int rank = picks->shape.size();
    const auto fits_axis = [](index_t own, index_t extent) { return own == extent || own == 0; };
    if (!std::equal(picks->shape.begin(), picks->shape.end(), source_->shape.begin() + axis_, fits_axis)) {
      throw error{errc::out_of_bounds, formatted("a mask of shape {} doesn't match the shape {} from axis {}",
                                                 text_of(picks->shape), text_of(source_->shape), axis_)};
    }
    // One pick serves for each run of axes that have no gap between them.
    node_ptr left = positions_in_mask(picks);
    pick run{nullptr, 1, rank > 0 ? strides_[axis_ + rank - 1] : 0, false};
    for (int d = axis_ + rank - 1; d >= axis_; --d) {
      if (strides_[d] != run.stride * run.extent) {
        run.indices = combine(op::remainder, left, run.extent);
        left = combine(op::floor_divide, left, run.extent);
        picks_.push_back(std::exchange(run, {nullptr, 1, strides_[d], false}));
      }
      run.extent *= source_->shape[d];
    }
    run.indices = left;
    picks_.push_back(run);
    axis_ += rank;
  }
  picked_shape_ = broadcast(picked_shape_, picks_.back().indices->shape);
}

node_ptr selection::in_place(const node_ptr& picked) const {
  dims shape = picked->shape;
  for (int d = picked_at_; d < kept_.shape.size(); ++d) shape.push_back(1);
  return reshaped(picked, shape);
}

node_ptr selection::offsets() const {
  node_ptr sum;
  for (const pick& each : picks_) sum = add_multiple(sum, each.safe(), each.stride);
  if (first_ != 0) sum = combine(op::add, sum, first_);
  if (kept_.shape.empty()) return sum;
  return combine(op::add, in_place(sum), make_positions(source_->owner, whole_.shape, whole_.strides));
}

node_ptr selection::offsets_to_write() const {
  const reach all = reach_of(source_->shape, strides_);
  node_ptr result = all.least == 0 ? offsets() : combine(op::subtract, offsets(), all.least);
  for (const pick& each : picks_) {
    if (!each.may_be_bad) continue;
    const node_ptr least = reduce(each.indices, axis_set({}, each.indices->shape.size()), op::minimum, 0, {});
    result = combine(op::where, combine(op::less, least, 0), nowhere, result);
  }
  return result;
}

bool selection::varies_with_picks(const node& value) const {
  const int missing = whole_.shape.size() - value.shape.size();
  for (int d = std::max(picked_at_, missing); d < picked_at_ + picked_shape_.size(); ++d) {
    if (value.shape[d - missing] != 1) return true;
  }
  return false;
}

node_ptr selection::superseded() const {
  node_ptr keys;
  index_t limit = 1;
  for (const pick& each : picks_) {
    keys = add_multiple(keys, each.safe(), limit);
    limit *= each.extent;
  }
  return in_place(combine(op::not_equal, last_equal(keys, limit), places_in(source_->owner, picked_shape_)));
}

node_ptr fitted(const tensor& target, const dims& shape, const operand& value) {
  const tensor* whole = handles::tensor_in(value);
  if (whole == nullptr) return make_constant(target.queue(), target.dtype(), handles::number_in(value));
  require_convertible(whole->dtype(), target.dtype());
  tensor own = *whole;
  while (own.rank() > shape.size() && own.shape()[0] == 1) own = squeeze(own, dims{0});
  if (broadcasts_to(own.shape(), shape)) return node_of(own);
  throw error{errc::shape_mismatch, formatted("can't assign values of shape {} to elements of shape {}",
                                              text_of(whole->shape()), text_of(shape))};
}

void scatter_into(const node_ptr& target, const node_ptr& offsets, const node_ptr& value, scattering how) {
  const node_ptr converted = as_type(value, target->type);
  const int parts = is_complex(target->type) ? 2 : 1;
  std::vector<node_ptr> targets;
  std::vector<node_ptr> values;
  for (int part = 0; part < parts; ++part) {
    const node_ptr own = part_of(target, part);
    const reach all = reach_of(own->shape, own->strides);
    targets.push_back(make_view(*own, all.least, {all.greatest - all.least + 1}, {1}));
    values.push_back(part_of(converted, part));
  }
  scatter(targets, add_multiple(nullptr, offsets, parts), values, how);
}

}  // namespace heddle::detail::fusion
