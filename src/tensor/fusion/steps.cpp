// Making the nodes that wait.
#include <algorithm>
#include <utility>

#include "tensor/fusion/costs.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/fusion/node.hpp"
#include "tensor/fusion/waiting.hpp"
#include "tensor/operations.hpp"

namespace heddle::detail::fusion {
namespace {

/// A graph that grows past this is evaluated in part. It leaves a program room for the steps that it adds
/// itself.
constexpr int most_weight = most_steps - 8;

int own_weight(const node& x) { return x.does == action::compute && is_costly(x.operation) ? 4 : 1; }

/// Gives `made` its inputs, and all that follows from them.
node_ptr connect(node_ptr made, std::span<const node_ptr> inputs) {
  made->set_inputs(inputs);
  made->weight = own_weight(*made);
  index_t& weight_made = waiting_steps::of(made->owner).weight_made();
  made->weight_before = std::exchange(weight_made, weight_made + made->weight);
  for (const node_ptr& each : inputs) {
    made->weight += each->weight;
    if (each->inputs[0]) {
      made->weight_before = std::min(made->weight_before, each->weight_before);
    } else {
      ++weight_made;
    }
  }
  // The sum counts a shared term once for each use, and the difference counts other formulas too.
  made->weight = static_cast<int>(std::min<index_t>(made->weight, weight_made - made->weight_before));
  while (made->weight > most_weight) {
    made->weight = 0;
    made->weight_before = weight_made;
    walk(*made, [&](const node& each) {
      made->weight += own_weight(each);
      if (each.inputs[0]) made->weight_before = std::min(made->weight_before, each.weight_before);
      return true;
    });
    if (made->weight > most_weight)
      evaluate_to_split(**std::ranges::max_element(
          inputs, {}, [](const node_ptr& x) { return x->is_stored() ? 0 : x->weight; }));
  }
  for (const node_ptr& each : inputs) {
    made->urgent |= each->is_stored() ? each->store->loans > 0 : each->urgent;
    made->is_flat &= each->size == 1 || (each->size == made->size && is_flat(*each));
  }
  return made;
}

node_ptr make_node(const queue& q, action does, dtype type, const dims& shape, op operation = {}) {
  node_ptr made = make_result(q, type, shape);
  made->does = does;
  made->operation = operation;
  return made;
}

/// Whether a fold's last axis holds a few components that share work, as those of a force all need each
/// pair's distance. A fold for each component can then share one kernel, and that work.
bool has_components(const node& terms, unsigned axes) {
  const int last = terms.shape.size() - 1;
  if (terms.size < 1 << 16 || terms.is_stored() || terms.does == action::view || has_axis(axes, last))
    return false;
  const index_t components = terms.shape[last];
  if (components == 1 || components > 4) return false;
  const node* shared = nullptr;
  walk(terms, [&](const node& each) {
    if (shared == nullptr && !each.is_stored() && each.size * components == terms.size) shared = &each;
    return each.size == terms.size;
  });
  if (shared == nullptr || cost{*shared}.work < 8) return false;
  // The order mustn't change.
  dims narrow = terms.shape;
  narrow[last] = 1;
  const reduction_order whole = order_for(terms.shape, axes);
  const reduction_order part = order_for(narrow, axes);
  return whole.chunks == 1 && part.chunks == 1 && whole.lanes == part.lanes;
}

node_ptr reduce_components(const node_ptr& x, unsigned axes, op combine, const number& identity, dims shape) {
  dims narrow = x->shape;
  const index_t components = std::exchange(narrow[narrow.size() - 1], 1);
  shape[shape.size() - 1] = 1;
  const auto component = [&](index_t k) {
    return reduce(make_view(x, k, narrow, strides_of(*x)), axes, combine, identity, shape);
  };
  const node_ptr place = make_positions(x->owner, {components}, {1});
  node_ptr chosen = component(0);
  for (index_t k = 1; k < components; ++k) {
    const node_ptr is_own = make_step(action::compute, dtype::boolean,
                                      std::array{place, make_constant(x->owner, dtype::int64, k)}, op::equal);
    chosen = make_step(action::compute, x->type, std::array{is_own, component(k), chosen}, op::where);
  }
  return chosen;
}

}  // namespace

node_ptr make_constant(const queue& q, dtype type, const number& value, const dims& shape) {
  node_ptr made = make_node(q, action::constant, type, shape);
  if (is_complex(type)) {
    made->bits = {bits_of(value.real(), part_type(type)), bits_of(value.imag(), part_type(type))};
  } else {
    made->bits[0] = bits_of(value, type);
  }
  return made;
}

node_ptr make_positions(const queue& q, const dims& shape, const dims& strides) {
  node_ptr made = make_node(q, action::position, dtype::int64, shape);
  made->strides = strides;
  made->is_flat = false;
  return made;
}

node_ptr make_step(action does, dtype type, std::span<const node_ptr> inputs, op operation) {
  dims shape = inputs[0]->shape;
  for (const node_ptr& each : inputs.subspan(1)) {
    if (!each->shape.empty()) shape = broadcast(shape, each->shape);
  }
  return connect(make_node(inputs[0]->owner, does, type, shape, operation), inputs);
}

node_ptr make_copy(const node_ptr& x, dtype type) {
  if (is_complex(x->type) && type == dtype::boolean) {
    const std::array parts{make_copy(part_of(x, 0), type), make_copy(part_of(x, 1), type)};
    return make_step(action::compute, type, parts, op::bitwise_or);
  }
  return make_step(action::convert, type, {&x, 1});
}

node_ptr as_type(const node_ptr& x, dtype type) { return x->type == type ? x : make_copy(x, type); }

node_ptr make_complex(const node_ptr& real, const node_ptr& imaginary) {
  return make_step(action::pair, dtype_with(family::complex, 2 * size_of(real->type)),
                   std::array{real, imaginary});
}

node_ptr make_gather(const node_ptr& from, const node_ptr& offsets) {
  node_ptr made =
      connect(make_node(from->owner, action::gather, from->type, offsets->shape), std::array{offsets, from});
  made->is_flat = is_flat(*offsets);
  return made;
}

node_ptr make_located(const node_ptr& indices, index_t length) {
  node_ptr made = make_step(action::locate, dtype::int64,
                            std::array{indices, make_constant(indices->owner, dtype::int64, length)});
  waiting_steps::of(made->owner).add_check(made);
  return made;
}

node_ptr reduce(const node_ptr& x, unsigned axes, op combine, const number& identity, const dims& shape) {
  if (x->size == 0) return make_constant(x->owner, x->type, identity, shape);
  if (has_components(*x, axes)) return reduce_components(x, axes, combine, identity, shape);
  node_ptr made = make_node(x->owner, action::fold, x->type, shape, combine);
  made->axes = axes;
  made->bits[0] = bits_of(identity, x->type);
  made->is_flat = false;
  return connect(std::move(made), {&x, 1});
}

}  // namespace heddle::detail::fusion
