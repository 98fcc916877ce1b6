// The tensor itself: making one, reading it, and sharing its memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/memory.hpp"
#include "heddle/queue.hpp"
#include "heddle/tensor/types.hpp"

namespace heddle::detail::fusion {
struct node;
struct handles;
}  // namespace heddle::detail::fusion

namespace heddle::tensors {

/// Elements whose type, shape and strides are known at run time. It needs no GPU compiler. Copies of a tensor
/// are the same tensor. It belongs to a queue, on which all work on it runs. Element-wise steps wait, to be
/// fused with later ones, but results are always as if each had run at once.
class HEDDLE_API tensor {
 public:
  /// Has no elements and no queue. Every use but assignment throws.
  tensor() = default;
  tensor(const tensor& other) noexcept;
  tensor(tensor&& other) noexcept;
  tensor& operator=(tensor other) noexcept;
  ~tensor();

  template <class Other, class Hint = detail::hint::compare_elements_with_equal_or_not_equal>
  bool operator==(const Other&) const = delete;
  template <class Hint = detail::hint::test_item_of_any_or_all_or_call_valid>
  explicit operator bool() const = delete;

  bool valid() const noexcept { return node_ != nullptr; }
  const heddle::queue& queue() const;
  const heddle::device& device() const { return queue().device(); }
  tensors::dtype dtype() const;
  const dims& shape() const;
  int rank() const { return shape().size(); }
  index_t size() const;

  /// Adds the steps that are waiting to the queue now, as the queue's `wait` and `record` do.
  /// If a result doesn't fit in memory, the call that needed it throws, and its step goes on waiting.
  void evaluate() const;

 private:
  friend detail::fusion::handles;
  std::shared_ptr<detail::fusion::node> node_;
};

/// A tensor or a number, as an argument. It refers to the tensor, so don't keep it.
class operand {
 public:
  operand(const tensor& of) : whole_{&of} {}  // NOLINT(google-explicit-constructor)
  /// The call empties a temporary, so that a later write in the same expression needn't store its elements.
  operand(tensor&& of) : whole_{&of}, spent_{&of} {}  // NOLINT(google-explicit-constructor)
  template <std::convertible_to<number> T>
  operand(T plain) : value_{plain} {}  // NOLINT(google-explicit-constructor)

 private:
  friend detail::fusion::handles;
  const tensor* whole_ = nullptr;
  tensor* spent_ = nullptr;
  number value_;
};

/// Uninitialised elements.
HEDDLE_API tensor empty(const queue& q, const dims& shape, dtype type = dtype::none);
HEDDLE_API tensor full(const queue& q, const dims& shape, number value, dtype type = dtype::none);
/// From `start` up to, but without, `stop`.
HEDDLE_API tensor arange(const queue& q, number start, number stop, number step = 1,
                         dtype type = dtype::none);
HEDDLE_API tensor linspace(const queue& q, double start, double stop, index_t count, bool endpoint = true,
                           dtype type = dtype::none);
/// Ones on the diagonal that is `k` above the main one.
HEDDLE_API tensor eye(const queue& q, index_t rows, index_t columns, index_t k = 0, dtype type = dtype::none);
/// Random numbers in [lower, upper), which depend on the seed and the position alone. They are float64
/// unless `type` says otherwise, whatever the types of the bounds. With `std::nullopt` for a seed, each call
/// gives new numbers, and so does each round of a graph.
/// Element `i` is the first value of `philox{seed, i}`.
HEDDLE_API tensor uniform(const queue& q, const dims& shape, std::optional<std::uint64_t> seed,
                          number lower = 0.0, number upper = 1.0, dtype type = dtype::none);
HEDDLE_API tensor normal(const queue& q, const dims& shape, std::optional<std::uint64_t> seed,
                         double mean = 0, double deviation = 1, dtype type = dtype::none);

/// A copy of elements that lie anywhere. It has finished with host memory on return.
HEDDLE_API tensor copy_from(const queue& q, const layout& from);
/// Copies the elements, in index order, to exactly as many bytes anywhere. It has finished on return.
HEDDLE_API void copy_to(const tensor& x, void* to, std::size_t bytes);
/// The value of a tensor of one element.
HEDDLE_API number item(const tensor& x);
/// A copy that belongs to `q`, on any device.
HEDDLE_API tensor clone(const queue& q, const tensor& x);

/// A tensor over the caller's memory, which `q`'s device can reach and whose elements are aligned. `deleter`
/// is called once queued work has finished with it, and not if this throws.
/// Complex elements need only the alignment of their parts. A graph keeps the adopted memory that it uses.
HEDDLE_API tensor adopt(const queue& q, const layout& elements, std::function<void()> deleter = {});

/// A tensor's memory, kept alive. Until the last copy ends, steps that read it don't wait to be fused.
struct loan {
  layout elements;
  memory kind = memory::device;
  std::shared_ptr<void> hold;
};

/// Order the use of the memory after the tensor's queue, and that queue's later work after the use.
HEDDLE_API loan lend(const tensor& x);

/// Reads a .npy file, 8 MiB at a time. One in Fortran order gives a tensor with those strides, and any bool
/// that isn't zero is true. Before it allocates, it throws `errc::file` for what is no ordinary file, for a
/// header that is damaged or has over 8 dimensions, and for a length that differs from the header's.
HEDDLE_API tensor load(const queue& q, const std::string& path);
/// Writes a .npy file, whole or not at all: it writes a new file beside the target, and renames it.
/// It follows a link to the file behind it, and writes a pipe or a device directly.
HEDDLE_API void save(const tensor& x, const std::string& path);

}  // namespace heddle::tensors
