// Reading and writing through a subscript, by NumPy's rules.

#include <algorithm>
#include <array>
#include <limits>

#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/ops/elementwise.hpp"
#include "tensor/ops/picking.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

int axes_taken(const subscript& entry) {
  if (const auto* picks = std::get_if<tensor>(&entry))
    return picks->dtype() == dtype::boolean ? picks->rank() : 1;
  return std::holds_alternative<index_t>(entry) || std::holds_alternative<slice>(entry) ? 1 : 0;
}

/// The elements that a subscript names: a view, and offsets from each of its elements if tensors pick them.
class selection {
 public:
  selection(const tensor& x, std::span<const subscript> at) : source_{*node_of(x)} {
    x.evaluate();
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
  }

  bool is_view() const { return !offsets_.valid(); }
  tensor view() const { return handles::wrap(make_view(source_, first_, kept_.shape, kept_.strides)); }

  /// The offset of each element. For a write, `nowhere` where a later one replaces it.
  tensor offsets(bool for_write) const {
    view_axes whole;
    dims picked_shape = offsets_.shape();
    for (int d = 0; d <= kept_.shape.size(); ++d) {
      for (int p = 0; d == picked_at_ && p < offsets_.rank(); ++p) whole.add(offsets_.shape()[p], 0);
      if (d == kept_.shape.size()) break;
      whole.add(kept_.shape[d], kept_.strides[d]);
      if (d >= picked_at_) picked_shape.push_back(1);
    }
    const tensor picked = picked_shape == offsets_.shape() ? offsets_ : reshape(offsets_, picked_shape);
    const tensor all = picked + first_ + positions(source_.owner, whole.shape, whole.strides);
    return for_write && may_repeat_ && picked.size() > 1 ? where(superseded(picked), nowhere, all) : all;
  }

 private:
  void apply(new_axis /*entry*/) { kept_.add(1, 0); }

  void apply(ellipsis /*entry*/) {
    for (; unnamed_ > 0; --unnamed_, ++axis_) kept_.add(source_.shape[axis_], source_.strides[axis_]);
  }

  void apply(index_t at) {
    const index_t extent = source_.shape[axis_];
    if (at < -extent || at >= extent) {
      throw error{errc::out_of_bounds,
                  formatted("index {} is out of bounds for axis {}, of length {}", at, axis_, extent)};
    }
    first_ += (at < 0 ? at + extent : at) * source_.strides[axis_++];
  }

  void apply(const slice& part) {
    if (part.step == 0) throw error{errc::invalid_argument, "a slice's step is zero"};
    const index_t extent = source_.shape[axis_];
    const index_t step = std::clamp(part.step, -extent - 1, extent + 1);
    const index_t least = step > 0 ? 0 : -1;
    const auto bound = [&](const std::optional<index_t>& given, bool upper) {
      if (!given) return upper ? least + extent : least;
      return std::clamp(*given < 0 ? *given + extent : *given, least, least + extent);
    };
    const index_t start = bound(part.start, step < 0);
    const index_t span = bound(part.stop, step > 0) - start;
    const index_t count = std::max<index_t>((span + step - (step > 0 ? 1 : -1)) / step, 0);
    const index_t stride = source_.strides[axis_++];
    if (count > 0) first_ += start * stride;
    kept_.add(count, count > 1 ? stride * step : stride);
  }

  void apply(const tensor& given) {
    const tensor picks = on_queue(source_.owner, given);
    tensor more;
    if (picks.dtype() == dtype::boolean) {
      const int rank = picks.rank();
      if (!std::equal(picks.shape().begin(), picks.shape().end(), source_.shape.begin() + axis_)) {
        throw error{errc::out_of_bounds,
                    formatted("a mask of shape {} doesn't match the shape {} from axis {}",
                              text_of(picks.shape()), text_of(source_.shape), axis_)};
      }
      more = offsets_of_mask(
          picks, dims{std::span{source_.strides.begin() + axis_, static_cast<std::size_t>(rank)}});
      axis_ += rank;
    } else {
      more = offsets_of_indices(picks, axis_, source_.shape[axis_], source_.strides[axis_]);
      may_repeat_ = true;
      ++axis_;
    }
    offsets_ = offsets_.valid() ? offsets_ + more : more;
  }

  const node& source_;
  int axis_ = 0;
  int unnamed_ = 0;
  index_t first_ = 0;
  view_axes kept_;
  tensor offsets_;
  int picked_at_ = 0;
  bool may_repeat_ = false;
};

/// A value for elements of this shape: on their queue, and without leading axes of length one that they lack.
tensor fitted(const tensor& target, const dims& shape, const operand& value) {
  const tensor* whole = handles::tensor_in(value);
  if (whole == nullptr) {
    return handles::wrap(make_constant(target.queue(), target.dtype(), handles::number_in(value)));
  }
  tensor local = on_queue(target.queue(), *whole);
  while (local.rank() > shape.size() && local.shape()[0] == 1) local = squeeze(local, dims{0});
  if (broadcasts_to(local.shape(), shape)) return local;
  throw error{errc::shape_mismatch, formatted("can't assign values of shape {} to elements of shape {}",
                                              text_of(whole->shape()), text_of(shape))};
}

}  // namespace

tensor index(const tensor& x, std::span<const subscript> at) {
  const selection chosen{x, at};
  return chosen.is_view() ? chosen.view() : gather(x, chosen.offsets(false));
}

void assign(const tensor& x, const operand& value) {
  const node_ptr source = node_of(fitted(x, x.shape(), value));
  const auto held = lock(x.queue());
  spend({&value, 1}, &x);
  write(node_of(x), source);
}

void assign(const tensor& x, std::span<const subscript> at, const operand& value) {
  const auto* mask = at.size() == 1 ? std::get_if<tensor>(at.data()) : nullptr;
  const tensor* whole = handles::tensor_in(value);
  if (mask != nullptr && mask->dtype() == dtype::boolean && mask->shape() == x.shape() &&
      (whole == nullptr || whole->rank() == 0)) {
    // One value for a mask needs no count, and so no wait.
    const tensor local = on_queue(x.queue(), *mask);
    const tensor source = fitted(x, {}, value);
    const auto held = lock(x.queue());
    evaluate(*node_of(x));
    return write(node_of(x),
                 combine(op::where, node_of(local), as_type(node_of(source), x.dtype()), node_of(x)));
  }
  const selection chosen{x, at};
  if (chosen.is_view()) return assign(chosen.view(), value);
  const tensor offsets = chosen.offsets(true);
  const tensor source = fitted(x, offsets.shape(), value);
  const auto held = lock(x.queue());
  scatter(node_of(x), node_of(offsets), node_of(source));
}

}  // namespace heddle::tensors
