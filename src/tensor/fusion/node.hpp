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
  node(const node&) = delete;
  node& operator=(const node&) = delete;
  ~node() { set_inputs({}); }

  bool is_stored() const { return does == action::load; }
  /// The only way to change `inputs`.
  void set_inputs(std::span<const node_ptr> given);

  const queue owner;
  const dtype type;
  const dims shape;
  const index_t size;
  /// That of the graph which computes it, if one does. It too never changes once a tensor has the node.
  shared_fate fate;

  action does = action::load;
  op operation{};  ///< For `compute` and `fold`.
  /// A gather's are its offsets and its source.
  std::array<node_ptr, 3> inputs;
  std::array<std::uint64_t, 2> bits{};  ///< The parts of a constant, or a fold's identity.
  unsigned axes = 0;                    ///< Those of its input that a fold combines.

  std::shared_ptr<storage> store;
  std::byte* data = nullptr;
  /// For `load`, `position` and `view`. Those of a view count its input's elements, as if they were stored.
  dims strides;
  index_t first = 0;  ///< The same for a view's first element.
  int part = -1;      ///< The part of its input's complex numbers that a view shows, if not both.
  bool read_only = false;

  /// No fewer than the nodes under it, itself included. A costly one counts as several.
  int weight = 1;
  /// The weight of all the nodes that the queue had made before the oldest one that waits under it.
  index_t weight_before = 0;
  /// Its element at any place in index order needs only its inputs' elements at the same place, or their only
  /// one.
  bool is_flat = true;
  /// It reads memory that may change unseen, so it can't wait.
  bool urgent = false;
  /// A kernel has computed it without keeping it.
  bool inlined = false;
  /// It locates indices, and no kernel has looked at them all yet.
  bool unchecked = false;
  /// Evaluating it has thrown, so a wait needn't try again.
  bool failed = false;
  /// If a kernel has left it out though a tensor referred to it: a hash of that kernel, and its place there.
  std::size_t left_out_of = 0;
  /// Where its latest visit is, in whichever lowering has had one.
  int visit = -1;
  /// The latest walk that has reached it.
  mutable std::uint64_t mark = 0;
  /// The tensors that refer to it. Once there are none, there never will be again.
  std::atomic<int> tensor_count{0};
  /// How often it is the input of another node.
  std::atomic<int> reader_count{0};
};

/// A number that no walk has had.
std::uint64_t new_mark();

/// Calls `visit(x)` once for each node under `root`, itself first, and goes on to its inputs if that is true.
template <class Visit>
void walk(const node& root, const Visit& visit, std::uint64_t mark = new_mark()) {
  if (std::exchange(root.mark, mark) == mark || !visit(root)) return;
  for (const node_ptr& input : root.inputs) {
    if (input) walk(*input, visit, mark);
  }
}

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

/// A bare node for what the queue is to compute, which shares the fate of any graph that it is recording.
node_ptr make_result(const queue& q, dtype type, const dims& shape);
node_ptr make_stored(const queue& q, dtype type, const dims& shape);
/// Other elements of a stored node's memory, starting `offset` elements from its own first.
node_ptr make_view(const node& of, index_t offset, const dims& shape, const dims& strides);
/// The same for any node, in the terms of `strides_of`. It waits with that node, unless it can't be fused.
node_ptr make_view(const node_ptr& of, index_t offset, const dims& shape, const dims& strides);
/// Points a waiting view at the memory of its input, which is stored.
void settle_view(node& view);
/// See `node::is_flat`. A stored one is flat if it is packed.
bool is_flat(const node& x);
/// The strides that a node has, or would have once it is evaluated.
dims strides_of(const node& x);
node_ptr make_constant(const queue& q, dtype type, const number& value, const dims& shape = {});
/// Each element is the sum of its indices times the strides.
node_ptr make_positions(const queue& q, const dims& shape, const dims& strides);
/// A step on inputs that broadcast together. It first evaluates some, if they have grown too many.
node_ptr make_step(action does, dtype type, std::span<const node_ptr> inputs, op operation = {});
/// A new node, even if the type is the same. A complex number that becomes a real one keeps its real part.
node_ptr make_copy(const node_ptr& x, dtype type);
/// The same node, if the type is the same.
node_ptr as_type(const node_ptr& x, dtype type);
/// The elements at these offsets from the first of `from`, which is no waiting view.
node_ptr make_gather(const node_ptr& from, const node_ptr& offsets);
/// Each int64 index counted from the front of an axis. One that is out of bounds gives `nowhere`, and an
/// error at the queue's next wait.
node_ptr make_located(const node_ptr& indices, index_t length);
/// Combines the elements along a set of axes, in their own type, which is real. The result has this shape.
node_ptr reduce(const node_ptr& x, unsigned axes, op combine, const number& identity, const dims& shape);
/// From two nodes of float32, or two of float64.
node_ptr make_complex(const node_ptr& real, const node_ptr& imaginary);
/// A view of the real parts for 0, and of the imaginary ones for 1. Any other type is its own real part.
node_ptr part_of(const node_ptr& z, int which);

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
