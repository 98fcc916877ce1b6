// Reductions over axes, and what is built from them.

#include <algorithm>
#include <array>

#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/ops/axes.hpp"
#include "tensor/ops/elementwise.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

/// The reductions of one shape over one set of axes.
class reducer {
 public:
  reducer(const dims& shape, unsigned axes, bool keepdims) : whole_{shape}, axes_{axes} {
    for (int d = 0; d < shape.size(); ++d) {
      if (has_axis(axes, d)) length *= shape[d];
      if (keepdims || !has_axis(axes, d)) shape_.push_back(has_axis(axes, d) ? 1 : shape[d]);
    }
  }

  /// One whose results broadcast against the input.
  reducer keeping() const { return {whole_, axes_, true}; }

  const dims& shape() const { return shape_; }

  node_ptr sum(const node_ptr& x) const {
    if (is_complex(x->type)) return make_complex(sum(part_of(x, 0)), sum(part_of(x, 1)));
    return fold(x, x->type == dtype::boolean ? op::maximum : op::add, 0);
  }
  node_ptr product(const node_ptr& x) const { return fold(x, op::multiply, 1); }
  node_ptr mean(const node_ptr& x) const { return combine(op::divide, sum(x), length); }

  node_ptr extreme(const node_ptr& x, bool greatest) const {
    if (is_complex(x->type)) {
      const node_ptr chosen =
          combine(op::equal, positions(x->owner), keeping().position_of_extreme(x, greatest));
      const auto part = [&](int which) {
        return extreme(combine(op::where, chosen, part_of(x, which), lowest(dtype::float64)), true);
      };
      return make_complex(part(0), part(1));
    }
    return greatest ? fold(x, op::maximum, lowest(x->type)) : fold(x, op::minimum, highest(x->type));
  }

  /// From the mean in a second pass, since a sum of squares would cancel.
  node_ptr variance(const node_ptr& x, double correction) const {
    const node_ptr deviation = combine(op::subtract, x, keeping().mean(x));
    const auto squared = [&](int which) { return combine(op::square, part_of(deviation, which)); };
    const node_ptr squares =
        is_complex(x->type) ? combine(op::add, squared(0), squared(1)) : combine(op::square, deviation);
    return combine(op::divide, sum(squares), std::max(static_cast<double>(length) - correction, 0.0));
  }

  node_ptr position_of_extreme(const node_ptr& x, bool greatest) const {
    const node_ptr places = positions(x->owner);
    constexpr index_t room = index_t{1} << 30;
    if (size_of(x->type) <= 4 && length <= room) {
      // A value and its position fit in one word, so one pass finds both.
      const node_ptr both = combine(op::add, combine(op::multiply, rank_of(x, greatest), room), places);
      return combine(op::bitwise_and, extreme(both, false), room - 1);
    }
    node_ptr found = is_extreme(x, greatest);
    if (is_inexact(x->type)) found = combine(op::logical_or, found, combine(op::isnan, x));
    return extreme(combine(op::where, found, places, length), false);
  }

  index_t length = 1;

 private:
  node_ptr fold(const node_ptr& x, op step, const number& identity) const {
    return detail::fusion::reduce(x, axes_, step, identity, shape_);
  }

  /// Each element's position among those that it is combined with.
  node_ptr positions(const queue& q) const {
    dims strides = whole_;
    index_t step = 1;
    for (int d = whole_.size() - 1; d >= 0; --d) {
      strides[d] = has_axis(axes_, d) ? step : 0;
      if (has_axis(axes_, d)) step *= whole_[d];
    }
    return make_positions(q, whole_, strides);
  }

  /// False throughout where there is a NaN. Of complex numbers, the imaginary parts break ties.
  node_ptr is_extreme(const node_ptr& x, bool greatest) const {
    if (!is_complex(x->type)) return combine(op::equal, x, keeping().extreme(x, greatest));
    const node_ptr im = part_of(x, 1);
    const node_ptr leads =
        is_extreme(combine(op::where, combine(op::isnan, im), im, part_of(x, 0)), greatest);
    const number worst = greatest ? lowest(im->type) : highest(im->type);
    return combine(op::logical_and, leads, is_extreme(combine(op::where, leads, im, worst), greatest));
  }

