// Sharing devices, queues and tensors with C, Python, C# and Rust, through the handles of heddle.h.
#pragma once

#include "heddle/config.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"
#include "heddle/heddle.h"
#include "heddle/queue.hpp"
#include "heddle/tensor/tensor.hpp"

namespace heddle {

/// The queue that every language in the process uses for this device, unless it is given another. It is never
/// destroyed, so nothing waits for it at exit.
HEDDLE_API const queue& default_queue(const device& of, source_location where = source_location::current());

/// Null for `policy::none`.
HEDDLE_API heddle_device to_handle(const device& shared) noexcept;
/// A new handle to the same queue, for the receiver to end with `heddle_queue_release`.
[[nodiscard]] HEDDLE_API heddle_queue to_handle(const queue& shared);
/// A new handle to the same tensor, for the receiver to end with `heddle_tensor_release`.
[[nodiscard]] HEDDLE_API heddle_tensor to_handle(const tensors::tensor& shared,
                                                 source_location where = source_location::current());

/// What a handle stands for, which may outlive it. The handle stays the caller's. A null one is an error.
HEDDLE_API device from_handle(heddle_device handle, source_location where = source_location::current());
HEDDLE_API queue from_handle(heddle_queue handle, source_location where = source_location::current());
HEDDLE_API tensors::tensor from_handle(heddle_tensor handle,
                                       source_location where = source_location::current());

}  // namespace heddle
