// Turning waiting steps into kernels. All of this needs the queue's lock.
#pragma once

#include <span>
#include <vector>

#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

/// Gives the node memory of its own, unless it is stored. If this throws, its steps are still waiting.
void evaluate(node& x);
/// The same, and those of `company` that share its work are stored by its kernel too.
void evaluate(node& x, std::span<const node_ptr> company);
/// The same for a result that the user has asked for. Its company is the tensors that no step reads.
void evaluate_with_others(node& x);
/// The same for a node whose graph has grown too large, so that the tensors in it are likely to be used
/// again.
void evaluate_to_split(node& x);
/// Runs the kernels that another needs first, as few as it can. A fold's chunks may be left for that one to
/// combine.
void evaluate_cuts(std::vector<node_ptr> nodes);

/// Sets the elements of `target` to `value`, which broadcasts to it, as if `value` were copied first.
void write(const node_ptr& target, const node_ptr& value);

/// Stores each element of a value at the matching offset from the first element of its target, unless that is
/// `nowhere`. The targets are vectors without gaps, of one size and one real type, and offsets are below that
/// size.
void scatter(std::span<const node_ptr> targets, const node_ptr& offsets, std::span<const node_ptr> values,
             scattering how);

/// Evaluates it, and the waiting steps that read it. Throws if it can't be written.
void prepare_to_write(node& target, const node* spared = nullptr);

}  // namespace heddle::detail::fusion
