// Turning waiting steps into kernels. All of this needs the queue's lock.
#pragma once

#include <array>
#include <span>

#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

struct weight {
  int steps = 0;
  int reads = 0;
};

/// Evaluates the heaviest of the nodes until they fit in one program beside `extra`. Returns the total.
weight make_room(std::span<const node_ptr> nodes, weight extra);

/// Its inputs, with null in place of any that it lacks or repeats.
std::array<node*, 3> distinct_inputs(const node& step);

/// Gives the node memory of its own, unless it is stored. If this throws, its steps are still waiting.
void evaluate(node& x);

/// Sets the elements of `target` to `value`, which broadcasts to it, as if `value` were copied first.
void write(const node_ptr& target, const node_ptr& value);

/// Stores each element of `value` at the matching offset from the first element of `target`, unless that is
/// `nowhere`. No two offsets are the same.
void scatter(const node_ptr& target, const node_ptr& offsets, const node_ptr& value);

/// Combines the elements along a set of axes, in their own type, into a stored node of this shape.
node_ptr reduce(const node_ptr& x, unsigned axes, op combine, const number& identity, const dims& shape);

}  // namespace heddle::detail::fusion
