// What a tensor refers to: elements in memory, or a step that is waiting to be fused.
//
// The lock of a node's queue guards all but its queue, type, shape and size, which never change. A node's
// inputs belong to the same queue.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>

#include "core/base/pausable_mutex.hpp"
#include "core/memory/block.hpp"
#include "core/queue/graph_state.hpp"
#include "heddle/detail/buffer.hpp"
#include "heddle/tensor.hpp"
#include "tensor/program.hpp"
#include "tensor/rules.hpp"

namespace heddle::detail::fusion {

/// The memory under a tensor and its views.
struct storage {
  buffer own;
  std::size_t own_bytes = 0;
  memory kind = memory::device;
  /// While this isn't zero, the elements may change unseen. Adopted memory starts at one.
  std::atomic<int> loans{0};
  /// Keeps adopted memory alive.
  std::shared_ptr<void> keeper;
};

struct node;
using node_ptr = std::shared_ptr<node>;

struct node {
  node(const queue& q, dtype of, const dims& extents);

  bool is_stored() const { return does == action::load; }

  const queue owner;
  const dtype type;
  const dims shape;
  const index_t size;
  /// That of the graph which computes it, if one does. It too never changes once a tensor has the node.
  shared_fate fate;

  action does = action::load;
  op operation{};
  std::array<node_ptr, 3> inputs;
  std::uint64_t bits = 0;  ///< A constant's.

  // For `load` and `gather`. A `position` has strides too.
  std::shared_ptr<storage> store;
  std::byte* data = nullptr;
  dims strides;
  bool read_only = false;

  /// No fewer than it would add to a program. A load of bools takes two steps.
  int steps = 2;
  int reads = 1;
  /// It reads memory that may change unseen, so it can't wait.
  bool urgent = false;
  /// It calls the maths library, so isn't worth repeating over a much larger shape.
  bool costly = false;
  /// A kernel has computed it without keeping it.
  bool inlined = false;
  /// Evaluating it has thrown, so a wait needn't try again.
  bool failed = false;
  /// The tensors that refer to it. Once there are none, there never will be again.
  std::atomic<int> tensor_count{0};
};

struct handles {
  /// Throws for a default tensor.
  static const node_ptr& description_of(const tensor& x);
  /// Throws too for one whose graph hasn't computed it.
  static const node_ptr& node_of(const tensor& x);
  static tensor wrap(node_ptr made);

  /// Null if the operand is a number.
  static const tensor* tensor_in(const tensors::operand& x) { return x.whole_; }
  static const tensors::number& number_in(const tensors::operand& x) { return x.value_; }
  /// Null unless it is a temporary tensor.
  static tensor* temporary_in(const tensors::operand& x) { return x.spent_; }
};

inline const node_ptr& node_of(const tensor& x) { return handles::node_of(x); }

/// Held by whatever makes, reads or changes nodes of the queue.
std::unique_lock<pausable_mutex> lock(const queue& q);

// These need the lock.

node_ptr make_stored(const queue& q, dtype type, const dims& shape);
/// Other elements of a stored node's memory, starting `offset` elements from its own first.
node_ptr make_view(const node& of, index_t offset, const dims& shape, const dims& strides);
node_ptr make_constant(const queue& q, dtype type, const number& value, const dims& shape = {});
/// Each element is the sum of its indices times the strides.
node_ptr make_positions(const queue& q, const dims& shape, const dims& strides);
/// A step on inputs that broadcast together. It first evaluates those that it shouldn't fuse with.
node_ptr make_step(action does, dtype type, std::span<const node_ptr> inputs, op operation = {});
/// A new node, even if the type is the same.
node_ptr make_copy(const node_ptr& x, dtype type);
/// The same node, if the type is the same.
node_ptr as_type(const node_ptr& x, dtype type);
/// The elements at these offsets from the first of `from`.
node_ptr make_gather(const node_ptr& from, const node_ptr& offsets);

/// The first element, for work that is being added. A graph that records it keeps adopted memory alive.
std::byte* memory_of(const node& stored);

/// The tensor for a new node, which is evaluated now or noted as waiting.
tensor publish(node_ptr made);

// These take it.

/// For work on its own queue that reads it, or that fills a tensor which nothing else has seen.
layout elements_of(const tensor& x);
/// `x`, or a copy if it isn't in index order without gaps.
tensor packed(const tensor& x);
/// `x`, or a copy if it belongs to another queue of the device. Throws for another device.
tensor on_queue(const queue& q, const tensor& x);
/// `x`, or a copy if it is of another type.
inline tensor as(const tensor& x, dtype type) { return x.dtype() == type ? x : tensors::astype(x, type); }
/// A tensor as `make_positions` describes.
tensor positions(const queue& q, const dims& shape, const dims& strides);

}  // namespace heddle::detail::fusion
