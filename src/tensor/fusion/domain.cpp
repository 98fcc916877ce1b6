#include "tensor/fusion/domain.hpp"

#include "tensor/fusion/costs.hpp"
#include "tensor/fusion/frame.hpp"

namespace heddle::detail::fusion {

domain::domain(const dims& positions, unsigned folded)
    : shape{positions}, size{count_of(positions)}, axes{folded} {
  if (axes != 0) order = order_for(shape, axes);
}

bool domain::has_elements_of(const dims& other) const {
  return other == shape || long_axes(other, 0, false) == long_axes(shape, 0, false);
}

bool domain::has_rows_of(const dims& other) const {
  return axes != 0 && long_axes(other, 0, false) == long_axes(shape, axes, false);
}

domain domain::around(const node& value, const dims& shape, bool is_own) {
  domain found{shape, 0};
  walk(value, [&](const node& each) {
    if (found.axes != 0 || each.does == action::gather) return false;
    if (each.does != action::fold || each.inputs[0]->size == each.size) return true;
    const domain its{each.inputs[0]->shape, each.axes};
    const bool gives_rows = is_own && its.has_rows_of(shape);
    if (its.order.chunks == 1 ? gives_rows || its.has_elements_of(shape)
                              : gives_rows && (its.order.combines_chunks() || &each == &value))
      found = its;
    return false;
  });
  return found;
}

}  // namespace heddle::detail::fusion
