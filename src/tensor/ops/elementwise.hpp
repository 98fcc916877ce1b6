// Element-wise operations on nodes. All of this needs the queue's lock.
#pragma once

#include <concepts>
#include <span>
#include <string_view>

#include "tensor/fusion/node.hpp"

namespace heddle::detail::fusion {

/// A node or a number.
struct term {
  term() = default;
  term(node_ptr of) : whole{std::move(of)} {}  // NOLINT(google-explicit-constructor)
  template <std::convertible_to<number> T>
  term(T plain) : value{plain} {}  // NOLINT(google-explicit-constructor)

  node_ptr whole;
  number value;
};

/// Empties the operands that are temporaries, once their nodes have been taken.
void spend(std::span<const operand> operands, const tensor* kept);

/// Throws if a conversion would drop an imaginary part.
void require_convertible(dtype from, dtype to);
/// Throws for an operation that has no meaning for a type.
[[noreturn]] void refuse(op which, dtype type, std::string_view remedy);

/// A new node, with promotion and broadcasting. The number of terms is the operation's.
node_ptr combine(const queue& q, op which, std::span<const term> terms);

/// `combine` on the queue of the first term, which is a node.
template <class... Rest>
node_ptr combine(op which, const node_ptr& first, const Rest&... rest) {
  return combine(first->owner, which, std::array<term, 1 + sizeof...(Rest)>{first, rest...});
}

}  // namespace heddle::detail::fusion
