// Copies into, out of and between tensors.

#include <cstdint>
#include <cstring>

#include "core/base/internals.hpp"
#include "core/memory/place.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/copy.hpp"
#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/fusion/waiting.hpp"
#include "tensor/ops/sharing.hpp"

namespace heddle::detail::fusion {
namespace {

void copy_bytes(const queue& q, const void* from, void* to, index_t count, dtype type) {
  const auto flat = [&](const void* data) {
    const auto size = size_of(type);
    // Either side may be misaligned, so the elements are only bytes.
    return region{.data = const_cast<void*>(data),
                  .element_size = 1,
                  .rank = 1,
                  .extents = {count * static_cast<index_t>(size)},
                  .strides = {1}};
  };
  detail::copy(q, flat(from), flat(to), completion::on_return, {});
}

/// A packed copy on the tensor's own queue.
tensor duplicate(const tensor& x) {
  const auto held = lock(x.queue());
  node_ptr made = make_copy(node_of(x), x.dtype());
  evaluate(*made);
  return publish(std::move(made));
}

const queue& host_queue() {
  static const auto* const q = new queue{device::select(policy::threads)};
  return *q;
}

}  // namespace

tensor packed(const tensor& x) {
  const auto held = lock(x.queue());
  evaluate(*node_of(x));
  return is_packed(x.shape(), node_of(x)->strides) ? x : duplicate(x);
}

tensor on_queue(const queue& q, const tensor& x) {
  if (x.queue() == q) return x;
  if (x.device() == q.device()) return clone(q, x);
  throw error{errc::not_accessible,
              formatted("one tensor is on {} and another on {}", q.device().name(), x.device().name()),
              "Copy one of them to the other's device."};
}

}  // namespace heddle::detail::fusion

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

tensor copy_from(const queue& q, const layout& from) {
  const layout given = checked(from);
  if (is_packed(given.shape, given.strides)) {
    tensor result = empty(q, given.shape, given.dtype);
    copy_bytes(q, given.data, node_of(result)->data, result.size(), given.dtype);
    return result;
  }
  if (is_aligned(given) && detail::locate(given.data, &detail::state_of(q).device).host_alias != nullptr) {
    detail::require_not_capturing(q, "copy the caller's memory", {});
    if (detail::state_of(q).device.synchronous()) return duplicate(adopt(q, given));
    detail::state_of(q).wait({});
    return clone(q, adopt(host_queue(), given));
  }
  // Everything between the first element and the last comes over, and the device picks from it.
  const reach all = reach_of(given.shape, given.strides);
  const tensor whole = copy_from(q, {.data = static_cast<std::byte*>(given.data) +
                                             all.least * static_cast<index_t>(size_of(given.dtype)),
                                     .dtype = given.dtype,
                                     .shape = {all.greatest - all.least + 1}});
  return duplicate(handles::wrap(make_view(*node_of(whole), -all.least, given.shape, given.strides)));
}

void copy_to(const tensor& x, void* to, std::size_t bytes) {
  if (const std::size_t needed = x.size() * size_of(x.dtype()); bytes != needed) {
    throw error{errc::shape_mismatch, formatted("a tensor of shape {} and type {} has {} bytes, not {}",
                                                text_of(x.shape()), to_string(x.dtype()), needed, bytes)};
  }
  if (bytes == 0) return;
  if (to == nullptr) detail::raise(errc::invalid_argument, "can't copy a tensor to a null address", "", {});
  detail::require_not_capturing(x.queue(), "read a tensor", {});
  x.evaluate();
  const tensor source = packed(x);
  {
    const auto held = lock(x.queue());
    waiting_steps::of(x.queue()).check_all();
  }
  copy_bytes(x.queue(), node_of(source)->data, to, x.size(), x.dtype());
  detail::state_of(x.queue()).wait({});
}

number item(const tensor& x) {
  if (x.size() != 1) {
    throw error{errc::shape_mismatch, formatted("a tensor of shape {} isn't one number", text_of(x.shape())),
                "Index it, or reduce it with any, all or sum."};
  }
  // Pinned memory, which a GPU writes much sooner than the stack.
  const detail::buffer landing{x.queue(), 1, sizeof(complex<double>), {.kind = memory::pinned}, {}};
  copy_to(x, landing.data(), size_of(x.dtype()));
  const dtype type = part_type(x.dtype());
  const auto part = [&](std::size_t which) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const std::byte*>(landing.data()) + which * size_of(type), size_of(type));
    return number_from(bits, type);
  };
  return is_complex(x.dtype()) ? complex{part(0).as<double>(), part(1).as<double>()} : part(0);
}

tensor clone(const queue& q, const tensor& x) {
  if (x.queue() == q) return duplicate(x);
  for (const queue* each : {&q, &x.queue()}) {
    detail::require_not_capturing(*each, "copy a tensor between queues", {});
  }
  const tensor source = packed(x);
  tensor result = empty(q, x.shape(), x.dtype());
  q.wait_for(detail::record_added_work(x.queue()), {});
  copy_bytes(q, node_of(source)->data, node_of(result)->data, x.size(), x.dtype());
  x.queue().wait_for(detail::record_added_work(q), {});
  return result;
}

}  // namespace heddle::tensors
