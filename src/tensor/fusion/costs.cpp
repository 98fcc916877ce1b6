#include "tensor/fusion/costs.hpp"

#include <algorithm>
#include <bit>

#include "heddle/detail/inspection.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "tensor/operations.hpp"

namespace heddle::detail::fusion {
namespace {

double work_of(const node& x) {
  if (x.does == action::constant || x.does == action::view || x.does == action::pair) return 0;
  if (x.does != action::compute) return 1;
  if (x.operation == op::pow || x.operation == op::remainder || x.operation == op::floor_divide) return 50;
  if (is_costly(x.operation)) return 25;
  return x.operation == op::divide || x.operation == op::sqrt || x.operation == op::reciprocal ? 8 : 1;
}

/// The elements that a stored node has in memory.
double distinct_elements(const node& x) {
  double count = 1;
  for (int d = 0; d < x.shape.size(); ++d) count *= x.strides[d] != 0 ? static_cast<double>(x.shape[d]) : 1;
  return count;
}

}  // namespace

prices::prices(const queue& q) {
  // Runs that are to be compared take the same kernels on every device.
  const bool is_gpu = (q.policy() == policy::cuda || q.policy() == policy::hip) && !is_inspecting;
  memory = is_gpu ? 30 : 16;
  launch = is_gpu ? 1e7 : 2e4;
}

cost::cost(const node& x) { add(x, 1, static_cast<double>(x.size), new_mark()); }

/// `times` of its elements go into each of the root's, and `size` in all.
void cost::add(const node& x, double times, double size, std::uint64_t mark) {
  if (std::exchange(x.mark, mark) == mark) return;
  ++steps;
  if (x.does == action::constant) return;
  // A small one that waits would get a kernel of its own, if it cost much.
  const bool is_small = 4 * (x.is_stored() ? distinct_elements(x) : static_cast<double>(x.size)) <= size;
  if (x.is_stored() || (is_small && x.does != action::fold)) {
    work += 2 * times;
    if (is_small) return;
    reads += times * std::min(static_cast<double>(size_of(x.type)) / 4, 1.0);
    holds_orphan |= x.tensor_count == 0 && x.store.use_count() == 1;
    return;
  }
  repeats |= x.inlined;
  folds |= x.does == action::fold;
  if (x.does == action::fold) {
    const auto terms = static_cast<double>(x.inputs[0]->size);
    times = is_small ? times * terms / size : times * terms / static_cast<double>(x.size);
    size = is_small ? terms : size * terms / static_cast<double>(x.size);
  }
  work += times * work_of(x);
  // A gather's reads seldom use all of what they fetch.
  if (x.does == action::gather) reads += times;
  for (const node_ptr& input : x.inputs) {
    if (input) add(*input, times, size, mark);
  }
}

reduction_order order_for(const dims& shape, unsigned axes) {
  reduction_order order{.lanes = 1, .rows = 1, .length = 1, .depth = 0, .chunks = 0};
  index_t side_by_side = 1;  // Rows whose values are neighbours in index order.
  for (int d = 0; d < shape.size(); ++d) {
    (has_axis(axes, d) ? order.length : order.rows) *= shape[d];
    side_by_side = has_axis(axes, d) && shape[d] > 1 ? 1 : side_by_side * shape[d];
  }
  const index_t size = order.rows * order.length;
  if (order.rows == 1) {
    order.lanes = reduction_lanes;
    order.depth = reduction_plan{size}.rows;
  } else if (side_by_side >= 16 || order.length < 32) {
    order.depth = std::clamp<index_t>(size >> 18, 32, 1024);
  } else {
    order.lanes =
        static_cast<int>(std::bit_floor(static_cast<unsigned>(lesser(order.length / 4, reduction_lanes))));
    order.depth = std::max<index_t>(reduction_plan{size}.rows, 32);
  }
  order.chunks = divide_up(order.length, order.chunk_length());
  return order;
}

}  // namespace heddle::detail::fusion
