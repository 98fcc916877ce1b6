#include "tensor/fusion/lowering.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>

#include "tensor/gpu/run.hpp"
#include "tensor/host/run.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {

lowering::lowering(const dims& shape, std::byte* to, const dims& strides) : shape_{shape} {
  add_access(to, strides);
}

int lowering::add_step(const step& made) {
  program_.steps[program_.step_count] = made;
  return program_.step_count++;
}

std::uint8_t lowering::add_access(std::byte* data, const dims& strides) {
  program_.accesses[program_.access_count].data = data;
  std::ranges::copy(strides, strides_[program_.access_count]);
  return static_cast<std::uint8_t>(program_.access_count++);
}

int lowering::add(node& x) {
  for (int k = 0; k < known_count_; ++k) {
    if (known_[k].made == &x) return known_[k].last_step;
  }
  const int last = add_new(x);
  known_[known_count_++] = {&x, last};
  return last;
}

int lowering::add_new(node& x) {
  step made{.does = x.does, .slot = 0, .inputs = {}, .from = x.type, .type = x.type};
  for (int k = 0; k < 3; ++k) {
    made.inputs[k] = x.inputs[k] ? static_cast<std::uint8_t>(add(*x.inputs[k])) : made.inputs[0];
    if (x.inputs[k]) made.from = x.inputs[k]->type;
  }
  x.inlined = true;
  switch (x.does) {
    case action::load:
    case action::position:
      made.slot = add_access(x.store ? memory_of(x) : nullptr, broadcast_strides(x.shape, x.strides, shape_));
      break;
    case action::gather:
      made.slot = add_access(memory_of(x), repeated(0, shape_.size()));
      break;
    case action::constant:
      made.slot = static_cast<std::uint8_t>(program_.constant_count++);
      program_.constants[made.slot] = x.bits;
      break;
    case action::compute:
      made.slot = static_cast<std::uint8_t>(x.operation);
      break;
    default:
      if (made.from == made.type) return made.inputs[0];
  }
  const auto last = static_cast<std::uint8_t>(add_step(made));
  if (x.type != dtype::boolean || !x.store) return last;
  // Another library's true may be any byte but zero.
  return add_step({action::convert, 0, {last, last, last}, dtype::uint8, dtype::boolean});
}

void lowering::add_dimensions(const dims& axes) {
  program& p = program_;
  const int first = p.rank;
  for (const index_t axis : axes) {
    const index_t extent = shape_[static_cast<int>(axis)];
    if (extent == 1) continue;
    bool merges = p.rank > first;
    for (int a = 0; merges && a < p.access_count; ++a) {
      merges = p.accesses[a].strides[p.rank - 1] == extent * strides_[a][axis];
    }
    if (!merges) p.extents[p.rank++] = 1;
    p.extents[p.rank - 1] *= extent;
    for (int a = 0; a < p.access_count; ++a) p.accesses[a].strides[p.rank - 1] = strides_[a][axis];
  }
  if (p.rank > first) return;
  // Any stride would do, and this one shares a generated kernel with packed tensors.
  for (int a = 0; a < p.access_count; ++a) p.accesses[a].strides[p.rank] = 1;
  p.extents[p.rank++] = 1;
}

void lowering::run(const queue& q, int value, int offset) {
  // In the order of the target's memory, so that neighbouring positions store side by side.
  dims axes;
  while (axes.size() < shape_.size()) axes.push_back(axes.size());
  for (int k = 1; k < axes.size(); ++k) {
    const auto stride = [&](int at) { return std::abs(strides_[0][axes[at]]); };
    for (int at = k; at > 0 && stride(at - 1) < stride(at); --at) std::swap(axes[at - 1], axes[at]);
  }
  add_dimensions(axes);
  program_.value = value;
  program_.offset = offset;
  const step& last = program_.steps[value];
  launch(q, last.does == action::compute ? to_string(static_cast<op>(last.slot)) : "copy");
}

void lowering::run(const queue& q, int value, unsigned axes, const reduction_order& order) {
  dims kept;
  dims reduced;
  for (int d = 0; d < shape_.size(); ++d) (has_axis(axes, d) ? reduced : kept).push_back(d);
  add_dimensions(order.lanes == 1 ? reduced : kept);
  program_.split = program_.rank;
  add_dimensions(order.lanes == 1 ? kept : reduced);
  program_.order = order;
  program_.value = value;
  program_.offset = -1;
  launch(q, "reduce");
}

void lowering::launch(const queue& q, std::string_view action) {
  program_.size = count_of(shape_);
  if (program_.size == 0) return;
  const std::string name = std::string{"tensor "}.append(action);
  if (q.policy() == policy::sycl) return kernels_for(q.device()).interpret(q, program_);
  if (q.policy() == policy::cuda || q.policy() == policy::hip) return run_on_gpu(q, program_, name);
  run_on_host(q, program_, name);
}

bool finishes_reductions(const queue& q) { return q.policy() != policy::sycl; }

}  // namespace heddle::detail::fusion
