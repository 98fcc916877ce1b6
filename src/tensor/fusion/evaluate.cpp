#include "tensor/fusion/evaluate.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <string>
#include <utility>

#include "core/base/internals.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/kernel/reduction_plan.hpp"
#include "support/formatted.hpp"
#include "tensor/fusion/inspection.hpp"
#include "tensor/fusion/lowering.hpp"
#include "tensor/fusion/waiting.hpp"

namespace heddle::detail::fusion {
namespace {

/// Evaluates the steps that an earlier kernel has computed already. Otherwise a loop that extends a chain and
/// looks at it each time round would compute, and compile, an ever longer one.
void keep_repeats(node& x, bool is_root) {
  if (x.inputs[0] == nullptr) return;
  if (x.inlined && !is_root && x.steps > 3) return evaluate(x);
  if (x.inlined && is_root) return;
  const auto alive = x.inputs;  // An allocation may evaluate `x`, which then lets go of them.
  for (node* input : distinct_inputs(x)) {
    if (input != nullptr) keep_repeats(*input, false);
  }
}

byte_range bytes_of(const node& x) {
  const reach all = reach_of(x.shape, x.strides);
  const auto size = static_cast<index_t>(size_of(x.type));
  return {x.data + all.least * size, x.data + (all.greatest + 1) * size};
}

/// Whether `value` loads memory of `target`, other than each element at its own position if that is allowed.
bool collides(const node& value, const node& target, bool allow_in_place) {
  if (value.does == action::gather) return true;
  if (!value.is_stored()) {
    return std::ranges::any_of(distinct_inputs(value), [&](const node* input) {
      return input != nullptr && collides(*input, target, allow_in_place);
    });
  }
  if (value.size == 0 || !bytes_of(value).overlaps(bytes_of(target))) return false;
  return !allow_in_place || value.data != target.data || size_of(value.type) != size_of(target.type) ||
         broadcast_strides(value.shape, value.strides, target.shape) !=
             broadcast_strides(target.shape, target.strides, target.shape);
}

node_ptr set_apart(const node_ptr& value, const node& target, bool allow_in_place) {
  if (!collides(*value, target, allow_in_place)) return value;
  node_ptr apart = value->is_stored() ? make_copy(value, value->type) : value;
  evaluate(*apart);
  return apart;
}

void require_writable(const node& target) {
  std::array<std::pair<index_t, index_t>, tensors::max_rank> by_stride{};
  for (int d = 0; d < target.shape.size(); ++d) by_stride[d] = {std::abs(target.strides[d]), target.shape[d]};
  std::ranges::sort(by_stride);
  bool repeats = false;
  index_t covered = 0;
  for (const auto& [stride, extent] : by_stride) {
    if (extent < 2) continue;
    repeats |= stride <= covered;
    covered += stride * (extent - 1);
  }
  if (!target.read_only && (!repeats || target.size == 0)) return;
  throw error{errc::invalid_argument,
              repeats ? "can't write to a tensor whose elements may share memory, as a broadcast view's do"
                      : "can't write to a read-only tensor",
              "Write to a copy of it."};
}

std::string name_for(const node& value) {
  return std::string{"tensor "}.append(value.does == action::compute ? to_string(value.operation) : "copy");
}

/// For a value of the target's type that doesn't collide with it.
void store(node& target, node& value) {
  const node& source =
      value.does == action::convert && value.inputs[0]->type == value.type ? *value.inputs[0] : value;
  if (target.size == 0) return;
  if (source.is_stored() && source.size == target.size && is_packed(source.shape, source.strides) &&
      is_packed(target.shape, target.strides)) {
    if (source.data == target.data) return;
    const transfer whole = packed_copy(source.data, target.data, target.size, size_of(target.type));
    queue_state& state = state_of(target.owner);
    const std::array ends{memory_of(source), memory_of(target)};
    state.use_all_in(&ends, sizeof ends, {});
    return state.copy(whole, {});
  }
  const inspection watch{target.owner, is_inspecting ? name_for(source) : std::string{}, {}};
  add_inputs(watch, value);
  add_output(watch, target);
  lowering kernel{target.shape, memory_of(target), target.strides};
  kernel.run(target.owner, kernel.add(value));
}

/// An input that only `step` needs, and that could hold `result`.
node_ptr spare_input(const node& step, const node& result) {
  for (const node_ptr& input : step.inputs) {
    if (!input || input->tensor_count > 0 || input.use_count() != std::ranges::count(step.inputs, input))
      continue;
    if (!input->is_stored()) {
      if (node_ptr deeper = spare_input(*input, result)) return deeper;
    } else if (input->store.use_count() == 1 &&
               input->store->own_bytes == result.size * size_of(result.type) &&
               input->shape == result.shape && input->strides == packed_strides(result.shape)) {
      return input;
    }
  }
  return nullptr;
}

/// Memory for the elements of `x`. When there is none left, they replace an input that nothing else needs.
node_ptr room_for(node& x) {
  try {
    return make_stored(x.owner, x.type, x.shape);
  } catch (const error& failure) {
    const node_ptr spare = failure.code() == errc::out_of_memory ? spare_input(x, x) : nullptr;
    if (!spare) throw;
    auto made = std::make_shared<node>(x.owner, x.type, x.shape);
    made->store = spare->store;
    made->data = spare->data;
    made->strides = spare->strides;
    return made;
  }
}

/// It depends on the shape and the axes alone. One output follows the order of `heddle::reduce`.
reduction_order order_for(const dims& shape, unsigned axes) {
  reduction_order order{
      .lanes = 1, .combine = {}, .identity = {}, .outputs = 1, .length = 1, .rows = 0, .chunks = 0};
  index_t side_by_side = 1;  // Outputs whose values are neighbours in index order.
  for (int d = 0; d < shape.size(); ++d) {
    (has_axis(axes, d) ? order.length : order.outputs) *= shape[d];
    side_by_side = has_axis(axes, d) && shape[d] > 1 ? 1 : side_by_side * shape[d];
  }
  const index_t size = order.outputs * order.length;
  if (order.outputs == 1) {
    order.lanes = reduction_lanes;
    order.rows = reduction_plan{size}.rows;
  } else if (side_by_side >= 16 || order.length < 32) {
    order.rows = std::clamp<index_t>(size >> 18, 32, 1024);
  } else {
    order.lanes =
        static_cast<int>(std::bit_floor(static_cast<unsigned>(lesser(order.length / 4, reduction_lanes))));
    order.rows = std::max<index_t>(reduction_plan{size}.rows, 32);
  }
  order.chunks = divide_up(order.length, order.rows * order.lanes);
  return order;
}

node_ptr reduce_in_order(const node_ptr& x, unsigned axes, const reduction_order& order, const dims& shape) {
  const bool finishes = order.chunks == 1 || (order.outputs == 1 && finishes_reductions(x->owner));
  node_ptr result = make_stored(x->owner, x->type, finishes ? shape : dims{order.chunks, order.outputs});
  lowering kernel{x->shape, result->data, repeated(0, x->shape.size())};
  kernel.run(x->owner, kernel.add(*x), axes, order);
  if (finishes) return result;

  reduction_order next = order_for(result->shape, 1);
  next.combine = order.combine;
  next.identity = order.identity;
  if (order.outputs == 1) {
    next.rows = divide_up(next.length, reduction_lanes);
    next.chunks = 1;
  }
  return reduce_in_order(result, 1, next, shape);
}

}  // namespace

std::array<node*, 3> distinct_inputs(const node& step) {
  std::array found{step.inputs[0].get(), step.inputs[1].get(), step.inputs[2].get()};
  if (found[2] == found[1] || found[2] == found[0]) found[2] = nullptr;
  if (found[1] == found[0]) found[1] = nullptr;
  return found;
}

weight make_room(std::span<const node_ptr> nodes, weight extra) {
  while (true) {
    weight total = extra;
    for (auto each = nodes.begin(); each != nodes.end(); ++each) {
      if (std::find(nodes.begin(), each, *each) != each) continue;
      total.steps += (*each)->steps;
      total.reads += (*each)->reads;
    }
    if (total.steps <= most_steps && total.reads <= most_reads) return total;
    evaluate(**std::ranges::max_element(nodes, {}, [](const node_ptr& x) { return x->steps + x->reads; }));
  }
}

void evaluate(node& x) {
  if (x.is_stored()) return;
  x.failed = true;
  keep_repeats(x, true);
  const node_ptr result = room_for(x);
  store(*result, x);
  x.does = action::load;
  x.inputs = {};
  x.store = std::move(result->store);
  x.data = result->data;
  x.strides = result->strides;
  x.steps = 2;
  x.reads = 1;
  x.urgent = x.costly = x.failed = false;
}

void write(const node_ptr& target, const node_ptr& value) {
  if (!broadcasts_to(value->shape, target->shape)) {
    throw error{errc::shape_mismatch, formatted("can't write values of shape {} to a tensor of shape {}",
                                                text_of(value->shape), text_of(target->shape))};
  }
  evaluate(*target);
  require_writable(*target);
  if (target->size == 0) return;

  // In `x[...] = f(x)` the value's own tensor reads x too. It needn't be stored first, since afterwards it is
  // a copy of x.
  const bool becomes_copy = value->tensor_count > 0 && value->type == target->type &&
                            value->shape == target->shape && target->store->loans == 0;
  waiting_steps::of(target->owner).evaluate_readers(*target->store, becomes_copy ? value.get() : nullptr);
  const node_ptr converted = as_type(value, target->type);
  keep_repeats(*converted, true);
  store(*target, *set_apart(converted, *target, true));
  if (becomes_copy && !value->is_stored() && reads(*value, *target->store)) {
    value->does = action::convert;
    value->inputs = {target};
    value->costly = value->inlined = false;
  }
}

void scatter(const node_ptr& target, const node_ptr& offsets, const node_ptr& value) {
  evaluate(*target);
  require_writable(*target);
  if (offsets->size == 0 || target->size == 0) return;
  waiting_steps::of(target->owner).evaluate_readers(*target->store);
  const std::array roots{set_apart(as_type(value, target->type), *target, false),
                         set_apart(offsets, *target, false)};
  make_room(roots, {});
  const inspection watch{target->owner, "tensor scatter", {}};
  add_output(watch, *target);
  lowering kernel{offsets->shape, memory_of(*target), repeated(0, offsets->shape.size())};
  const int stored = kernel.add(*roots[0]);
  kernel.run(target->owner, stored, kernel.add(*roots[1]));
}

node_ptr reduce(const node_ptr& x, unsigned axes, op combine, const number& identity, const dims& shape) {
  if (x->size == 0) {
    node_ptr result = make_constant(x->owner, x->type, identity, shape);
    evaluate(*result);
    return result;
  }
  keep_repeats(*x, false);
  reduction_order order = order_for(x->shape, axes);
  order.combine = combine;
  order.identity = bits_of(identity, x->type);
  const inspection watch{x->owner, "tensor reduce", {}};
  add_inputs(watch, *x);
  node_ptr result = reduce_in_order(x, axes, order, shape);
  add_result(watch, *result);
  return result;
}

}  // namespace heddle::detail::fusion
