#include "tensor/fusion/node.hpp"

#include <atomic>

#include "core/base/internals.hpp"
#include "core/queue/queue_state.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/fusion/waiting.hpp"

namespace heddle::detail::fusion {
namespace {

/// What `body_watch` knows a node by.
const void* identity_of(const node_ptr& x) {
  return x && x->is_stored() ? static_cast<const void*>(x->data) : x.get();
}

}  // namespace

node::node(const queue& q, dtype of, const dims& extents)
    : owner{q}, type{of}, shape{extents}, size{count_of(extents)} {}

void node::set_inputs(std::span<const node_ptr> given) {
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (k < given.size()) ++given[k]->reader_count;
    if (inputs[k]) --inputs[k]->reader_count;
    inputs[k] = k < given.size() ? given[k] : nullptr;
  }
}

const node_ptr& handles::node_of(const tensor& x) {
  const node_ptr& own = description_of(x);
  if (!own->fate || *own->fate == graph_fate::launched) return own;
  if (*own->fate == graph_fate::failed) {
    raise(errc::capturing,
          "this tensor has no values: it was made in a capture that failed, or a loop of no rounds",
          "Make it again, outside the body.", {});
  }
  if (state_of(own->owner).recording() == nullptr) {
    raise(errc::capturing, "this tensor has no values yet: it was made in a capture",
          "Launch the graph first, or make the tensor before the capture.", {});
  }
  return own;
}

const node_ptr& handles::description_of(const tensor& x) {
  if (!x.valid())
    raise(errc::invalid_argument, "this tensor is empty", "It is a default or moved-from one.", {});
  return x.node_;
}

tensor handles::wrap(node_ptr made) {
  tensor result;
  ++made->tensor_count;
  result.node_ = std::move(made);
  return result;
}

std::uint64_t new_mark() {
  static constinit std::atomic<std::uint64_t> latest{0};
  return latest.fetch_add(1, std::memory_order_relaxed) + 1;
}

std::unique_lock<pausable_mutex> lock(const queue& q) { return state_of(q).lock(); }

node_ptr make_result(const queue& q, dtype type, const dims& shape) {
  auto made = std::make_shared<node>(q, type, shape);
  if (const graph_state* recording = state_of(q).recording()) made->fate = recording->fate();
  return made;
}

node_ptr make_stored(const queue& q, dtype type, const dims& shape) {
  node_ptr made = make_result(q, type, shape);
  made->store = std::make_shared<storage>();
  made->store->own = buffer{q, made->size, size_of(type), {.name = "tensor"}, {}};
  made->store->own_bytes = made->size * size_of(type);
  made->data = static_cast<std::byte*>(made->store->own.data());
  made->strides = packed_strides(shape);
  return made;
}

tensor publish(node_ptr made) {
  if (made->urgent) evaluate(*made);
  tensor result = handles::wrap(std::move(made));
  if (!node_of(result)->is_stored()) waiting_steps::of(result.queue()).add(node_of(result));
  return result;
}

tensor positions(const queue& q, const dims& shape, const dims& strides) {
  const auto held = lock(q);
  return publish(make_positions(q, shape, strides));
}

}  // namespace heddle::detail::fusion

namespace heddle::tensors {

using detail::body_watch;
using detail::fusion::handles;

tensor::tensor(const tensor& other) noexcept : node_{other.node_} {
  if (node_) ++node_->tensor_count;
}

tensor::tensor(tensor&& other) noexcept : node_{std::move(other.node_)} {
  if (body_watch* watch = body_watch::current())
    watch->note_change(&other, detail::fusion::identity_of(node_), nullptr);
}

tensor& tensor::operator=(tensor other) noexcept {
  if (body_watch* watch = body_watch::current())
    watch->note_change(this, detail::fusion::identity_of(node_), detail::fusion::identity_of(other.node_));
  node_.swap(other.node_);
  return *this;
}

tensor::~tensor() {
  if (body_watch* watch = body_watch::current()) watch->note_destruction(this);
  if (node_) --node_->tensor_count;
}

const queue& tensor::queue() const { return handles::description_of(*this)->owner; }
dtype tensor::dtype() const { return handles::description_of(*this)->type; }
const dims& tensor::shape() const { return handles::description_of(*this)->shape; }
index_t tensor::size() const { return handles::description_of(*this)->size; }

void tensor::evaluate() const {
  const auto held = detail::fusion::lock(queue());
  detail::fusion::evaluate_with_others(*handles::node_of(*this));
}

}  // namespace heddle::tensors
