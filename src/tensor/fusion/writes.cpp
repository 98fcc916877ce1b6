// Kernels that change the elements of a stored node.
#include "tensor/fusion/writes.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "core/base/internals.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/queue_state.hpp"
#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/fusion/inspection.hpp"
#include "tensor/fusion/keeping.hpp"
#include "tensor/fusion/launch.hpp"
#include "tensor/fusion/waiting.hpp"

namespace heddle::detail::fusion {
namespace {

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

struct writing {
  std::span<const node_ptr> targets;
  /// A value for each target, and after them a scatter's offsets.
  std::vector<node_ptr> roots;
  dims shape;
  scattering how;
};

/// Replaces a root with a copy that has yet to be evaluated.
node_ptr set_apart(node_ptr& root) {
  if (root->is_stored() || root->does == action::view) root = make_copy(root, root->type);
  return root;
}

/// Runs the kernel, or gives the nodes that must be evaluated first.
[[gnu::noinline]] std::vector<node_ptr> try_to_write(writing& asked, const domain& space) {
  const queue& q = asked.targets[0]->owner;
  lowering kernel{q, space};
  std::array<step_pair, most_outputs> values{};
  for (std::size_t k = 0; k < asked.roots.size(); ++k)
    values[k] = kernel.add(*asked.roots[k], &asked.roots[k], asked.shape);
  if (!kernel.cuts().empty()) return std::move(kernel.cuts());
  if (space.axes != 0 && !kernel.folds()) return try_to_write(asked, {asked.shape, 0});

  const bool scatters = asked.how != scattering::none;
  if (scatters) kernel.scatter(asked.how, values[asked.targets.size()][0], asked.targets[0]->size);
  for (std::size_t k = 0; k < asked.targets.size(); ++k) kernel.add_output(values[k], *asked.targets[k]);
  if (std::ranges::any_of(asked.targets,
                          [&](const node_ptr& target) { return kernel.collides_with(*target); })) {
    std::vector<node_ptr> copies;
    for (node_ptr& root : asked.roots) {
      if (root->does != action::constant) copies.push_back(set_apart(root));
    }
    return copies;
  }
  for (const wanted_node& each : wanted_in(kernel, {})) {
    if (how_to_keep(each, kernel, false) == keeping::always) return {*each.found->holder};
  }

  const std::string name = scatters ? "tensor scatter" : name_for(*asked.roots[0]);
  const inspection watch{q, name, {}};
  for (const node_ptr& root : asked.roots) add_inputs(watch, *root);
  for (const node_ptr& target : asked.targets) add_output(watch, *target);
  note_regrets(kernel);
  arrange(q, kernel);
  launch(q, kernel, name);
  return {};
}

void carry_out(writing asked) {
  while (true) {
    std::vector<node_ptr> first = try_to_write(
        asked, asked.how == scattering::none ? domain::around(*asked.roots[0], asked.shape, false)
                                             : domain{asked.shape, 0});
    if (first.empty()) return waiting_steps::of(asked.targets[0]->owner).drop_checked();
    evaluate_cuts(std::move(first));
  }
}

}  // namespace

std::string name_for(const node& value) {
  const node& last =
      value.does == action::convert && value.inputs[0]->type == value.type ? *value.inputs[0] : value;
  return std::string{"tensor "}.append(last.does == action::compute ? to_string(last.operation) : "copy");
}

const node* packed_source(const node& value) {
  const node& source =
      value.does == action::convert && value.inputs[0]->type == value.type ? *value.inputs[0] : value;
  return source.is_stored() && is_flat(source) ? &source : nullptr;
}

void copy_whole(const node& from, const node& to) {
  queue_state& state = state_of(to.owner);
  const std::array ends{memory_of(from), memory_of(to)};
  state.use_all_in(&ends, sizeof ends, {});
  state.copy(packed_copy(from.data, to.data, to.size, size_of(to.type)), {});
}

void prepare_to_write(node& target, const node* spared) {
  evaluate(target);
  require_writable(target);
  if (target.size > 0) waiting_steps::of(target.owner).evaluate_readers(*target.store, spared);
}

void write(const node_ptr& target, const node_ptr& value) {
  if (!broadcasts_to(value->shape, target->shape)) {
    throw error{errc::shape_mismatch, formatted("can't write values of shape {} to a tensor of shape {}",
                                                text_of(value->shape), text_of(target->shape))};
  }
  evaluate(*target);
  // In `x[...] = f(x)` the value's own tensor reads x too. It needn't be stored first, since afterwards it is
  // a copy of x.
  const bool becomes_copy = value->tensor_count > 0 && value->type == target->type &&
                            value->does != action::view && value->shape == target->shape &&
                            target->store->loans == 0;
  prepare_to_write(*target, becomes_copy ? value.get() : nullptr);
  if (target->size == 0) return;

  const node_ptr converted = as_type(value, target->type);
  const node* source = packed_source(*converted);
  if (source != nullptr && source->size == target->size && is_flat(*target) &&
      (source->data == target->data ||
       std::abs(source->data - target->data) >= target->size * static_cast<index_t>(size_of(target->type)))) {
    if (source->data != target->data) copy_whole(*source, *target);
    return;
  }
  carry_out({{&target, 1}, {converted}, target->shape, scattering::none});
  if (becomes_copy && !value->is_stored() && reads(*value, *target->store)) {
    value->does = action::convert;
    value->set_inputs({&target, 1});
    value->is_flat = is_flat(*target);
    value->inlined = false;
  }
}

void scatter(std::span<const node_ptr> targets, const node_ptr& offsets, std::span<const node_ptr> values,
             scattering how) {
  if (offsets->size == 0 || targets[0]->size == 0) return;
  std::vector<node_ptr> roots;
  for (std::size_t k = 0; k < targets.size(); ++k) {
    prepare_to_write(*targets[k]);
    roots.push_back(as_type(values[k], targets[k]->type));
  }
  roots.push_back(offsets);
  carry_out({targets, std::move(roots), offsets->shape, how});
}

}  // namespace heddle::detail::fusion
