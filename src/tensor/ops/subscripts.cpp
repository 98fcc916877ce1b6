// Reading and writing through a subscript.

#include "tensor/fusion/evaluate.hpp"
#include "tensor/ops/elementwise.hpp"
#include "tensor/ops/picking.hpp"
#include "tensor/ops/selection.hpp"

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

namespace {

/// Null unless the subscript is one mask of the tensor's own shape.
const tensor* whole_mask(const tensor& x, std::span<const subscript> at) {
  const auto* mask = at.size() == 1 ? std::get_if<tensor>(at.data()) : nullptr;
  return mask != nullptr && mask->dtype() == dtype::boolean && mask->shape() == x.shape() ? mask : nullptr;
}

/// For a vector with about as many picks as elements. Each element fetches its own value, which takes fewer
/// accesses out of order than a scatter that must first find the last of each.
void fetch_last_values(const node_ptr& target, const pick& picked, const node_ptr& values) {
  // Bad indices claim one more cell.
  const node_ptr keys =
      combine(op::where, combine(op::less, picked.indices, 0), target->size, picked.indices);
  const node_ptr claims = last_with_each(keys, target->size + 1);
  const node_ptr last = as_type(make_view(*claims, 0, target->shape, {1}), dtype::int64);
  const node_ptr is_written = combine(op::logical_and, combine(op::greater_equal, last, 0),
                                      combine(op::less, make_view(*claims, target->size, {}, {}), 0));
  if (values->does == action::view) evaluate(*values);
  const node_ptr fetched =
      make_gather(values, add_multiple(nullptr, combine(op::maximum, last, 0), strides_of(*values)[0]));
  write(target, combine(op::where, is_written, as_type(fetched, target->type), target));
}

}  // namespace

tensor index(const tensor& x, std::span<const subscript> at) {
  if (const tensor* mask = whole_mask(x, at); mask != nullptr && !is_complex(x.dtype())) {
    const tensor local = on_queue(x.queue(), *mask);
    const auto held = lock(x.queue());
    return publish(select_by_mask(node_of(x), node_of(local)));
  }
  const selection chosen{x, at};
  return publish(chosen.is_view() ? chosen.view() : make_gather(node_of(x), chosen.offsets()));
}

void assign(const tensor& x, const operand& value) {
  const local_operand local{x.queue(), value};
  const auto held = lock(x.queue());
  const node_ptr source = fitted(x, x.shape(), local.get());
  spend({&value, 1}, &x);
  write(node_of(x), source);
}

void assign(const tensor& x, std::span<const subscript> at, const operand& value) {
  const local_operand local{x.queue(), value};
  const tensor* whole = handles::tensor_in(value);
  const node_ptr target = node_of(x);
  x.evaluate();
  if (const tensor* mask = whole_mask(x, at); mask != nullptr && (whole == nullptr || whole->rank() == 0)) {
    // One value for a mask needs no count, and so no wait.
    const tensor flags = on_queue(x.queue(), *mask);
    const auto held = lock(x.queue());
    return write(target,
                 combine(op::where, node_of(flags), as_type(fitted(x, {}, local.get()), x.dtype()), target));
  }
  const selection chosen{x, at};
  if (chosen.is_view()) return assign(handles::wrap(chosen.view()), local.get());
  const node_ptr source = fitted(x, chosen.shape(), local.get());
  prepare_to_write(*target);
  if (count_of(chosen.shape()) == 0) return;
  if (runs_at_once(x.queue()) && chosen.may_repeat())
    return scatter_into(target, chosen.offsets_to_write(), source, scattering::in_order);
  if (!chosen.may_repeat() || !chosen.varies_with_picks(*source))
    return scatter_into(target, chosen.offsets_to_write(), source, scattering::distinct);
  if (x.rank() == 1 && chosen.shape().size() == 1 && chosen.picks().size() == 1 &&
      x.size() <= 4 * source->size)
    return fetch_last_values(target, chosen.picks()[0], source);
  scatter_into(target, combine(op::where, chosen.superseded(), nowhere, chosen.offsets_to_write()), source,
               scattering::distinct);
}

}  // namespace heddle::tensors
