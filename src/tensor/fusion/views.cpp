// Nodes that show another's elements.
#include "tensor/fusion/evaluate.hpp"
#include "tensor/fusion/frame.hpp"
#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {
namespace {

node_ptr make_waiting_view(const node_ptr& base, int part, index_t first, const dims& shape,
                           const dims& strides) {
  auto made = std::make_shared<node>(base->owner, part < 0 ? base->type : part_type(base->type), shape);
  made->fate = base->fate;
  made->does = action::view;
  made->set_inputs({&base, 1});
  made->part = part;
  made->first = first;
  made->strides = strides;
  made->weight = base->weight + 1;
  made->weight_before = base->weight_before;
  made->is_flat = base->is_flat && made->size == base->size && is_packed(shape, strides);
  made->urgent = base->urgent;
  return made;
}

/// Narrows a stored node that has the type of a complex number's parts, but the strides of whole ones.
void keep_part(node& x, int part) {
  if (part < 0) return;
  if (x.size > 0) x.data += part * size_of(x.type);
  for (index_t& stride : x.strides) stride *= 2;
}

}  // namespace

bool is_flat(const node& x) { return x.is_stored() ? is_packed(x.shape, x.strides) : x.is_flat; }

dims strides_of(const node& x) {
  return x.is_stored() || x.does == action::view ? x.strides : packed_strides(x.shape);
}

node_ptr make_view(const node& of, index_t offset, const dims& shape, const dims& strides) {
  auto made = std::make_shared<node>(of.owner, of.type, shape);
  made->fate = of.fate;
  made->store = of.store;
  made->data = made->size == 0 ? of.data : of.data + offset * static_cast<index_t>(size_of(of.type));
  made->strides = strides;
  made->read_only = of.read_only;
  return made;
}

node_ptr make_view(const node_ptr& of, index_t offset, const dims& shape, const dims& strides) {
  if (of->is_stored()) return make_view(*of, offset, shape, strides);
  node_ptr made = of->does == action::view
                      ? make_waiting_view(of->inputs[0], of->part, of->first + offset, shape, strides)
                      : make_waiting_view(of, -1, offset, shape, strides);
  made->read_only = of->read_only;
  if (made->inputs[0]->is_stored() || !can_be_fused(*made)) evaluate(*made);
  return made;
}

node_ptr part_of(const node_ptr& z, int which) {
  if (!is_complex(z->type)) return which == 0 ? z : make_constant(z->owner, z->type, 0, z->shape);
  if (z->does == action::view && z->inputs[0]->is_stored()) evaluate(*z);
  if (z->is_stored()) {
    auto made = std::make_shared<node>(z->owner, part_type(z->type), z->shape);
    made->fate = z->fate;
    made->store = z->store;
    made->data = z->data;
    made->strides = z->strides;
    made->read_only = z->read_only;
    keep_part(*made, which);
    return made;
  }
  const bool is_view = z->does == action::view;
  node_ptr made = make_waiting_view(is_view ? z->inputs[0] : z, which, z->first, z->shape, strides_of(*z));
  made->read_only = z->read_only;
  return made;
}

void settle_view(node& view) {
  const node_ptr base = view.inputs[0];
  view.set_inputs({});
  view.does = action::load;
  view.store = base->store;
  view.data =
      view.size == 0 ? base->data : base->data + view.first * static_cast<index_t>(size_of(base->type));
  view.weight = 1;
  view.urgent = false;
  keep_part(view, view.part);
}

}  // namespace heddle::detail::fusion