  /// An int64 of 33 bits that is least for the winner.
  static node_ptr rank_of(const node_ptr& x, bool greatest) {
    node_ptr order = as_type(x, dtype::int64);
    if (is_float(x->type)) {
      const node_ptr bits = make_step(action::reinterpret, dtype::int32, {&x, 1});
      const node_ptr size = as_type(combine(op::bitwise_and, bits, 0x7fffffff), dtype::int64);
      order = combine(op::where, combine(op::less, bits, 0), combine(op::negative, size), size);
    }
    if (greatest) order = combine(op::negative, order);
    return is_float(x->type) ? combine(op::where, combine(op::isnan, x), -(index_t{1} << 32), order) : order;
  }

  dims whole_;
  unsigned axes_;
  dims shape_;
};

dtype float_type(dtype of) { return is_inexact(of) ? of : dtype::float64; }

node_ptr reduce_node(reduction how, const node_ptr& x, const reducer& over, const reduce_options& options) {
  const auto in = [&](dtype type) { return as_type(as_type(x, type), working_type(type)); };
  const dtype inexact = float_type(x->type);
  switch (how) {
    case reduction::sum:
    case reduction::prod: {
      const dtype type = type_or(options.dtype, sum_type(x->type));
      require_convertible(x->type, type);
      return as_type(how == reduction::sum ? over.sum(in(type)) : over.product(in(type)), type);
    }
    case reduction::mean:
      return as_type(over.mean(in(inexact)), inexact);
    case reduction::var:
      return as_type(over.variance(in(inexact), options.correction), part_type(inexact));
    case reduction::std:
      return as_type(combine(op::sqrt, over.variance(in(inexact), options.correction)), part_type(inexact));
    case reduction::min:
    case reduction::max:
      return as_type(over.extreme(in(x->type), how == reduction::max), x->type);
    case reduction::argmin:
    case reduction::argmax:
      return over.position_of_extreme(in(x->type), how == reduction::argmax);
    case reduction::any:
    case reduction::all:
      return over.extreme(in(dtype::boolean), how == reduction::any);
  }
  throw error{errc::invalid_argument, formatted("{} is not a reduction", static_cast<int>(how))};
}

/// A fold has one real value, so this takes the last of the running products.
tensor complex_product(const tensor& x, unsigned axes, const reducer& over, dtype type) {
  if (over.length == 0) return full(x.queue(), over.shape(), 1, type);
  const tensor rows = as_matrix(x, other_axes(axes, x.rank()), other_axes(~axes, x.rank()));
  return reshape(astype(index_along(cumulative_prod(rows, 1, type), 1, -1), type), over.shape());
}

}  // namespace

tensor reduce(reduction how, const tensor& x, const reduce_options& options) {
  const unsigned axes = axis_set(options.axes, x.rank());
  const reducer over{x.shape(), axes, options.keepdims};
  if (over.length == 0 && how >= reduction::min && how <= reduction::argmax) {
    throw error{
        errc::shape_mismatch,
        formatted("there is no least or greatest of no elements, in the shape {}", text_of(x.shape()))};
  }
  if (options.dtype != dtype::none && how > reduction::prod) {
    throw error{errc::invalid_argument, "only sum and prod take a type", "Convert the tensor with astype."};
  }
  if (const dtype type = type_or(options.dtype, x.dtype()); how == reduction::prod && is_complex(type))
    return complex_product(x, axes, over, type);
  const auto held = lock(x.queue());
  return publish(reduce_node(how, node_of(x), over, options));
}

tensor softmax(const tensor& x, index_t axis) {
  if (is_complex(x.dtype()))
    throw error{errc::type_mismatch, formatted("softmax can't take {}", to_string(x.dtype()))};
  const reducer over{x.shape(), axis_set(dims{axis}, x.rank()), true};
  const auto held = lock(x.queue());
  const dtype type = float_type(x.dtype());
  const node_ptr values = as_type(node_of(x), working_type(type));
  const node_ptr greatest = over.extreme(values, true);
  const node_ptr exponentials = combine(op::exp, combine(op::subtract, values, greatest));
  return publish(as_type(combine(op::divide, exponentials, over.sum(exponentials)), type));
}

}  // namespace heddle::tensors
